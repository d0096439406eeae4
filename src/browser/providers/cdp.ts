import { AmbitError } from "../../contract/errors.ts";
import type { BrowserProviderFactory } from "./provider.ts";
import { connectTo } from "./socket.ts";

/** Connects to externally managed browsers. Disconnecting disposes ambit's browser context; the browser stays open. */
export const createCdpProvider: BrowserProviderFactory = ({ BROWSER_CDP_URL }) => {
  const urls = [...new Set(BROWSER_CDP_URL)];
  if (urls.length === 0) {
    const message = "BROWSER_CDP_URL: the cdp provider requires a URL, such as http://127.0.0.1:9222.";
    throw new AmbitError("invalid_setting", message);
  }
  return {
    capacity: urls.length,
    varies: true,
    create: async ({ slot }) => ({ handle: `${slot}`, connect: () => connectTo(urls[slot] ?? "") }),
    release: async () => {},
  };
};

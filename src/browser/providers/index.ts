import { AmbitError, quoteForMessage } from "../../contract/errors.ts";
import { getSettings } from "../../policy/settings.ts";
import { createCdpProvider } from "./cdp.ts";
import { createCloudflareProvider } from "./cloudflare.ts";
import { createHostedProviderFactory } from "./hosted-provider.ts";
import { HOSTED_SERVICES } from "./hosted-services.ts";
import type { BrowserProvider, BrowserProviderFactory } from "./provider.ts";

export type BrowserProviders = Record<string, BrowserProviderFactory>;

const BUILT_IN_PROVIDERS: BrowserProviders = { cloudflare: createCloudflareProvider, cdp: createCdpProvider };
for (const [name, service] of Object.entries(HOSTED_SERVICES))
  BUILT_IN_PROVIDERS[name] = createHostedProviderFactory(name, service);

/** Creates the provider called `name`, which defaults to BROWSER_PROVIDER. */
export function createBrowserProvider(
  env: object,
  customProviders: BrowserProviders = {},
  name?: string,
): BrowserProvider {
  const settings = getSettings(env);
  const factories = new Map(
    Object.entries({ ...BUILT_IN_PROVIDERS, ...customProviders }).map(([key, value]) => [key.toLowerCase(), value]),
  );
  const factory = factories.get(name ?? settings.BROWSER_PROVIDER);
  if (factory) return factory(settings, env as Record<string, unknown>);
  const known = [...factories.keys()].join(", ");
  const message = `BROWSER_PROVIDER: ${quoteForMessage(settings.BROWSER_PROVIDER)} is not one of ${known}.`;
  throw new AmbitError("invalid_setting", message);
}

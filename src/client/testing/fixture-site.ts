import { type Page, type Site, startSite } from "./site.ts";

export interface FixtureSite extends Site {
  /** A second origin, which the home page requests in several ways. With the fence active, it receives no request. */
  elsewhere: Site;
}

const createPages = (otherOrigin: string): Record<string, Page> => ({
  "/": `<title>Shop</title><h1>Shop</h1>
    <p><a href="/refunds">Refunds</a> <a href="/contact">Contact</a> <a href="${otherOrigin}/">Partner</a></p>
    <img src="${otherOrigin}/pixel" alt=""><iframe src="${otherOrigin}/frame"></iframe>
    <script>
      const tried = [
        fetch("${otherOrigin}/fetch", { mode: "no-cors" }),
        new Promise((resolve) => (new WebSocket("${otherOrigin.replace("http", "ws")}/socket").onclose = resolve)),
      ];
      Promise.allSettled(tried).finally(() => document.body.append("The page has loaded."));
    </script>`,
  "/refunds": `<title>Refunds</title><h1>Refunds</h1><p id="policy"></p>
    <script>policy.textContent = ["Refunds", "take", 14, "days."].join(" ")</script>`,
  "/contact": ({ method }) =>
    method === "POST"
      ? "<title>Sent</title><p>Your message was sent.</p>"
      : `<title>Contact</title><form method="post"><label>Message <input name="message"></label><button>Submit</button></form>`,
});

/** Starts a small shop site with a JavaScript-rendered page, a form, and a second origin that should be blocked. */
export async function fixtureSite(pages: Record<string, Page> = {}): Promise<FixtureSite> {
  const elsewhere = await startSite({ "/": "<title>Partner</title><p>The partner's page.</p>" });
  const site = await startSite({ ...createPages(elsewhere.origin), ...pages });
  const close = (): void => {
    site.close();
    elsewhere.close();
  };
  return { ...site, elsewhere, close };
}

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { startSite } from "../../src/client/testing/index.ts";

// Encrypted values contain the origin, so it is fixed. No other test uses the address, and the port is not ephemeral.
export const ORIGIN = "http://127.86.1.1:18601";
export const PIN = "pin-4471-kestrel";
export const SERVICE_VARIABLES = { API_KEYS: "test-key", VAULT_KEY: "a vault key for tests only" };

const PAGES = {
  "/": "<title>Club</title><h1>Club</h1><p>The pool opens at 7 am.</p><a href=/hours.csv download>Hours</a>",
  "/hours.csv": (_, response) => void response.writeHead(200, { "content-type": "text/csv" }).end("day,opens\nMon,7\n"),
  // The cookie has no expiry date, so it stays valid however old the fixture is.
  "/login": (_, response) => {
    response.setHeader("set-cookie", "session=ada; HttpOnly");
    return `<p>Welcome</p><script>localStorage.locker = "41"</script>`;
  },
  "/account": ({ headers }) =>
    headers.cookie === "session=ada"
      ? `<p>Signed in as Ada.</p><script>document.write("Locker " + localStorage.locker)</script>`
      : "<p>Signed out.</p>",
  "/book": ({ method }) =>
    method === "POST"
      ? "<p>The lane is booked.</p>"
      : `<form method=post enctype=multipart/form-data><input id=pin name=pin aria-label=Code>
         <input id=file name=file type=file aria-label=File><button>Book</button></form>`,
};

/** Serves the site that the fixture refers to, at `ORIGIN`. Waits if a concurrent test run has the address. */
export async function startClubSite() {
  const site = await startSite(PAGES);
  const { hostname, port } = new URL(ORIGIN);
  await once(site.server.close(), "close");
  for (;;) {
    try {
      await once(site.server.listen(Number(port), hostname), "listening");
      return { ...site, origin: ORIGIN };
    } catch (error) {
      if (error.code !== "EADDRINUSE") throw error;
      await sleep(250);
    }
  }
}

import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startSite } from "../../src/client/testing/index.ts";

const LARGE_VALUE = "é".repeat(12_000);

/**
 * Starts a site whose home page requires an HttpOnly cookie, a token in local storage and 24 KB in session storage.
 * Every visit rotates the cookie and invalidates the previous one.
 */
export async function startClub() {
  const issued = [];
  const rotateCookie = () => {
    issued.push(`sid-${randomUUID()}`);
    club.sid = issued.at(-1);
    return `sid=${club.sid}; HttpOnly; Path=/`;
  };
  const site = await startSite({
    "/": ({ headers }, response) => {
      if (!club.sid || !headers.cookie?.split("; ").includes(`sid=${club.sid}`)) {
        response.setHeader("set-cookie", "sid=anonymous; HttpOnly; Path=/");
        return "<p>Not signed in.</p><input type=password>";
      }
      response.setHeader("set-cookie", rotateCookie());
      return `<p id=who></p><script>who.textContent = localStorage.token === "the-token"
        && sessionStorage.bulk === "${LARGE_VALUE}" ? "Signed in as a member." : "Storage is missing."</script>`;
    },
    "/enter": (_, response) => {
      response.setHeader("set-cookie", rotateCookie());
      return `<script>localStorage.token = "the-token"; sessionStorage.bulk = "${LARGE_VALUE}"</script><p>Entered.</p>`;
    },
    "/forget": (_, response) => {
      response.setHeader("set-cookie", "sid=; Max-Age=0; Path=/");
      return "<script>localStorage.clear(); sessionStorage.clear()</script><p>Forgotten.</p>";
    },
    "/replace": (_, response) => {
      response.setHeader("set-cookie", "sid=anonymous; HttpOnly; Path=/");
      return "<p>Goodbye.</p><input type=password>";
    },
  });
  onTestFinished(() => site.close());
  const { origin } = site;
  const club = {
    ...site,
    issued,
    sid: undefined,
    settings: { origins: [origin], loginUrl: `${origin}/enter`, signedIn: { url: `${origin}/`, text: "Signed in" } },
    /** Creates a session on the server, and returns the storage state of a browser signed in to it. */
    state() {
      rotateCookie();
      const localStorage = [{ name: "token", value: "the-token" }];
      return {
        cookies: [{ name: "sid", value: club.sid, domain: "127.0.0.1", path: "/", httpOnly: true }],
        origins: [{ origin, localStorage, sessionStorage: [{ name: "bulk", value: LARGE_VALUE }] }],
      };
    },
  };
  return club;
}

/** Returns the files under `directory` that contain any of `values`, in UTF-8 or UTF-16. */
export function findFilesContaining(directory, values) {
  const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  if (files.length === 0) throw new Error(`${directory} is empty.`);
  const encodings = values.flatMap((value) => [Buffer.from(value), Buffer.from(value, "utf16le")]);
  return files
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => {
      const bytes = readFileSync(path);
      return encodings.some((form) => bytes.includes(form));
    });
}

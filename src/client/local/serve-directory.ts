import { createReadStream, realpathSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { basename, dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { pathToFileURL } from "node:url";
import { html } from "hono/html";
import mime from "mime";
import { type DirectoryEntry, listDirectory, resolveEntry } from "./directory-entries.ts";
import { type LocalServer, listen } from "./listen.ts";

export interface ServedDirectory extends LocalServer {
  startUrl: string;
  /** Converts a URL on this server to a file: URL, which stays valid after the server closes. */
  toFileUrl(link: string): string;
}

const SAMPLE_BYTES = 256 * 1024;
const DECLARES_CHARSET = /<meta\s[^>]{0,200}charset\s*=|^<\?xml[^>]{0,200}encoding\s*=|^@charset/i;
const PRESERVED_TEXT_TYPES = /^text\/(html|css|javascript|csv|tab-separated-values)$/;

const toHref = (names: string[]): string => names.map(encodeURIComponent).join("/");

function decodeUtf8(sample: Buffer): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(sample, { stream: true });
  } catch {
    return undefined;
  }
}

/** Declares UTF-8 only for valid UTF-8 that declares no charset itself. Otherwise the browser detects the encoding. */
async function detectContentType(name: string, { realPath }: DirectoryEntry): Promise<string> {
  const mediaType = mime.getType(name);
  if (mediaType && !mediaType.startsWith("text/")) return mediaType;
  const text = decodeUtf8(await buffer(createReadStream(realPath, { end: SAMPLE_BYTES })));
  const isUtf8 = text !== undefined && !text.includes("\0");
  if (!mediaType && !isUtf8) return "application/octet-stream";
  // Other text types are served as text/plain, since the browser would download them.
  const type = mediaType && PRESERVED_TEXT_TYPES.test(mediaType) ? mediaType : "text/plain";
  return isUtf8 && (type === "text/plain" || !DECLARES_CHARSET.test(text)) ? `${type}; charset=utf-8` : type;
}

async function renderListing(root: string, names: string[]): Promise<string> {
  const title = names.at(-1) ?? basename(root);
  const items = (await listDirectory(root, names)).map(
    (segments) => html`<li><a href="./${toHref(segments)}">${segments.join("/")}</a></li>`,
  );
  return `${await html`<!doctype html><title>${title}</title><h1>${title}</h1><ul>${items}</ul>`}`;
}

/**
 * Serves a directory on loopback, excluding hidden files. A directory without index.html gets a listing.
 * If `path` is a file, its directory is served for links and scripts, but never listed.
 */
export async function serveDirectory(path: string): Promise<ServedDirectory> {
  const realPath = realpathSync(path);
  const file = statSync(realPath).isDirectory() ? undefined : basename(realPath);
  const root = file ? dirname(realPath) : realPath;
  const filePathsByUrlPath = new Map<string, string>();

  async function respond({ url = "", headers }: IncomingMessage, response: ServerResponse): Promise<unknown> {
    // Guards against DNS rebinding.
    if (`http://${headers.host}` !== server.origin) return response.writeHead(403).end();
    const { pathname, search } = new URL(server.origin + url);
    const names = pathname.split("/").filter(Boolean).map(decodeURIComponent);
    const redirect = (location: string): unknown => response.writeHead(302, { location }).end();
    if (file && names.length === 0) return redirect(`/${toHref([file])}`);
    const isDirectory = (await resolveEntry(root, names))?.stats.isDirectory();
    if (isDirectory && !pathname.endsWith("/")) return redirect(`/${toHref(names)}/${search}`);
    const candidates = isDirectory ? ["index.html", "index.htm"].map((index) => [...names, index]) : [names];
    if (names.length > 0) candidates.push([...names.slice(0, -1), `${names.at(-1)}.html`]);
    for (const candidate of candidates) {
      const entry = await resolveEntry(root, candidate);
      if (!entry?.stats.isFile()) continue;
      filePathsByUrlPath.set(pathname, join(root, ...candidate));
      const type = await detectContentType(candidate.at(-1) ?? "", entry);
      response.writeHead(200, { "content-type": type, "content-length": entry.stats.size });
      return pipeline(createReadStream(entry.realPath), response);
    }
    if (!isDirectory || file) return response.writeHead(404, { "content-type": "text/plain" }).end("Not found");
    filePathsByUrlPath.set(pathname, join(root, ...names));
    const listing = await renderListing(root, names);
    return response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(listing);
  }

  const httpServer = createServer((request, response) =>
    // A malformed URL, an unreadable file, or a closed connection.
    respond(request, response).catch(() => (response.headersSent ? response.destroy() : response.writeHead(404).end())),
  );
  const server = await listen(httpServer);
  return {
    ...server,
    startUrl: `${server.origin}/${toHref(file ? [file] : [])}`,
    toFileUrl(link) {
      const url = URL.parse(link);
      const path = url?.origin === server.origin && filePathsByUrlPath.get(url.pathname);
      return path ? `${pathToFileURL(path)}${url.search}${url.hash}` : link;
    },
  };
}

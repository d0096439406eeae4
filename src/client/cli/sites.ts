import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { hasUrlCredentials, URL_CREDENTIALS_MESSAGE } from "../../contract/http.ts";
import { isLoopback } from "../local/listen.ts";
import type { ServedDirectory } from "../local/serve-directory.ts";
import { UsageError } from "../local/user-input.ts";
import { onExit } from "./exit.ts";

/** A resolved --site argument. */
export interface SiteArgument {
  origin: string;
  startUrl?: string;
  directory?: ServedDirectory;
}

/** A name with no scheme needs a public suffix, so that a misspelled path is not requested as a host. */
async function parseSiteUrl(text: string): Promise<URL | null> {
  if (/^https?:\/\//i.test(text)) return URL.parse(text);
  const url = /^[./~]|:\/\//.test(text) ? null : URL.parse(`https://${text}`);
  if (!url) return null;
  if (isLoopback(url.href)) return URL.parse(`http://${text}`);
  const { isIcann, isIp, domain } = (await import("tldts")).parse(url.href);
  const isPublicName = isIcann && domain && !/^[^/]*\.(md|zip)$/i.test(text);
  return isPublicName || (isIp && text.startsWith(url.hostname)) ? url : null;
}

async function resolveSite(argument: string, allowDirectory: boolean): Promise<SiteArgument> {
  const text = argument.trim();
  const path = [argument, /^file:/i.test(text) ? fileURLToPath(text) : text].find(existsSync);
  if (path && !allowDirectory)
    throw new UsageError(`--site ${text}: this command cannot serve a directory. Serve it yourself, and pass its URL.`);
  if (path) {
    const directory = await (await import("../local/serve-directory.ts")).serveDirectory(path);
    onExit(directory.close);
    return { origin: directory.origin, startUrl: directory.startUrl, directory };
  }
  if (hasUrlCredentials(text)) throw new UsageError(`--site: ${URL_CREDENTIALS_MESSAGE}.`);
  // The service parses "all" and wildcard origins. They have no start URL.
  if (/^all$|^(https?:\/\/)?\*\./i.test(text)) return { origin: text };
  const url = await parseSiteUrl(text);
  if (url) return { origin: url.origin, startUrl: url.href };
  throw new UsageError(`--site ${text}: no such file or directory. For a site, start with https:// or http://.`);
}

export const resolveSites = (siteArguments: string[], allowDirectory: boolean): Promise<SiteArgument[]> =>
  Promise.all(siteArguments.map((site) => resolveSite(site, allowDirectory)));

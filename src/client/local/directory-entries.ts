import type { Stats } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join, relative, sep } from "node:path";

export interface DirectoryEntry {
  /** The path with all symbolic links resolved. */
  realPath: string;
  stats: Stats;
}

const MAX_LISTED_ENTRIES = 5000;

const isHidden = (name: string): boolean => name.startsWith(".");

/** Follows symbolic links, even outside `root`, but never to a hidden path such as ~/.ssh. */
export async function resolveEntry(root: string, names: string[]): Promise<DirectoryEntry | undefined> {
  if (names.some((name) => isHidden(name) || name.includes(sep))) return undefined;
  // macOS file names are often in Unicode NFD, while links are usually in NFC.
  const path = names.join(sep);
  for (const candidate of new Set([path, path.normalize("NFC"), path.normalize("NFD")])) {
    const realPath = await realpath(join(root, candidate)).catch(() => undefined);
    if (!realPath) continue;
    const segments = relative(root, realPath).split(sep);
    const stats = await stat(realPath);
    const isFileOrDirectory = stats.isFile() || stats.isDirectory();
    const isInHiddenPath = segments.some((segment) => segment !== ".." && isHidden(segment));
    return isFileOrDirectory && !isInHiddenPath ? { realPath, stats } : undefined;
  }
  return undefined;
}

/** Lists files breadth-first, followed by the directories that were not expanded because of the size limit. */
export async function listDirectory(root: string, directory: string[]): Promise<string[][]> {
  const files: string[][] = [];
  const queue: string[][] = [[]];
  const seen = new Set([(await resolveEntry(root, directory))?.realPath]);
  while (queue.length > 0 && files.length + seen.size < MAX_LISTED_ENTRIES) {
    const subpath = queue.shift() ?? [];
    // An unreadable directory is treated as empty.
    const names = await readdir(join(root, ...directory, ...subpath)).catch(() => []);
    const entries = await Promise.all(names.map((name) => resolveEntry(root, [...directory, ...subpath, name])));
    for (const [index, name] of names.entries()) {
      const entry = entries[index];
      if (!entry || seen.has(entry.realPath) || name === "node_modules") continue;
      if (entry.stats.isDirectory()) seen.add(entry.realPath);
      (entry.stats.isDirectory() ? queue : files).push([...subpath, name]);
    }
  }
  return [...files, ...queue.map((names) => [...names, ""])];
}

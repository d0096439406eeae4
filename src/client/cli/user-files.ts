import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import JSON5 from "json5";
import type { JsonObject } from "../../contract/request.ts";
import type { Run } from "../../contract/run.ts";
import { readText, UsageError } from "../local/user-input.ts";
import type { Ambit } from "../sdk/index.ts";
import { printStderr } from "./terminal.ts";

/** Parses JSON5, so comments and trailing commas are accepted. */
export function parseJson(text: string, source: string): unknown {
  try {
    return JSON5.parse(text);
  } catch (error) {
    throw new UsageError(`${source} is not valid JSON: ${(error as Error).message.replace(/^JSON5: /, "")}.`);
  }
}

/** Reads a JSON object from a file, from stdin ("-"), or from `argument` itself. */
export function readObject<Shape = JsonObject>(argument: string): Shape {
  const isInline = argument.trimStart().startsWith("{");
  const source = isInline ? "The argument" : argument;
  const value = parseJson(isInline ? argument : readText(argument), source);
  if (!value || typeof value !== "object" || Array.isArray(value))
    throw new UsageError(`${source} must contain a JSON object.`);
  return value as Shape;
}

/** Checks an output path in advance, so that a long run's result is not lost to a misspelled directory. */
export function assertWritable(file: string): void {
  try {
    fs.accessSync(dirname(file), fs.constants.W_OK);
  } catch {
    throw new UsageError(`${file}: its directory does not exist or is not writable.`);
  }
}

/** Writes atomically, with mode 0600. */
export function writePrivateJson(file: string, value: unknown): void {
  const target = fs.existsSync(file) ? fs.realpathSync(file) : file;
  const tempPath = `${target}.${process.pid}`;
  fs.writeFileSync(tempPath, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
  fs.renameSync(tempPath, target);
}

/** Returns the file id that the upload tool accepts. */
export async function uploadFile(ambit: Ambit, path: string): Promise<string> {
  if (!fs.statSync(path, { throwIfNoEntry: false })?.isFile()) throw new UsageError(`${path}: no such file.`);
  return (await ambit.files.upload(basename(path), await fs.openAsBlob(path))).id;
}

/** Sites choose download names, so a name must never become a path, a dotfile, or overwrite an existing file. */
export async function saveFiles(ambit: Ambit, files: Run["files"], directory: string): Promise<void> {
  for (const { id, name } of files) {
    const safeName = name.replace(/^\.|[/\\\p{Cc}]/gu, "_");
    const path = join(directory, fs.existsSync(join(directory, safeName)) ? `${id}-${safeName}` : safeName);
    const bytes = await (await ambit.files.download(id)).bytes();
    fs.mkdirSync(directory, { recursive: true });
    fs.writeFileSync(path, bytes);
    printStderr(`Saved ${path}`);
  }
}

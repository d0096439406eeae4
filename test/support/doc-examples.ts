import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { findBrowser } from "../../src/client/local/browser.ts";
import { getPackagePath } from "../../src/client/local/paths.ts";
import { OFFLINE_FLAGS } from "../../src/client/testing/start-ambit.ts";

const HEADING_OR_BLOCK = /^#+ (?<heading>.+)$|^(?<fence>`{3,})(?<language>\w*).*\n(?<code>[\s\S]*?)^\k<fence>$/gm;

/**
 * Returns a code block of a documentation page: the first under the heading `headingOrText`, or else the first that contains
 * the text `headingOrText`. `index` and `language` select another block; `replace` maps substrings to their replacements.
 */
export function findExample(page, headingOrText, { index = 0, language = undefined, replace = {} } = {}) {
  const blocks = [];
  let heading = "";
  for (const { groups } of readFileSync(getPackagePath(page), "utf8").matchAll(HEADING_OR_BLOCK)) {
    if (groups.heading) heading = groups.heading;
    else if (!language || groups.language === language) blocks.push({ ...groups, heading });
  }
  const blocksUnderHeading = blocks.filter((block) => block.heading === headingOrText);
  const block = (
    blocksUnderHeading.length > 0 ? blocksUnderHeading : blocks.filter(({ code }) => code.includes(headingOrText))
  )[index];
  if (!block) throw new Error(`${page} has no example at "${headingOrText}".`);
  const code = Object.entries(replace).reduce((all, [from, to]) => all.replaceAll(from, () => to), block.code);
  return { language: block.language, code };
}

/** Creates a temporary project with ambit and zod installed, and removes it when the test ends. */
export function createUserProject(files = {}) {
  const directory = mkdtempSync(join(tmpdir(), "ambit-user-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 10 }));
  const command = `#!/bin/sh\nexec "${process.execPath}" "${getPackagePath("dist/cli.js")}" "$@"\n`;
  const browser = `#!/bin/sh\nexec "${findBrowser()}" "${OFFLINE_FLAGS.join('" "')}" "$@"\n`;
  const programs = { "node_modules/.bin/ambit": command, "node_modules/.bin/offline-browser": browser };
  for (const [name, content] of Object.entries({ ...programs, ...files })) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content, { mode: 0o755 });
  }
  symlinkSync(getPackagePath(), join(directory, "node_modules/ambit"));
  symlinkSync(getPackagePath("node_modules/zod"), join(directory, "node_modules/zod"));
  return directory;
}

/** A minimal environment without this machine's keys. With `ambit`, it points the CLI at that test service. */
export const createUserEnvironment = (directory, ambit) => ({
  PATH: [join(directory, "node_modules/.bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
  HOME: process.env.HOME,
  CHROME_PATH: join(directory, "node_modules/.bin/offline-browser"),
  AMBIT_HOME: join(directory, ".ambit"),
  ...(ambit && { AMBIT_URL: ambit.url, AMBIT_API_KEY: ambit.key }),
});

/** Runs a command in a temporary project, and waits for it to exit. */
export async function runAsUser(
  [command, ...args],
  { ambit, files, directory = createUserProject(files), env, input } = {},
) {
  const child = spawn(command, args, { cwd: directory, env: { ...createUserEnvironment(directory, ambit), ...env } });
  onTestFinished(() => void child.kill());
  child.stdin.end(input);
  const [stdout, stderr, [exitCode]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { stdout, stderr, exitCode, directory };
}

/**
 * Runs a shell or TypeScript example as a user would, and throws unless it exits with `exitCode`.
 * Takes the options of `findExample` and `runAsUser`. Pass an earlier result's `directory` to reuse its directory.
 */
export async function runExample(page, headingOrText, { exitCode = 0, ...options } = {}) {
  const { language, code } = findExample(page, headingOrText, options);
  const directory = options.directory ?? createUserProject(options.files);
  const isShell = ["sh", "bash"].includes(language);
  if (!isShell) writeFileSync(join(directory, "example.mts"), code);
  const command = isShell ? ["bash", "-eo", "pipefail", "-c", code] : [process.execPath, "example.mts"];
  const result = await runAsUser(command, { ...options, directory });
  if (result.exitCode !== exitCode)
    throw new Error(`${page}, "${headingOrText}", exited with ${result.exitCode}:\n${result.stderr}\n${result.stdout}`);
  return result;
}

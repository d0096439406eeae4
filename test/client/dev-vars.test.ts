import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseDevVars } from "../../src/client/local/dev-vars.ts";
import { getPackagePath } from "../../src/client/local/paths.ts";
import { runAsUser } from "../support/doc-examples.ts";

const parseValues = (text) => parseDevVars(text, ".dev.vars").variables;

test.each([
  ["MODEL=a\n\n  # MODEL=b\n", { MODEL: "a" }],
  ["  export\tMODEL = a b  ", { MODEL: "a b" }],
  ["API_KEYS=a=b==  # your API key", { API_KEYS: "a=b==" }],
  ["MODEL=a #b\nVAULT_KEY= # unset", { MODEL: "a", VAULT_KEY: "" }],
  [
    `VAULT_KEY="a#b 'c'" # comment\nAPI_KEYS='a\\n"'\nMODEL=\`a\``,
    { VAULT_KEY: "a#b 'c'", API_KEYS: 'a\\n"', MODEL: "a" },
  ],
  ['API_KEYS="a,\nb\\nc"\nMODEL=it\'s', { API_KEYS: "a,\nb\nc", MODEL: "it's" }],
  ["API_KEYS=\nAPI_KEYS=a\nAPI_KEYS='a'", { API_KEYS: "a" }],
  ["API_KEYS= \nMODEL=a", { API_KEYS: "", MODEL: "a" }],
  ["__proto__=a", { ["__proto__"]: "a" }],
])("parses %j", (text, expected) => {
  expect(parseValues(text)).toEqual(expected);
});

test.each([
  ["ALLOWED_ORIGINS: http://hunter2.test", 1, "expected NAME=value"],
  ["ALLOWED_ORIGINS: http://hunter2.test/?a=b", 1, "expected NAME=value"],
  ["API_KEYS=a,\n  hunter2", 2, "expected NAME=value"],
  ["WEBHOOK_SECRET=whsec_a\nhunter2==", 2, "expected NAME=value"],
  ["[vars]\nMODEL=a", 1, "expected NAME=value"],
  ["allowed_origins=hunter2", 1, "ALLOWED_ORIGINS"],
  ["\nVAULT_KEY=hunter2#staple", 2, 'VAULT_KEY contains "#"'],
  ["VAULT_KEY=hunter2 #1", 1, 'VAULT_KEY contains "#"'],
  ["MODEL=#hunter2", 1, 'MODEL contains "#"'],
  ['API_KEYS="a,\nb"\nVAULT_KEY="hunter2', 3, "no closing quote"],
  ['VAULT_KEY="hunter2\\"s"', 1, "after its closing quote"],
  ['VAULT_KEY="hunter2\nALLOWED_ORIGINS=b"', 1, "contains the setting ALLOWED_ORIGINS"],
  ["export VAULT_KEY=hunter2 ALLOWED_ORIGINS=b", 1, "contains the setting ALLOWED_ORIGINS"],
  ["VAULT_KEY=hunter2\nVAULT_KEY=b", 2, "already set on line 1"],
  ["ALLOWED_ORIGINS=hunter2\nALLOWED_ORIGINS=", 2, "already set on line 1"],
])("rejects %j at line %i without printing the value", (text, lineNumber, message) => {
  expect(() => parseValues(text)).toThrow(`.dev.vars, line ${lineNumber}: `);
  expect(() => parseValues(text)).toThrow(message);
  expect(() => parseValues(text)).not.toThrow(/hunter2/);
});

test("uses a WEBHOOK_SECRET that was appended after the generated one, and warns about the first", () => {
  expect(parseDevVars("WEBHOOK_SECRET=a\nWEBHOOK_SECRET=b", ".dev.vars")).toEqual({
    variables: { WEBHOOK_SECRET: "b" },
    warnings: [expect.stringContaining("line 1")],
  });
});

test("gives the same value as util.parseEnv for every value that it accepts", async () => {
  const value = fc.string({ unit: fc.constantFrom(..."ab #\"'`=\\n$,:"), maxLength: 8 });
  const property = fc.property(value, (text) => {
    const file = `MODEL=a\nVAULT_KEY=${text}\n`;
    let variables;
    try {
      variables = parseValues(file);
    } catch (error) {
      expect(error.message).toContain("line 2");
      return;
    }
    expect(variables).toEqual({ VAULT_KEY: parseEnv(file).VAULT_KEY ?? "", MODEL: "a" });
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each([
  ["ambit", "serve", "--port", "0"],
  ["ambit", "ask", "Why?", "--site", "http://127.0.0.1:9"],
  ["node", getPackagePath("scripts/deploy.ts"), "--dry-run", "--set", "MODEL"],
])("command %# exits with 2 on an invalid line, and leaves the file unchanged", async (...command) => {
  const text = "\ufeffMODEL=reader\r\nALLOWED_ORIGINS: http://127.0.0.1:8000\r\n";
  const { directory, exitCode, stderr } = await runAsUser(command, { files: { ".ambit/.dev.vars": text } });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/^error: \S+\.dev\.vars, line 2: [^\n]+\n$/)]);
  expect(readFileSync(join(directory, ".ambit/.dev.vars"), "utf8")).toBe(text);
});

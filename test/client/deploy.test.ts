import { readdirSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { getPackagePath } from "../../src/client/local/paths.ts";
import { createUserProject, findExample, runAsUser } from "../support/doc-examples.ts";
import { startCloudflareApi } from "./cloudflare-api.ts";

const api = await startCloudflareApi();
afterAll(api.close);
const { account } = api;

function deploy(command = "npm run deploy") {
  const directory = createUserProject({ ".ambit/.dev.vars": "API_KEYS=local\nMODEL_API_KEY=model$key" });
  const env = { ...api.variables, HOME: directory };
  return runAsUser(["sh", "-c", `cd "$0" && ${command}`, getPackagePath()], { directory, env });
}

test("creates every resource on the first deployment, and keeps resources and keys on the second", async () => {
  const first = await deploy();
  expect(first).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("at https://ambit.mine.workers.dev") });
  const keys = { ...account.secrets };
  expect(Object.keys(keys)).toEqual(["API_KEYS", "VAULT_KEY", "WEBHOOK_SECRET"]);
  expect(keys.API_KEYS).toMatch(/^[\w-]{43}$/);
  expect(first.stdout).toContain(`API_KEYS=${keys.API_KEYS}`);
  expect(account.metadata.bindings).toContainEqual({ type: "ai", name: "AI" });
  expect(account.schedules).toHaveLength(1);
  for (const migration of readdirSync(getPackagePath("migrations")))
    expect(account.queries.join()).toContain(migration);

  const again = await deploy(`${findExample("docs/deploy.md", "A model").code.trim()} --set MODEL_API_KEY`);
  expect(again).toMatchObject({ exitCode: 0, stdout: expect.not.stringContaining("new keys") });
  expect(account.secrets).toEqual({
    ...keys,
    MODEL: "workers-ai/@cf/google/gemma-4-26b-a4b-it",
    ALLOWED_ORIGINS: "https://docs.example.com",
    MODEL_API_KEY: "model$key",
  });
  expect(account.metadata.keep_bindings).toContain("secret_text");
  expect([account.databases.length, account.buckets.length]).toEqual([1, 1]);

  const replacing = await deploy("npm run deploy -- --set API_KEYS");
  expect(replacing).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("API_KEYS is already set") });
}, 240_000);

test("deploys nothing if the existing secrets cannot be listed", async () => {
  api.failing.add("GET /workers/scripts/ambit/secrets");
  api.requests.length = 0;
  expect(await deploy()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Nothing was deployed") });
  expect(api.requests.filter(({ method }) => method !== "GET")).toEqual([]);
});

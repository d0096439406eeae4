import { startSite } from "../../src/client/testing/index.ts";

const createFailure = (status, code, message) => ({ status, errors: [{ code, message }] });
const NO_WORKER = createFailure(404, 10007, "This Worker does not exist on your account.");

/** Mocks the Cloudflare API routes that `wrangler deploy` uses, for one account. */
export async function startCloudflareApi() {
  const account = { databases: [], buckets: [], secrets: {}, queries: [], metadata: undefined, schedules: [] };
  const replyIfDeployed = (result) => (account.metadata ? { result } : NO_WORKER);
  const replyIfFound = (result, missing) => (result ? { result } : missing);
  const upload = async ({ bytes, headers }) => {
    const form = await new Response(bytes, { headers: { "content-type": headers["content-type"] } }).formData();
    account.metadata = JSON.parse(form.get("metadata"));
    for (const { type, name, text } of account.metadata.bindings)
      if (type === "secret_text") account.secrets[name] = text;
    return { result: { id: "version-1", deployment_id: "1", resources: { script: {} }, metadata: {} } };
  };
  const routes = {
    "GET /workers/scripts/ambit/secrets": () =>
      replyIfDeployed(Object.keys(account.secrets).map((name) => ({ name, type: "secret_text" }))),
    "GET /workers/services/ambit": () =>
      replyIfDeployed({ default_environment: { script: { tag: "tag", last_deployed_from: "wrangler" } } }),
    "GET /workers/scripts/ambit/settings": () =>
      replyIfDeployed({
        bindings: [
          { type: "d1", name: "DB", id: "db-1", database_id: "db-1" },
          { type: "r2_bucket", name: "FILES", bucket_name: "ambit-files" },
        ],
      }),
    "GET /workers/scripts/ambit/deployments": () => replyIfDeployed({ deployments: [] }),
    "GET /workers/scripts": () => ({
      result: account.metadata ? [{ id: "ambit", migration_tag: account.metadata.migrations?.new_tag }] : [],
    }),
    "PUT /workers/scripts/ambit": upload,
    "POST /workers/scripts/ambit/versions": upload,
    "POST /workers/scripts/ambit/deployments": () => ({ result: { id: "1" } }),
    "PATCH /workers/scripts/ambit/script-settings": () => ({ result: {} }),
    "GET /workers/workers/ambit": () => replyIfDeployed({ subdomain: { enabled: true, previews_enabled: true } }),
    "GET /workers/subdomain": () => ({ result: { subdomain: "mine" } }),
    "GET /workers/scripts/ambit/subdomain": () => ({ result: { enabled: true, previews_enabled: true } }),
    "POST /workers/scripts/ambit/subdomain": () => ({ result: { enabled: true, previews_enabled: true } }),
    "PUT /workers/scripts/ambit/schedules": ({ body }) => {
      account.schedules = JSON.parse(body);
      return { result: { schedules: account.schedules } };
    },
    "GET /d1/database": ({ path }) => ({ result: /[?&]page=[2-9]/.test(path) ? [] : account.databases }),
    "POST /d1/database": ({ body }) => ({
      result: account.databases[account.databases.push({ ...JSON.parse(body), uuid: "db-1" }) - 1],
    }),
    "GET /d1/database/ambit": () => replyIfFound(account.databases[0], createFailure(404, 7404, "No such database.")),
    "GET /d1/database/db-1": () => ({ result: account.databases[0] }),
    "POST /d1/database/db-1/query": ({ body }) => {
      account.queries.push(JSON.parse(body).sql);
      return { result: [{ success: true, results: [], meta: { duration: 1 } }] };
    },
    "GET /r2/buckets": () => ({ result: { buckets: account.buckets } }),
    "POST /r2/buckets": ({ body }) => ({ result: account.buckets[account.buckets.push(JSON.parse(body)) - 1] }),
    "GET /r2/buckets/ambit-files": () => replyIfFound(account.buckets[0], createFailure(404, 10006, "No such bucket.")),
  };
  const respond = async (request, response) => {
    const route = `${request.method} ${request.path.split("?")[0].replace("/accounts/account", "")}`;
    const reply = api.failing.has(route)
      ? createFailure(403, 10000, "Authentication error")
      : ((await routes[route]?.(request)) ?? createFailure(404, 7003, `The mock has no route ${route}.`));
    const { status = 200, errors = [], result = null } = reply;
    response.writeHead(status, { "content-type": "application/json" });
    response.end(JSON.stringify({ success: status === 200, errors, messages: [], result }));
  };
  const site = await startSite(new Proxy({}, { get: () => respond }));
  const variables = {
    CLOUDFLARE_API_BASE_URL: site.origin,
    CLOUDFLARE_API_TOKEN: "a-token-for-tests",
    CLOUDFLARE_ACCOUNT_ID: "account",
    WRANGLER_SEND_METRICS: "false",
    WRANGLER_SEND_ERROR_REPORTS: "false",
    WRANGLER_WRITE_LOGS: "false",
  };
  const api = { ...site, account, variables, failing: new Set() };
  return api;
}

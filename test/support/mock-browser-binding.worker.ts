import { createCloudflareProvider } from "../../src/browser/providers/cloudflare.ts";
import { createAmbit } from "../../src/worker/index.ts";

// The real provider in its deployed configuration, on a binding that forwards to a local mock.
const createMockProvider = (settings) => {
  const fetchLocally = (url, init) => fetch(String(url).replace("https://fake.host", settings.BROWSER_API_URL), init);
  return createCloudflareProvider({ ...settings, AMBIT_LOCAL: false }, { BROWSER: { fetch: fetchLocally } });
};

const ambit = createAmbit({ browsers: { "mock-binding": createMockProvider } });

export const { RunObject, GateObject, ProfileObject, ScheduleObject } = ambit;
export default { fetch: ambit.fetch, scheduled: ambit.scheduled };

import { afterAll, onTestFinished } from "vitest";
import { call, scriptedModel, startAmbit, startSite } from "../../src/client/testing/index.ts";

/** Starts a service, a scripted model, an allowed site and a disallowed site, shared by all tests in a file. */
export async function startTestEnvironment({ variables = {}, ...options } = {}) {
  const [model, site, otherSite] = await Promise.all([
    scriptedModel(),
    startSite({ "/": "<p>Welcome.</p>" }),
    startSite(),
  ]);
  const ambit = await startAmbit({ ...options, variables: { ...model.variables, ...variables } });
  afterAll(async () => {
    await ambit.stop();
    for (const server of [model, site, otherSite]) server.close();
  });
  const origins = [site.origin];
  let pages = 0;
  return {
    ambit,
    model,
    site,
    otherSite,
    origins,
    /** Adds a page to the allowed site, and returns its URL. */
    addPage(content, path = `/page-${++pages}`) {
      site.pages[path] = content;
      return site.origin + path;
    },
    /** Starts a run on the allowed site, and waits until it ends or pauses. */
    ask: (request = {}) => ambit.run({ question: "What does the page say?", origins, ...request }),
    /** Opens a session on the allowed site, and closes it when the test ends. */
    async openSession(request = {}) {
      const session = await ambit.session({ origins, ...request });
      onTestFinished(() => session.close());
      return session;
    },
  };
}

export const createAnswerCall = (url, quote, overrides = {}) =>
  call("answer", { answer: quote, sources: [{ url, quote }], ...overrides });

export const GIVE_UP_CALL = call("give_up", { reason: "not_found", message: "The site does not say." });

export const createRedirect =
  (location, status = 302) =>
  (_, response) =>
    response.writeHead(status, { location }).end();

/** Options for `expect.poll` and `vi.waitFor`. The timeout is long because only a failing test reaches it. */
export const WAIT_OPTIONS = { timeout: 45_000, interval: 50 };

import { afterAll, expect } from "vitest";
import { startSite } from "../../src/client/testing/index.ts";
import { startTestEnvironment } from "../support/test-environment.ts";

/** A test environment with a second allowed site, and one session that may act, shared by a file's tests. */
export async function startDriver(request = {}) {
  const environment = await startTestEnvironment();
  const partner = await startSite({}, "127.0.0.2");
  afterAll(() => partner.close());
  const origins = [environment.site.origin, partner.origin];
  const session = await environment.ambit.session({ origins, permissions: ["read", "act"], ...request });
  /** A call that must succeed. */
  const callTool = async (tool, input = {}) => {
    const result = await session.call(tool, input);
    expect(result.error).toBeUndefined();
    return result;
  };
  return {
    ...environment,
    origins,
    partner,
    callTool,
    /** The error of a call that must fail. */
    async expectToolError(tool, input = {}) {
      const result = await session.call(tool, input);
      expect(result.text).toBeUndefined();
      return result.error;
    },
    /** Opens a new page, and returns its snapshot. */
    async open(content, options = {}) {
      await callTool("goto", { url: environment.addPage(`<!doctype html>${content}`) });
      return (await callTool("snapshot", options)).text;
    },
  };
}

export const toButtonTarget = (name) => ({ role: "button", name });

export function findRef(text, label) {
  const line = text.split("\n").find((each) => each.includes(label) && each.includes("[ref="));
  expect(line, text).toBeDefined();
  return /\[ref=(e\d+)\]/.exec(line)[1];
}

export const stripRefs = (text) => text.replace(/\[ref=e\d+\]/g, "[ref]");

/** Has a page list each click that it gets, by the id of its target. */
export const CLICK_LOG = `<p id=log>Clicks:</p><script>addEventListener("click", (e) => log.append(" " + e.target.id))</script>`;

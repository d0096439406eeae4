import { ignoreCdpError } from "../../../browser/cdp.ts";
import {
  callPage,
  type FrameContext,
  findChildContexts,
  getMainFrameContext,
  PageScriptError,
} from "../../../browser/frame-context.ts";
import type { Locator } from "../../../browser/page/actions/api.ts";
import type { Tab } from "../../../browser/tab.ts";
import { ToolError } from "../../../contract/errors.ts";
import { type ElementTarget, getTarget } from "../../../contract/tools/page.ts";
import { sleep } from "../../../util/async.ts";
import type { RunContext } from "../../core/run-context.ts";

/** The document that contains an element, and the element's locator in that document. */
export interface LocatedElement {
  frameContext: FrameContext;
  locator: Locator;
}

const ELEMENT_TIMEOUT_MS = 3000;
const POLL_INTERVAL_MS = 150;

const isNotInDocumentError = (error: unknown): error is PageScriptError =>
  error instanceof PageScriptError && !!error.otherFrames;

async function searchFrames(parent: FrameContext, { otherFrames }: PageScriptError): Promise<LocatedElement[]> {
  if (!otherFrames) return [];
  const { frames, locator } = otherFrames;
  const searches = (await findChildContexts(parent, frames)).map(async (frameContext) => {
    try {
      await callPage(frameContext, "identify", locator);
      return [{ frameContext, locator }];
    } catch (error) {
      if (isNotInDocumentError(error)) return searchFrames(frameContext, error);
      // A frame that is navigating has no document to search.
      return ignoreCdpError(error) ?? [];
    }
  });
  return (await Promise.all(searches)).flat();
}

/**
 * Runs `operation` in the document that contains the element, waiting up to `ELEMENT_TIMEOUT_MS` for it to appear. The
 * main document is tried first, so the common case costs no extra round trip.
 */
export async function withTargetElement<Value>(
  run: RunContext,
  tab: Tab,
  locator: Locator,
  operation: (located: LocatedElement) => Promise<Value>,
): Promise<Value> {
  const deadline = Date.now() + (locator.selector || locator.role ? ELEMENT_TIMEOUT_MS : 0);
  for (;;) {
    const main = await getMainFrameContext(tab);
    const frameContext = locator.ref ? run.refs.requireFrameContext(locator.ref, tab) : main;
    try {
      return await operation({ frameContext, locator });
    } catch (error) {
      if (!isNotInDocumentError(error)) throw error;
      const [found, ...others] = await searchFrames(frameContext, error);
      if (others.length > 0 && !locator.internal)
        throw new ToolError("ambiguous", "The target matches in several frames. Use a ref from snapshot or find.");
      if (found) return operation(found);
      if (Date.now() >= deadline) throw error;
    }
    await sleep(POLL_INTERVAL_MS, run.signal);
  }
}

/** Converts a tool's input to a locator. An input with no target selects the focused element. */
export const toLocator = (input: ElementTarget): Locator => getTarget(input) ?? { internal: "focused" };

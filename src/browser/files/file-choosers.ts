import { ToolError } from "../../contract/errors.ts";
import { ChangeNotifier } from "../../util/async.ts";
import type { Cdp, EventParams } from "../cdp.ts";
import { isDocumentTarget, type TargetManager } from "../fence/target-manager.ts";
import type { Frame } from "../frame.ts";
import type { Tab } from "../tab.ts";

// Some pages request authorization from their server before they open the chooser.
const OPEN_TIMEOUT_MS = 3000;

/** Intercepts every file chooser, which would expose the file system of the browser's host and block the page. */
export class FileChoosers {
  readonly #cdp: Cdp;
  readonly #changes = new ChangeNotifier();
  #expected?: { event?: EventParams<"Page.fileChooserOpened"> };

  constructor(cdp: Cdp, targets: TargetManager, onNotice: (text: string) => void) {
    this.#cdp = cdp;
    targets.addInitializer((target) =>
      isDocumentTarget(target)
        ? [cdp.send("Page.setInterceptFileChooserDialog", { enabled: true }, target.sessionId)]
        : [],
    );
    cdp.on("Page.fileChooserOpened", (event) => {
      if (this.#expected) this.#expected.event = event;
      else onNotice('[The page asks for a file. Give it one with upload, which needs the "files" permission.]');
      this.#changes.notify();
    });
  }

  /** Runs `click`, selects the file input whose chooser it opens, and returns the frame of that input. */
  async captureChooser(tab: Tab, click: () => Promise<void>): Promise<Frame> {
    const expected: { event?: EventParams<"Page.fileChooserOpened"> } = {};
    this.#expected = expected;
    try {
      await click();
      await this.#changes.waitUntil(() => expected.event, OPEN_TIMEOUT_MS);
    } finally {
      this.#expected = undefined;
    }
    const { frameId = "", backendNodeId } = expected.event ?? {};
    const frame = tab.frames.get(frameId);
    if (!frame || !backendNodeId)
      throw new ToolError("not_found", "The target was clicked, but no file chooser opened. Nothing was uploaded.");
    const cdp = this.#cdp;
    const node = { backendNodeId, executionContextId: frame.contextId };
    const { objectId } = (await tab.guard(cdp.send("DOM.resolveNode", node, frame.sessionId))).object;
    const functionDeclaration = 'function () { ambit.call("setFileInput", [this]); }';
    await tab.guard(cdp.send("Runtime.callFunctionOn", { objectId, functionDeclaration }, frame.sessionId));
    return frame;
  }
}

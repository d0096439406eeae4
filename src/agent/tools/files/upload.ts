import { callPage, type FrameContext } from "../../../browser/frame-context.ts";
import type { ElementDescription, Locator } from "../../../browser/page/actions/api.ts";
import { CHUNK_BYTES, type UploadFile } from "../../../browser/page/files/api.ts";
import { quoteForMessage, ToolError } from "../../../contract/errors.ts";
import { fileInputs, MAX_FILE_BYTES } from "../../../contract/tools/files.ts";
import { estimateInterceptedBytes, MAX_INTERCEPTED_BYTES } from "../../../policy/file-types.ts";
import type { RunContext } from "../../core/run-context.ts";
import { type PageAction, performAction } from "../page/action.ts";
import { clickElement } from "../page/pointer.ts";
import { toLocator, withTargetElement } from "../page/target.ts";
import { defineTool } from "../tool.ts";

type FileInput = ElementDescription & { frameContext: FrameContext };

const NO_FIELD = 'The target is not a file input. Target one, or add the "act" permission so that upload may click.';
const TOO_LARGE_TO_CHECK =
  "A request that ambit checks can carry about 12 MB of files, and less of some kinds. Upload fewer or smaller ones.";

async function loadFiles(run: RunContext, ids: string[]): Promise<{ files: UploadFile[]; contents: Uint8Array[] }> {
  const [files, contents]: [UploadFile[], Uint8Array[]] = [[], []];
  let total = 0;
  for (const id of ids) {
    const found = await run.files.load(id);
    if (!found)
      throw new ToolError("not_found", `file: there is no file ${quoteForMessage(id)}. Use an id from POST /v1/files.`);
    total += found.bytes.length;
    if (total > MAX_FILE_BYTES)
      throw new ToolError("limit_exceeded", `file: give at most ${MAX_FILE_BYTES} bytes at once.`);
    files.push({ ...found.file, reportedBytes: estimateInterceptedBytes(found.bytes) });
    contents.push(found.bytes);
  }
  return { files, contents };
}

/** Selects the file input that `locator` refers to, and returns the frame that contains it. */
function selectFileInput(action: PageAction, requestedLocator: Locator): Promise<FileInput> {
  const { run, tab } = action;
  // Without this check, upload could click any element without the "act" permission.
  const mayClick = run.spec.permissions.includes("act");
  return withTargetElement(run, tab, requestedLocator, async ({ frameContext, locator }) => {
    const { isFound, ...described } = await callPage(frameContext, "findFileInput", locator, !mayClick);
    if (isFound) return { ...described, frameContext };
    if (!mayClick) throw new ToolError("not_found", NO_FIELD);
    const findClickPoint = () => callPage(frameContext, "findClickPoint", locator, "click");
    const { fileChoosers } = await run.getBrowser();
    const frame = await fileChoosers.captureChooser(tab, () => clickElement(action, { frameContext, findClickPoint }));
    return { ...described, frameContext: { tab, frame } };
  });
}

async function sendBytes({ tab, frame }: FrameContext, bytes: Uint8Array): Promise<void> {
  for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES) {
    await tab.guard(frame.call("appendChunk", bytes.subarray(offset, offset + CHUNK_BYTES).toBase64()));
  }
}

export const upload = defineTool({
  name: "upload",
  description: "Put a stored file, by its id, in a file input or the button that opens one.",
  input: fileInputs.upload,
  permission: "files",
  async execute({ file, ...named }, run, call) {
    const { files, contents } = await loadFiles(run, [file].flat());
    return performAction(run, call, async (action) => {
      const { frameContext, label, target } = await selectFileInput(action, toLocator(named));
      const offer = await callPage(frameContext, "validateFiles", files);
      if (offer.reportedBytes > MAX_INTERCEPTED_BYTES && (offer.isSentByForm || run.writes.isChecking))
        throw new ToolError("limit_exceeded", TOO_LARGE_TO_CHECK);
      for (const bytes of contents) await sendBytes(frameContext, bytes);
      const fileNames = files.map(({ name }) => name);
      const text = `Attached ${fileNames.join(", ")} to ${label}.`;
      action.summary = { text, data: { target, fileNames } };
      action.expectsChange = true;
      const attachedNames = await callPage(frameContext, "attachFiles", files);
      if (attachedNames.length > files.length) action.summary.text += ` It now contains ${attachedNames.join(", ")}.`;
    });
  },
});

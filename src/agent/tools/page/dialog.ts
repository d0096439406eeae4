import { ToolError } from "../../../contract/errors.ts";
import { pageInputs } from "../../../contract/tools/page.ts";
import { classifySensitiveField } from "../../../policy/sensitive-fields.ts";
import { resolveFieldText } from "../../core/handoff.ts";
import { defineTool } from "../tool.ts";
import { performAction } from "./action.ts";

const CLOSE_TIMEOUT_MS = 3000;

export const dialog = defineTool({
  name: "dialog",
  description: "Answer the open confirm or prompt.",
  input: pageInputs.dialog,
  permission: "act",
  execute: ({ accept, text }, run, call) =>
    performAction(run, call, async (action) => {
      const { tab } = action;
      const openDialog = tab.dialog;
      if (!openDialog) throw new ToolError("not_found", "No confirm or prompt is open.");
      const name = run.secrets.redactAndTruncate(openDialog.message, 200);
      const field = { url: tab.url, name, sensitive: classifySensitiveField({ words: [openDialog.message] }) };
      const hasPromptText = accept && openDialog.type === "prompt" && text !== undefined;
      const promptText = hasPromptText ? await resolveFieldText(run, call, field, { text }) : openDialog.defaultText;
      action.summary = { text: `${accept ? "Accepted" : "Dismissed"} the ${openDialog.type}.` };
      await tab.send("Page.handleJavaScriptDialog", { accept, promptText });
      await tab.changes.waitUntil(() => tab.dialog !== openDialog, CLOSE_TIMEOUT_MS);
    }),
});

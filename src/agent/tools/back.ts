import { ToolError } from "../../contract/errors.ts";
import { readingInputs } from "../../contract/tools/reading.ts";
import { getCurrentTab } from "../core/navigation.ts";
import { assemblePageText, getTextBudgetBytes } from "./page-text.ts";
import { defineTool } from "./tool.ts";

const NAVIGATION_START_TIMEOUT_MS = 5000;

export const back = defineTool({
  name: "back",
  description: "Go back one page.",
  input: readingInputs.back,
  permission: "read",
  async execute(_, run) {
    const tab = await getCurrentTab(run);
    const entry = await tab.getPreviousHistoryEntry();
    if (!entry) throw new ToolError("not_found", "This tab's history has no previous page.");
    run.budget.spend("pages");
    const { documentCount, url } = tab;
    tab.response = undefined;
    await tab.send("Page.navigateToHistoryEntry", entry);
    await tab.changes.waitUntil(
      () => tab.documentCount !== documentCount || tab.url !== url || tab.isNavigating,
      NAVIGATION_START_TIMEOUT_MS,
    );
    return assemblePageText(run, tab, await tab.look("read", getTextBudgetBytes(run)), {});
  },
});

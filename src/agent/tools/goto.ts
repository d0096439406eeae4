import { readingInputs } from "../../contract/tools/reading.ts";
import { isOperationUrl } from "../../policy/writes/get-requests.ts";
import { getCurrentTab, requireAllowedUrl, resolveUrl, visitUrl } from "../core/navigation.ts";
import { openBlob } from "./files/downloads.ts";
import { assemblePageText, getTextBudgetBytes } from "./page-text.ts";
import { defineTool } from "./tool.ts";

export const goto = defineTool({
  name: "goto",
  description: "Open a URL or a link of this page. Returns the start of the page, or what matches focus.",
  input: readingInputs.goto,
  permission: "read",
  async execute({ url, focus, newTab }, run, call) {
    if (url.startsWith("blob:")) return openBlob(run, url);
    const targetUrl = requireAllowedUrl(run, resolveUrl(run, url));
    // Opening a link's URL must need the same approval as clicking it.
    if (call.by === "model" && run.spec.permissions.includes("act") && isOperationUrl(targetUrl))
      await run.writes.startChecking();
    const tab = await (newTab ? (await run.getBrowser()).openTab() : getCurrentTab(run));
    const maxBytes = getTextBudgetBytes(run);
    const result = await (focus
      ? visitUrl(run, tab, targetUrl, "focus", focus, maxBytes)
      : visitUrl(run, tab, targetUrl, "read", maxBytes, "anchor"));
    return assemblePageText(run, tab, result, { focus });
  },
});

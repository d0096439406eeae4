import { pageInputs } from "../../../contract/tools/page.ts";
import { currentPage } from "../../core/navigation.ts";
import { defineTool } from "../tool.ts";
import { queryPage } from "./query-page.ts";
import { reportQuery } from "./report.ts";

export const find = defineTool({
  name: "find",
  description: "Find text, a regex or a CSS selector on this page.",
  input: pageInputs.find,
  permission: "read",
  async execute({ cursor, ...query }, run) {
    const tab = await currentPage(run);
    const startQuery = () => queryPage(run, tab, { kind: "find", ...query });
    const { text, shown, data, items: matches } = await reportQuery(run, tab, cursor, startQuery);
    const noMatchesText = `${text}\n[Nothing visible on this page matches.]`.trim();
    return { text: matches.length > 0 ? text : noMatchesText, shown, data: { ...data, matches } };
  },
});

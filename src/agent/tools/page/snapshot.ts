import { pageInputs } from "../../../contract/tools/page.ts";
import { currentPage } from "../../core/navigation.ts";
import { defineTool } from "../tool.ts";
import { queryFrame } from "./query-page.ts";
import { reportQuery } from "./report.ts";
import { withTargetElement } from "./target.ts";

export const snapshot = defineTool({
  name: "snapshot",
  description: "Outline this page's text and controls, with refs.",
  input: pageInputs.snapshot,
  permission: "read",
  async execute({ cursor, ...options }, run) {
    const tab = await currentPage(run);
    // A selector that matches nothing in the main document is also tried in its frames.
    const startQuery = () =>
      withTargetElement(run, tab, {}, ({ frameContext }) =>
        queryFrame(run, frameContext, { kind: "snapshot", ...options }),
      );
    const { text, shown, data } = await reportQuery(run, tab, cursor, startQuery);
    return { text: text || "[Nothing is shown there.]", shown, data };
  },
});

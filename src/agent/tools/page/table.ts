import { getTarget, pageInputs } from "../../../contract/tools/page.ts";
import { currentPage } from "../../core/navigation.ts";
import { defineTool } from "../tool.ts";
import { queryFrame } from "./query-page.ts";
import { reportQuery } from "./report.ts";
import { withTargetElement } from "./target.ts";

export const table = defineTool({
  name: "table",
  description: "Read a table's rows.",
  input: pageInputs.table,
  permission: "read",
  async execute({ cursor, ...target }, run) {
    const tab = await currentPage(run);
    const startQuery = () =>
      withTargetElement(run, tab, getTarget(target) ?? { internal: "table" }, ({ frameContext, locator }) =>
        queryFrame(run, frameContext, { kind: "table", locator }),
      );
    const { text, shown, data, items, columns } = await reportQuery(run, tab, cursor, startQuery);
    // Header rows have no cells here, because `columns` contains them.
    const rows = items.filter((row) => (row as string[]).length > 0);
    return { text: text || "[The table is empty.]", shown, data: { ...data, columns, rows } };
  },
});

import type { Locator } from "../actions/api.ts";
import { createElementError } from "../actions/describe.ts";
import { findVisibleControl } from "../actions/hit-testing.ts";
import { createNotFoundError, findElement } from "../actions/match-locator.ts";
import { isMatch, iterateAncestors } from "../dom/composed-tree.ts";
import { getDescendants, getIconName, isDisplayed, toDisplayText } from "../dom/elements.ts";
import { hasEditableDescendant, isChecked, isToggle } from "../dom/fields.ts";
import { getCheckboxMark, renderMarks } from "../dom/marks.ts";
import { getDeclaredRole } from "../dom/roles.ts";
import { isScrollablePane } from "../dom/scroll-position.ts";
import { isCell, isTable, iterateGridRows } from "../dom/table-grid.ts";
import { getTextLine } from "../text/visible-text.ts";
import type { LineList } from "./line.ts";

const MAX_CELL_CHARS = 1000;
const MAX_ROWS = 20_000;

const findTables = (root?: Element): Element[] =>
  getDescendants(root).filter((candidate) => isTable(candidate) && isDisplayed(candidate));

/** Returns the table with the most cells, ignoring layout tables that contain other tables. */
function findLargestTable(tables: Element[]): Element | undefined {
  const countCells = (table: Element): number =>
    table.querySelector("table") ? 0 : getDescendants(table).filter(isCell).length;
  if (tables.length === 1) return tables[0];
  const sizes = new Map(tables.map((table) => [table, countCells(table)]));
  return tables.toSorted((first, second) => (sizes.get(second) ?? 0) - (sizes.get(first) ?? 0))[0];
}

export function requireMainTable(): Element {
  const table = findLargestTable(findTables());
  if (table) return table;
  throw createNotFoundError({ internal: "table" }, "The page shows no table. Use read or find.");
}

type CellContent = { text: string; marked: string };

/** A cell without text can still contain a checkbox or an icon. */
function getCellContent(cell: Element): CellContent {
  if (!isDisplayed(cell)) return { text: "", marked: "" };
  const words = getTextLine(cell, MAX_CELL_CHARS);
  if (words.text) return words;
  const box = getDescendants(cell).find((candidate) => isToggle(candidate) && findVisibleControl(candidate));
  if (box) return { text: "", marked: renderMarks(getCheckboxMark(isChecked(box))).trim() };
  const icon = toDisplayText(getIconName(cell), MAX_CELL_CHARS);
  return { text: icon, marked: icon };
}

function getNotices(table: Element, rows: Element[][], isChosen: boolean): string[] {
  const others = isChosen ? 0 : findTables().length - 1;
  const total = Number(table.ariaRowCount);
  const [cell] = rows.at(-1) ?? [];
  const scroller = cell && iterateAncestors(cell).find(isScrollablePane);
  const renderedHeightPx = rows.reduce((sum, [first]) => sum + (first?.getBoundingClientRect().height ?? 0), 0);
  const isVirtualized =
    scroller && isMatch(scroller, ":not(main, :has(h1, h2, p))") && renderedHeightPx < scroller.scrollHeight / 2;
  const isPartial = total > rows.length || total < 0 || isVirtualized || rows.length === MAX_ROWS;
  const renderedRows = total > 0 ? `${rows.length} of its ${total} rows` : "some of its rows";
  const notices = others > 0 ? [`[The largest of ${others + 1} tables. Name another by its ref or a selector.]`] : [];
  if (isPartial)
    notices.push(`[This result is partial: the page renders only ${renderedRows}. Scroll the table for more.]`);
  return notices;
}

export function listTableRows(locator: Locator): LineList {
  const element = locator.internal === "table" ? requireMainTable() : findElement(locator);
  const innerTable = isTable(element) ? element : findLargestTable(findTables(element));
  const table = innerTable ?? iterateAncestors(element).find(isTable);
  if (!table || !isDisplayed(table)) throw createElementError(element, "shows no table.", "not_found");
  const gridRows = iterateGridRows(table)
    .filter(({ elements, columnByCell }) => columnByCell.size > 0 && elements.some(isDisplayed))
    .take(MAX_ROWS)
    .toArray();
  const rows = gridRows.map(({ columnByCell }) => [...columnByCell.keys()]);
  const contents = new Map<Element | undefined, CellContent>(rows.flat().map((cell) => [cell, getCellContent(cell)]));
  const getCellText = (cell?: Element): string => contents.get(cell)?.text ?? "";
  const grid = gridRows.map(({ slots }) => Array.from(slots, (cell) => contents.get(cell)?.marked ?? ""));
  const isHeader = (cell: Element): boolean => getDeclaredRole(cell) === "columnheader" || !!cell.closest("thead");
  const isHeaderRow = (cells: Element[]): boolean =>
    cells.some(isHeader) && cells.every((cell) => isHeader(cell) || !getCellText(cell));
  const firstDataRow = rows.findIndex((cells) => !isHeaderRow(cells));
  const headerRows = Math.max(0, firstDataRow);
  const headers = grid.slice(0, headerRows);
  const columns = headers.at(-1)?.map((_, index) => [...new Set(headers.map((row) => row[index]))].join(" ").trim());
  const lines = gridRows.map(({ slots }, index) => {
    const row = grid[index] ?? [];
    const label = `| ${row.map((text) => text.replaceAll("|", "\\|")).join(" | ")} |`;
    const isQuotable = !slots.some((cell) => cell && (getCellText(cell).endsWith("…") || hasEditableDescendant(cell)));
    const quotableText = isQuotable ? `\n${slots.map(getCellText).join("\t")}` : undefined;
    const data = index < headerRows ? [] : row;
    return { kind: "text", element: table, depth: 0, label, quotableText, isContinuation: isQuotable, data } as const;
  });
  return { lines, columns, notices: getNotices(table, rows, locator.internal !== "table") };
}

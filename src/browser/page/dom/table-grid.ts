import { getComposedChildren, isMatch, iterateElements, iterateLocalAncestors } from "./composed-tree.ts";
import { CELL_ROLES, getDeclaredRole, TABLE_ROLES } from "./roles.ts";

const MAX_SPANNED_COLUMNS = 200;

export interface GridRow {
  /** The row's elements. A grid with pinned columns renders one row as several. */
  elements: Element[];
  /** The column of each cell that starts in this row. */
  columnByCell: Map<Element, number>;
  /** The cell that covers each column. A spanning cell appears in every slot that it covers. */
  slots: (Element | undefined)[];
}

const hasRoleIn = (element: Element, roles: Set<string>): boolean =>
  element.hasAttribute("role") && roles.has(getDeclaredRole(element));

export const isTable = (element: Element): boolean =>
  element.localName === "table" ? getDeclaredRole(element) !== "" : hasRoleIn(element, TABLE_ROLES);

const ROW_ROLES = new Set(["row"]);
export const isRow = (element: Element): boolean => element.localName === "tr" || hasRoleIn(element, ROW_ROLES);

const isNativeCell = (element: Element): element is HTMLTableCellElement =>
  element.localName === "td" || element.localName === "th";

export const isCell = (element: Element): boolean => isNativeCell(element) || hasRoleIn(element, CELL_ROLES);

/** A transparent cell still occupies its slot. Only one without a box does not. */
const hasBox = (element: Element): boolean =>
  element.ownerDocument.defaultView ? getComputedStyle(element).display !== "none" : !element.hasAttribute("hidden");

/** Yields the rows of a table or the cells of a row, excluding those of nested tables. */
function findParts(parent: Element, isPart: (element: Element) => boolean): IteratorObject<Element, undefined> {
  const isLeaf = (element: Element): boolean =>
    isCell(element) || isTable(element) || element.localName === "tr" || (isPart === isCell && isRow(element));
  return iterateElements(parent, (element) =>
    element === parent || (!isLeaf(element) && hasBox(element)) ? getComposedChildren(element) : [],
  ).filter((element) => isPart(element) && hasBox(element));
}

/** A `rowSpan` of Infinity extends to the end of the row group. */
export function getSpans(cell: Element): { columnSpan: number; rowSpan: number } {
  if (isNativeCell(cell)) return { columnSpan: cell.colSpan, rowSpan: cell.rowSpan || Infinity };
  const parseSpan = (value: string | null): number => Math.max(1, Number.parseInt(value ?? "", 10) || 1);
  const rowSpan = cell.ariaRowSpan === "0" ? Infinity : parseSpan(cell.ariaRowSpan);
  return { columnSpan: parseSpan(cell.ariaColSpan), rowSpan };
}

function findRowGroup(row: Element, table: Element): Element {
  const isGroup = (node: Element): boolean => node === table || isMatch(node, "thead, tbody, tfoot, [role=rowgroup]");
  return iterateLocalAncestors(row).drop(1).find(isGroup) ?? table;
}

/** Yields the elements of each row. A virtualized grid keeps its rows in any DOM order, and numbers them. */
function* groupRowElements(table: Element): Generator<Element[]> {
  const rows = findParts(table, isRow);
  const first = rows.next().value;
  if (!first) return;
  const loaded = first.ariaRowIndex ? [first, ...rows] : [first];
  if (loaded.every(({ ariaRowIndex }) => ariaRowIndex)) {
    const groups = [...Map.groupBy(loaded, ({ ariaRowIndex }) => Number(ariaRowIndex))];
    yield* groups.sort(([first], [second]) => first - second).map(([, elements]) => elements);
  } else {
    for (const row of loaded) yield [row];
    for (const row of rows) yield [row];
  }
}

/** Assigns the cells of an HTML or ARIA table to columns, one row at a time. */
export function* iterateGridRows(table: Element): Generator<GridRow> {
  let spans: ({ cell: Element; endRow: number } | undefined)[] = [];
  let group: Element | undefined;
  let [rowIndex, columnCount] = [0, 0];
  // A grid may omit cells, or whole columns, and number the others with aria-colindex.
  const columnByAriaIndex = new Map<string | null, number>();
  for (const elements of groupRowElements(table)) {
    const rowGroup = findRowGroup(elements[0] as Element, table);
    if (rowGroup !== group) [group, spans] = [rowGroup, []];
    const cells = elements.flatMap((element) => findParts(element, isCell).toArray());
    if (cells.every(({ ariaColIndex }) => ariaColIndex))
      cells.sort((first, second) => Number(first.ariaColIndex) - Number(second.ariaColIndex));
    const slots = Array.from(spans, (span) => (span && span.endRow > rowIndex ? span.cell : undefined));
    const columnByCell = new Map<Element, number>();
    let column = 0;
    for (const cell of cells) {
      const { ariaColIndex } = cell;
      column = Math.max(column, columnByAriaIndex.get(ariaColIndex) ?? 0);
      while (slots[column]) column += 1;
      if (ariaColIndex && !columnByAriaIndex.has(ariaColIndex)) columnByAriaIndex.set(ariaColIndex, column);
      columnByCell.set(cell, column);
      const { columnSpan, rowSpan } = getSpans(cell);
      // colspan="100" on a last cell means "to the end of the row", and adds no columns.
      const limit =
        cell === cells.at(-1) && columnCount > 1 && columnSpan > columnCount ? columnCount : MAX_SPANNED_COLUMNS;
      const end = Math.max(column + 1, Math.min(column + columnSpan, limit));
      for (; column < end; column += 1) {
        slots[column] = cell;
        if (rowSpan > 1 && column < MAX_SPANNED_COLUMNS) spans[column] = { cell, endRow: rowIndex + rowSpan };
      }
    }
    slots.length = slots.findLastIndex(Boolean) + 1;
    columnCount = Math.max(columnCount, slots.length);
    rowIndex += 1;
    yield { elements, columnByCell, slots };
  }
}

/** Finds the grid row of a row element, laying out only as many rows as that takes. */
export class TableGrid {
  readonly #rows: Generator<GridRow>;
  readonly #rowByElement = new Map<Element, GridRow>();
  readonly #isPageLayout: boolean;

  constructor(table: Element) {
    this.#rows = iterateGridRows(table);
    const rows = (table as Partial<HTMLTableElement>).rows;
    const hasHeader = isMatch(rows?.[0], ":has(> th)");
    this.#isPageLayout = !!rows && (!rows[1] || (!hasHeader && table.querySelector("h1, h2, h3, table") !== null));
  }

  /** Returns undefined for a row that arranges sections of the page instead of data. */
  getDataRow(element: Element): GridRow | undefined {
    if (this.#isPageLayout || element.querySelector("table, [role=row], h1, h2")) return undefined;
    while (!this.#rowByElement.has(element)) {
      const { done, value: row } = this.#rows.next();
      if (done) break;
      for (const rowElement of row.elements) this.#rowByElement.set(rowElement, row);
    }
    return this.#rowByElement.get(element);
  }
}

import { requireMainTable } from "../snapshot/table.ts";
import { ActionError } from "./action-error.ts";
import type { Locator } from "./api.ts";
import { findElement } from "./match-locator.ts";
import { findLastOption, getSelectElement } from "./select-control.ts";

function requireLastChoice(): Element {
  const option = findLastOption();
  if (option) return option;
  throw new ActionError("stale_ref", "The option is no longer on the page. Call snapshot for fresh refs.");
}

/**
 * Returns the element of any locator, including the internal ones that refer to the page's main table or to the state
 * of a selection in progress. The modules that own that state use `findElement` instead.
 */
export function resolveLocator(locator: Locator): Element {
  if (locator.internal === "chooser") return getSelectElement();
  if (locator.internal === "choice") return requireLastChoice();
  return locator.internal === "table" ? requireMainTable() : findElement(locator);
}

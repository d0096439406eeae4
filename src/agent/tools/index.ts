import type { ToolRegistry } from "../core/run-context.ts";
import { answer } from "./answer.ts";
import { back } from "./back.ts";
import { evaluate } from "./files/evaluate.ts";
import { pdf } from "./files/pdf.ts";
import { screenshot } from "./files/screenshot.ts";
import { upload } from "./files/upload.ts";
import { giveUp } from "./give-up.ts";
import { goto } from "./goto.ts";
import { handoff } from "./handoff.ts";
import { click } from "./page/click.ts";
import { dialog } from "./page/dialog.ts";
import { fill } from "./page/fill.ts";
import { find } from "./page/find.ts";
import { hover } from "./page/hover.ts";
import { press } from "./page/press.ts";
import { scroll } from "./page/scroll.ts";
import { select } from "./page/select.ts";
import { snapshot } from "./page/snapshot.ts";
import { table } from "./page/table.ts";
import { tabs } from "./page/tabs.ts";
import { type } from "./page/type.ts";
import { wait } from "./page/wait.ts";
import { read } from "./read.ts";
import { search } from "./search.ts";
import type { Tool } from "./tool.ts";
import { act } from "./with-model/act.ts";
import { extract } from "./with-model/extract.ts";
import { observe } from "./with-model/observe.ts";

const BUILT_IN_TOOLS: Tool[] = [
  [search, goto, read, back],
  [snapshot, find, table, scroll, wait, tabs],
  [click, fill, type, press, select, hover, dialog],
  [screenshot, pdf, evaluate, upload],
  [extract, observe, act],
  [answer, giveUp, handoff],
].flat();

export function createToolRegistry(customTools: readonly Tool[] = []): ToolRegistry {
  const registry = new Map<string, Tool>();
  for (const tool of [...BUILT_IN_TOOLS, ...customTools]) {
    if (registry.has(tool.name)) throw new Error(`Duplicate tool name "${tool.name}": tool names must be unique.`);
    if (!/^[a-zA-Z][\w-]{0,63}$/.test(tool.name)) {
      throw new Error(`Invalid tool name "${tool.name}": expected a letter, then up to 63 letters, digits, _ or -.`);
    }
    registry.set(tool.name, tool);
  }
  return registry;
}

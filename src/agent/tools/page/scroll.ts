import { callPage } from "../../../browser/frame-context.ts";
import { getTarget, pageInputs } from "../../../contract/tools/page.ts";
import { currentPage } from "../../core/navigation.ts";
import { defineTool } from "../tool.ts";
import { queryPage } from "./query-page.ts";
import { reportResult } from "./report.ts";
import { withTargetElement } from "./target.ts";

export const scroll = defineTool({
  name: "scroll",
  description: "Scroll the page or a box by pages (negative: up), or to an element.",
  input: pageInputs.scroll,
  permission: "read",
  async execute({ pages, ...targetInput }, run) {
    const tab = await currentPage(run);
    const target = getTarget(targetInput);
    const scrolled = await withTargetElement(run, tab, target ?? { selector: ":root" }, ({ frameContext, locator }) =>
      callPage(frameContext, "scroll", locator, pages),
    );
    const { label, moved, position, atEnd } = scrolled;
    const headline = [
      moved ? `Scrolled the ${label} to ${position}.` : `The ${label} stays at ${position}.`,
      atEnd ? "That is the end." : "There is more, so this result is partial.",
    ].join(" ");
    const snapshot = await queryPage(run, tab, { kind: "changes", inView: true });
    const { text, shown, data } = await reportResult(run, snapshot, [headline]);
    return { text, shown, data: { ...data, atEnd, target: target && scrolled.target } };
  },
});

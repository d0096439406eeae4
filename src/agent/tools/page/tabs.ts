import { ToolError } from "../../../contract/errors.ts";
import { pageInputs } from "../../../contract/tools/page.ts";
import { truncateWithEllipsis } from "../../../policy/text.ts";
import { currentPage } from "../../core/navigation.ts";
import { getTextBudgetBytes } from "../page-text.ts";
import { defineTool } from "../tool.ts";
import { queryPage } from "./query-page.ts";
import { reportResult } from "./report.ts";

export const tabs = defineTool({
  name: "tabs",
  description: "List tabs, or select or close one by id.",
  input: pageInputs.tabs,
  permission: "read",
  async execute({ select, close }, run) {
    const previousTab = await currentPage(run);
    const browser = await run.getBrowser();
    const openTabs = run.refs.indexTabs(browser.tabs);
    const [selected, closed] = [select, close].map((id) => {
      if (id === undefined || openTabs.has(id)) return openTabs.get(id ?? 0);
      throw new ToolError("not_found", `Unknown tab id ${id}. The open tabs are ${[...openTabs.keys()].join(", ")}.`);
    });
    if (selected) browser.selectTab(selected);
    closed?.close();
    const { currentTab } = browser;
    const { targetInfos } = await browser.cdp.send("Target.getTargets");
    const truncateText = (text: string): string => run.secrets.redactAndTruncate(text, 200);
    const tabList = [...run.refs.indexTabs(browser.tabs)].map(([id, tab]) => {
      const title = targetInfos.find(({ targetId }) => targetId === tab.id)?.title ?? tab.title;
      return { id, url: tab.url, title: truncateText(title), current: tab === currentTab };
    });
    const headlines = tabList.map(({ id, url, title, current: isCurrent }) => {
      return `- tab ${id} ${JSON.stringify(title)} ${truncateText(url)}${isCurrent ? " [current]" : ""}`;
    });
    if (!currentTab || currentTab === previousTab || currentTab.dialog) {
      const text = truncateWithEllipsis(headlines.join("\n") || "No tab is open.", getTextBudgetBytes(run));
      return { text, data: { tabs: tabList } };
    }
    const page = await reportResult(run, await queryPage(run, currentTab, { kind: "snapshot" }), headlines);
    return { text: page.text, shown: page.shown, data: { ...page.data, tabs: tabList } };
  },
});

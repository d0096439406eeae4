// Runs in the page's main world, where consent tools keep their state, and only on a page with a cookie banner.
import AutoConsent, { filterCompactRules, type IndexedCMPRuleset } from "@duckduckgo/autoconsent";
import rules from "@duckduckgo/autoconsent/rules/compact-rules.json" with { type: "json" };
import { isConsentLabel } from "../../../policy/responses.ts";

const BUTTONS = 'button, a, [role="button"], input[type="submit"], input[type="button"]';

/** Disables the library's automatic start, which would observe the page for ten seconds. */
class ConsentDecliner extends AutoConsent {
  override start(): void {}

  async decline(): Promise<boolean> {
    for (const tool of await this.findCmp(0)) {
      if (!(await tool.detectPopup().catch(() => false))) continue;
      this.foundCmp = tool;
      if (await this.doOptOut().catch(() => false)) return true;
    }
    return false;
  }
}

function isConsentClick(event: MouseEvent): boolean {
  const button = (event.composedPath()[0] as Element).closest?.<HTMLInputElement>(BUTTONS);
  return isConsentLabel(button?.textContent.trim() || button?.ariaLabel || button?.value || "");
}

async function decline(): Promise<boolean> {
  const compact = filterCompactRules(rules as unknown as IndexedCMPRuleset, { url: location.href, mainFrame: true });
  const config = { isMainWorld: true, enablePrehide: false, heuristicMode: "reject" } as const;
  const decliner = new ConsentDecliner(async () => {}, config, { autoconsent: [], compact });
  let wasStopped = false;
  // If a banner has no reject button, some of the library's rules click the accept button.
  const blockConsentClick = (event: MouseEvent): void => {
    if (event.isTrusted || !isConsentClick(event)) return;
    wasStopped = true;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", blockConsentClick, true);
  try {
    if ((await decliner.decline()) && !wasStopped) return true;
    // Without rules, the library falls back to classifying buttons by their labels.
    decliner.rules = [];
    return await decliner.decline();
  } finally {
    removeEventListener("click", blockConsentClick, true);
  }
}

export function main(timeoutMs: number): Promise<boolean> {
  return Promise.race([decline(), new Promise<boolean>((resolve) => setTimeout(resolve, timeoutMs, false))]);
}

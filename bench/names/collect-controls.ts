// Runs in the page. Lists its controls with the same code as the snapshot tool.
import { takeSnapshot } from "../../src/browser/page/snapshot/snapshot-writer.ts";

// Chromium omits unrendered sections from its accessibility tree, so all sections are rendered first.
for (const element of document.querySelectorAll("section"))
  if (getComputedStyle(element).contentVisibility === "auto") element.style.contentVisibility = "visible";

globalThis.controls = takeSnapshot()
  .filter(({ kind, label }) => kind === "control" && !label.startsWith("clickable"))
  .map(({ name, element }) => [name, element]);

import { findBrowser } from "../../src/client/local/browser.ts";

/** Global setup: installs the browser once, so that test files do not race to install it. */
export function setup() {
  findBrowser();
}

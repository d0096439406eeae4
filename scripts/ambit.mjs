#!/usr/bin/env node
// The installed command. The CLI is imported dynamically, so that the version check runs before it is parsed.
import "./check-node-version.mjs";

await import("../dist/cli.js");

// Pages built with third-party widgets. Their packages are installed in a temporary directory, not in the project.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import { build } from "esbuild";

const PACKAGES = {
  "@emotion/react": "11.14.0",
  "@emotion/styled": "11.14.1",
  "@mui/material": "9.6.0",
  "@mui/x-date-pickers": "9.19.0",
  "@radix-ui/react-dropdown-menu": "2.3.3",
  "@radix-ui/react-select": "2.5.3",
  "@shoelace-style/shoelace": "2.20.1",
  "@tiptap/core": "3.35.4",
  "@tiptap/pm": "3.35.4",
  "@tiptap/starter-kit": "3.35.4",
  "ag-grid-community": "36.3.0",
  dayjs: "1.11.23",
  quill: "2.0.3",
  react: "19.3.1",
  "react-dom": "19.3.1",
  "react-hook-form": "7.95.0",
  "react-select": "5.10.2",
};

function installPackages() {
  const cwd = join(tmpdir(), "ambit-widgets");
  const path = join(cwd, "package.json");
  const manifest = JSON.stringify({ private: true, dependencies: PACKAGES });
  const isInstalled = existsSync(join(cwd, "node_modules")) && readFileSync(path, "utf8").trim() === manifest;
  if (isInstalled) return cwd;
  mkdirSync(cwd, { recursive: true });
  writeFileSync(path, manifest);
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd, stdio: "inherit" });
  return cwd;
}

/**
 * Builds a site with one page per file in `pages` and returns its directory. Each page prints its state in `#state`.
 */
export async function buildWidgetSite() {
  const directory = installPackages();
  const outdir = join(directory, "site");
  const sources = join(import.meta.dirname, "pages");
  const files = readdirSync(sources);
  await build({
    entryPoints: files.map((file) => join(sources, file)),
    nodePaths: [join(directory, "node_modules")],
    outdir,
    bundle: true,
    minify: true,
    jsx: "automatic",
    tsconfigRaw: {},
    logLevel: "error",
  });
  for (const { name } of files.map((file) => parse(file))) {
    const style = existsSync(join(outdir, `${name}.css`)) ? `<link rel="stylesheet" href="${name}.css">` : "";
    const show = `function show(state) { document.getElementById("state").textContent = JSON.stringify(state); }`;
    const body = `<div id="root"></div><pre id="state"></pre><script>${show}</script><script src="${name}.js"></script>`;
    writeFileSync(
      join(outdir, `${name}.html`),
      `<!doctype html><meta charset="utf-8"><title>${name}</title>${style}${body}`,
    );
  }
  return outdir;
}

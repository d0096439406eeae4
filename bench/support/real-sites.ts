// Real documentation sites from Debian packages. They are only unpacked: installing nodejs-doc would remove Node.js.
import { execFileSync } from "node:child_process";
import { existsSync, globSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const REAL_SITES = {
  node: { packages: ["nodejs-doc"], root: "nodejs/api" },
  python: { packages: ["python3.11-doc", "libjs-jquery", "libjs-underscore"], root: "python3.11/html" },
  postgres: { packages: ["postgresql-doc-15"], root: "postgresql-doc-15/html" },
  git: { packages: ["git-doc"], root: "git-doc" },
};

/** Returns the site's directory, downloading it on first use. Requires a prior `apt-get update`. */
export function unpackSite({ packages, root }) {
  const cwd = join(tmpdir(), "ambit-sites", packages[0]);
  const directory = join(cwd, "usr/share/doc", root);
  if (existsSync(directory)) return directory;
  mkdirSync(cwd, { recursive: true });
  execFileSync("apt-get", ["download", ...packages], { cwd, stdio: "pipe" });
  for (const archive of globSync("*.deb", { cwd })) execFileSync("dpkg", ["-x", archive, "."], { cwd });
  return directory;
}

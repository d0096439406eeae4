// `npm run bench -- NAME [ARGUMENTS]` runs bench/NAME/main.ts.
import { existsSync, readdirSync } from "node:fs";

const getMainUrl = (name) => new URL(`./${name}/main.ts`, import.meta.url);
const names = readdirSync(import.meta.dirname).filter((name) => existsSync(getMainUrl(name)));
const [name = "entry-points"] = process.argv.splice(2, 1);

if (!names.includes(name)) {
  console.error(`Unknown benchmark "${name}": expected one of ${names.join(", ")}.`);
  process.exit(2);
}
process.on("disconnect", () => process.exit(1)).channel?.unref();
await import(getMainUrl(name));

import "../../../scripts/check-node-version.mjs";

export { type FixtureSite, fixtureSite } from "./fixture-site.ts";
export { type ChatRequest, call, type Reply, type ScriptedModel, type Step, scriptedModel } from "./scripted-model.ts";
export { type Page, type Site, type SiteRequest, startSite } from "./site.ts";
export { startAmbit, type TestAmbit, type TestOptions, type TestSession } from "./start-ambit.ts";

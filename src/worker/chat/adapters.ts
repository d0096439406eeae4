// Each export is served as a webhook at /hooks/NAME.
export { discord } from "./discord.ts";
export { slack } from "./slack.ts";
export { telegram } from "./telegram.ts";

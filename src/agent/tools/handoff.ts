import { terminalInputs } from "../../contract/tools/reading.ts";
import { createPostPauseOutput, requestHandoff } from "../core/handoff.ts";
import { defineTool } from "./tool.ts";

export const handoff = defineTool({
  name: "handoff",
  description: "Pause for a user: to sign in, give a code, pay, prove identity, solve a CAPTCHA or answer a question.",
  input: terminalInputs.handoff,
  permission: "model",
  execute: async ({ kind, message }, run) => createPostPauseOutput(run, await requestHandoff(run, kind, message)),
});

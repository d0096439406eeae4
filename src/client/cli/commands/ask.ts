import type { Command } from "commander";
import { isCheckout } from "../../local/paths.ts";
import { readText, UsageError } from "../../local/user-input.ts";
import { readVariables } from "../../local/variables.ts";
import { addRunFlags, buildRequest, omitUndefined, type RunFlags } from "../flags.ts";
import { addFollowFlags, executeRun, type FollowFlags } from "../follow-run.ts";
import { findRemoteService, getServiceForRequest } from "../service.ts";
import { resolveSites } from "../sites.ts";
import { addStateFlags, buildStateProfile, createTemporaryProfile, type StateFlags } from "../state-file.ts";
import { readObject } from "../user-files.ts";

interface AskFlags extends RunFlags, FollowFlags, StateFlags {
  schema?: string;
  instructions?: string;
  previous?: string;
}

const ASK_COMMAND = isCheckout ? "npm run ask --" : "ambit ask";
const EXAMPLE = `${ASK_COMMAND} "How long do refunds take?" --site https://shop.example.com`;

async function ask(words: string[], flags: AskFlags): Promise<void> {
  const questionText = words.join(" ");
  const sites = await resolveSites(flags.site ?? [], true);
  const request = {
    ...buildRequest(flags, sites),
    ...omitUndefined({
      question: (questionText === "-" ? readText(questionText) : questionText).trim() || undefined,
      instructions: flags.instructions,
      previousRun: flags.previous,
      outputSchema: flags.schema === undefined ? undefined : readObject(flags.schema),
    }),
  };
  const { question, origins, profile, preset } = request;
  if (!question && !preset) throw new UsageError(`Missing question. Example: ${EXAMPLE}`);
  if (!origins && !profile && !preset && !findRemoteService() && !readVariables().ALLOWED_ORIGINS)
    throw new UsageError(`Missing --site: expected a URL or a directory. Example: ${EXAMPLE}`);
  const login = buildStateProfile(flags, request);
  const service = await getServiceForRequest(request, { sites, verbose: flags.verbose });
  if (login && flags.state) request.profile = await createTemporaryProfile(service.ambit, flags.state, login);
  await executeRun(service, request, flags, sites);
}

export function defineCommand(command: Command): void {
  addRunFlags(command.argument("[question...]", 'a question or a task; "-" reads it from standard input'))
    .option("--schema <file>", "a JSON Schema for the answer's data")
    .option("--instructions <text>", "how to answer, such as a language")
    .option("--previous <run>", "the id of a run to follow up on");
  addFollowFlags(addStateFlags(command)).addHelpText("after", `\nExample:\n  ${EXAMPLE}`).action(ask);
}

import { z } from "zod";
import { hasUrlCredentials, URL_CREDENTIALS_MESSAGE } from "./http.ts";
import { MAX } from "./sizes.ts";

export const Permission = z.enum(["read", "act", "screenshot", "evaluate", "files"]);
export type Permission = z.infer<typeof Permission>;

/** The name of a saved profile, strategy, schedule or preset. */
export const Name = z.string().regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "use up to 64 letters, digits, dots, _ or -");

const UrlText = z
  .string()
  .trim()
  .max(MAX.urlChars)
  .refine((url) => !hasUrlCredentials(url), URL_CREDENTIALS_MESSAGE);
const WriteRuleText = z
  .string()
  .max(MAX.urlChars)
  .refine((rule) => !hasUrlCredentials(rule.replace(/^\s*\w+\s/, "")), URL_CREDENTIALS_MESSAGE);

export const UrlInput = UrlText.min(1);
export const JsonObject = z.record(z.string(), z.unknown());
export type JsonObject = z.infer<typeof JsonObject>;

export const OriginList = z.array(UrlText).max(MAX.origins);
export const Origins = z.union([OriginList, z.literal("all")], {
  error: `give a list of up to ${MAX.origins} origins, such as ["https://example.com"], or "all"`,
});

export const AllowWrites = z.union([z.array(WriteRuleText).max(100), z.literal("all")], {
  error: 'give a list such as ["POST https://api.example.com/graphql"], or "all"',
});

export const Limits = z.strictObject({
  steps: z.int().min(1).max(1000),
  modelCalls: z.int().min(0).max(1000),
  toolCalls: z.int().min(1).max(10_000),
  pages: z.int().min(1).max(10_000),
  textBytes: z.int().min(256).max(262_144).describe("The maximum size of the text in one tool result."),
  durationMs: z.int().min(1).describe("Time in the queue or paused does not count."),
  pauseMs: z.int().min(0).describe("How long one pause may last. 0 ends the run instead of waiting."),
  costMicros: z.int().min(0).describe("Model spend, in millionths of a US dollar."),
  idleMs: z.int().min(1).describe("Sessions only: closes the session after this long without a call."),
});
export type Limits = z.infer<typeof Limits>;

export const Secret = z
  .strictObject({
    value: z.string().min(1).max(4096).optional(),
    totp: z.string().min(1).max(4096).optional().describe("A base32 seed or an otpauth:// URL."),
    origins: OriginList.min(1),
  })
  .refine((secret) => (secret.value === undefined) !== (secret.totp === undefined), 'give either "value" or "totp"');
export type Secret = z.infer<typeof Secret>;

export const Secrets = z.record(Name, Secret).refine((all) => Object.keys(all).length <= 50, "give at most 50");
export type Secrets = z.infer<typeof Secrets>;

function isSupportedByIntl(locale?: string, timeZone?: string): boolean {
  try {
    new Intl.DateTimeFormat(locale, { timeZone });
    return true;
  } catch {
    return false;
  }
}

export const TimeZone = z
  .string()
  .trim()
  .refine((zone) => isSupportedByIntl(undefined, zone), "use a time zone such as Europe/Berlin");

export const BrowserOptions = z.strictObject({
  userAgent: z
    .string()
    .regex(/^[ -~]{1,512}$/, "use up to 512 printable ASCII characters")
    .optional(),
  viewport: z.strictObject({ width: z.int().min(200).max(3840), height: z.int().min(200).max(2160) }).optional(),
  locale: z
    .string()
    .trim()
    .refine((locale) => isSupportedByIntl(locale), "use a language tag such as en-US")
    .optional(),
  timezone: TimeZone.optional(),
});
export type BrowserOptions = z.infer<typeof BrowserOptions>;

export const Labels = z
  .record(z.string().regex(/^[\w./-]{1,64}$/), z.string().max(256))
  .refine((labels) => Object.keys(labels).length <= MAX.labels, `give at most ${MAX.labels}`);

export const SessionRequest = z
  .strictObject({
    instructions: z.string().trim().max(MAX.instructionsChars).describe("Added to the model's instructions."),
    origins: Origins.describe(
      "The sites that the run may open and cite. Default: those of its strategy, preset or profile, or ALLOWED_ORIGINS.",
    ),
    resourceOrigins: Origins.describe("Origins that pages may load resources from. They are never opened or cited."),
    startUrl: UrlInput.describe("Default: the root of the first origin."),
    permissions: z.array(Permission).max(10).describe("`read` is always included."),
    limits: Limits.partial(),
    model: z.string().trim().min(1).max(200).describe("`reader`, or another model of the service's provider."),
    outputSchema: JsonObject.describe("A JSON Schema for the run's `data`."),
    allowWrites: AllowWrites.describe(
      "Writes that need no approval, each as METHOD URL. A trailing * matches any suffix.",
    ),
    secrets: Secrets.describe("Protected values, by name. The model sees only the names."),
    profile: Name.describe("A saved login."),
    preset: Name.describe("Saved request fields, which this request can restrict but not extend."),
    previousRun: z.string().max(100).describe("The id of an earlier run whose question and answer this run continues."),
    browser: BrowserOptions,
    watch: z.enum(["view", "interact", "none"]).describe("What the run's `watchUrl` allows. Default: view."),
    callbackUrl: UrlInput.describe("Receives a signed POST when the run ends or pauses."),
    labels: Labels,
  })
  .partial()
  .meta({ id: "SessionRequest" });
export type SessionRequest = z.infer<typeof SessionRequest>;

export const RunRequest = SessionRequest.extend({
  question: z
    .string()
    .trim()
    .min(1, "write a question or a task")
    .max(MAX.questionChars)
    .optional()
    .describe("A question or a task. Give this or `strategy`."),
  strategy: Name.optional().describe("The name of a saved strategy to run instead of a question."),
  input: JsonObject.optional().describe("The strategy's input."),
  dryRun: z.boolean().optional().describe("Stops a strategy before its commit."),
}).meta({ id: "RunRequest" });
export type RunRequest = z.infer<typeof RunRequest>;

export const ResumeRequest = z
  .strictObject({
    approve: z.boolean(),
    except: z.array(z.int().min(0)).max(100).describe("With approve: true, the indexes in pending.requests to deny."),
    always: z.boolean().describe("Applies each request's decision to its method and path for the rest of the run."),
    message: z.string().trim().max(MAX.questionChars),
    secrets: Secrets,
    pendingId: z
      .string()
      .max(100)
      .describe("The pending.id that was shown. Required with `approve`, except at a run's first approval."),
  })
  .partial()
  .meta({ id: "ResumeRequest" });
export type ResumeRequest = z.infer<typeof ResumeRequest>;

/** A saved request as the API returns it: its secrets have names and origins, and no values. */
export const RedactedRequest = RunRequest.extend({
  secrets: z.record(Name, z.object({ origins: OriginList })).optional(),
});
export type RedactedRequest = z.infer<typeof RedactedRequest>;

const NON_PRESET_FIELDS = { preset: true, previousRun: true } as const;

/** Saved request fields. A request that uses them can restrict them but not extend them. */
export const Preset = RunRequest.omit(NON_PRESET_FIELDS).meta({ id: "Preset" });
export type Preset = z.infer<typeof Preset>;

export const SavedPreset = RedactedRequest.omit(NON_PRESET_FIELDS).extend({ name: Name }).meta({ id: "SavedPreset" });
export type SavedPreset = z.infer<typeof SavedPreset>;

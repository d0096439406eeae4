import { z } from "zod";
import { AmbitError, describeIssues, getErrorMessage } from "../contract/errors.ts";
import { normalizeOrigins } from "./origins.ts";

export const DEFAULT_OWNER = "default";
export const READER = "reader";

export const splitList = (text: string): string[] =>
  text
    .split(/[,\n]/)
    .map((item) => item.trim())
    .filter(Boolean);

const list = z.string().transform(splitList).default([]);
const text = z.string().optional();
const createIntegerSchema = (fallback: number, minimum: number) =>
  z
    .string()
    .regex(/^\d{1,15}$/, "write a whole number, in digits only")
    .transform(Number)
    .pipe(z.number().min(minimum))
    .default(fallback);
const httpUrl = z.url({ protocol: /^https?$/, error: "write an http(s) URL" }).optional();
const price = z
  .string()
  .regex(/^\d*\.?\d+\s*\/\s*\d*\.?\d+$/, "write INPUT/OUTPUT in US dollars per million tokens, such as 0.25/2")
  .transform((pair) => {
    const [input = 0, output = 0] = pair.split("/").map(Number);
    return { input, output };
  })
  .optional();

const apiKeys = list
  .transform((entries) =>
    entries.map((entry) => {
      const colon = entry.indexOf(":");
      if (colon < 0) return { owner: DEFAULT_OWNER, secret: entry };
      return { owner: entry.slice(0, colon).trim(), secret: entry.slice(colon + 1).trim() };
    }),
  )
  .refine((keys) => keys.every((key) => key.owner && key.secret), "write each key as owner:secret, or as a bare secret")
  .refine((keys) => new Set(keys.map((key) => key.secret)).size === keys.length, "give each secret only once");

const Variables = z.object({
  API_KEYS: apiKeys,
  ALLOWED_ORIGINS: list,
  MODEL: z.string().default(READER),
  MODEL_API_KEY: text,
  MODEL_BASE_URL: httpUrl,
  MODEL_PRICE: price,
  MODEL_TIMEOUT_MS: createIntegerSchema(120_000, 1),
  PLANNER_MODEL: text,
  PLANNER_MODEL_PRICE: price,
  BROWSER_PROVIDER: z.string().toLowerCase().default("cloudflare"),
  BROWSER_CDP_URL: list.pipe(z.array(z.url({ protocol: /^(ws|http)s?$/, error: "write ws:// or http:// URLs" }))),
  BROWSER_API_KEY: text,
  BROWSER_API_URL: httpUrl,
  MAX_BROWSERS: createIntegerSchema(3, 1),
  MAX_QUEUED: createIntegerSchema(1000, 0),
  MAX_BROWSER_MS: createIntegerSchema(3_600_000, 1),
  MAX_RUN_COST_MICROS: createIntegerSchema(5_000_000, 0),
  DAILY_COST_MICROS: createIntegerSchema(20_000_000, 0),
  RETENTION_DAYS: z.coerce.number({ error: "write a number of days" }).positive().max(36_500).default(30),
  VAULT_KEY: list.pipe(z.array(z.string().min(16, "use at least 16 random characters"))),
  WEBHOOK_SECRET: z
    .string()
    .regex(/^whsec_[A-Za-z0-9+/]+=*$/, "write whsec_ and then 24 to 64 random bytes in base64")
    .optional(),
  /** Set by the local launcher, never in a deployment. */
  AMBIT_LOCAL: z.stringbool().default(false),
});

export type Settings = z.infer<typeof Variables> & {
  /** Every non-blank text variable, trimmed, for providers and chat services that define their own names. */
  variables: Record<string, string | undefined>;
};

const settingsByEnv = new WeakMap<object, Settings>();

/** Parses and caches the Worker's variables. A blank one is unset, and an invalid one throws `invalid_setting`. */
export const getSettings = (env: object): Settings => settingsByEnv.getOrInsertComputed(env, parseSettings);

function parseSettings(env: object): Settings {
  const scalars = Object.entries(env).filter(([, value]) => typeof value !== "object" && typeof value !== "function");
  const trimmed = scalars.map(([name, value]) => [name, String(value).trim()]);
  const variables = Object.fromEntries(trimmed.filter(([, value]) => value));
  const result = Variables.safeParse(variables);
  if (!result.success) throw new AmbitError("invalid_setting", describeIssues(result.error));
  try {
    const ALLOWED_ORIGINS = normalizeOrigins(result.data.ALLOWED_ORIGINS, "ALLOWED_ORIGINS");
    return { ...result.data, ALLOWED_ORIGINS, variables };
  } catch (error) {
    throw new AmbitError("invalid_setting", getErrorMessage(error));
  }
}

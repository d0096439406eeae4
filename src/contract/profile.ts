import { z } from "zod";
import { AllowWrites, BrowserOptions, Name, OriginList, Origins, SessionRequest, UrlInput } from "./request.ts";
import { Run } from "./run.ts";
import { MAX } from "./sizes.ts";

// Other tools also write storage states, so unknown fields are accepted, reported in `notKept`, and dropped.

export const Cookie = z.object({
  name: z.string(),
  value: z.string(),
  domain: z.string().trim().min(1).describe("A leading dot includes subdomains."),
  path: z.string().default("/"),
  expires: z.number().default(-1).describe("Unix seconds, or -1 for a session cookie."),
  httpOnly: z.boolean().default(false),
  secure: z.boolean().default(false),
  sameSite: z.enum(["Strict", "Lax", "None"]).default("Lax"),
  partitionKey: z.string().optional().describe("The top-level site of a partitioned cookie."),
  _crHasCrossSiteAncestor: z.boolean().optional(),
});
export type Cookie = z.infer<typeof Cookie>;

const Items = z.array(z.object({ name: z.string(), value: z.string() }));
const KeyPath = { keyPath: z.string().optional(), keyPathArray: z.array(z.string()).optional() };
const anything = z.unknown().optional();

export const Database = z.object({
  name: z.string(),
  version: z.int().min(1),
  stores: z.array(
    z.object({
      name: z.string(),
      autoIncrement: z.boolean(),
      ...KeyPath,
      indexes: z.array(z.object({ name: z.string(), ...KeyPath, multiEntry: z.boolean(), unique: z.boolean() })),
      records: z.array(z.object({ key: anything, keyEncoded: anything, value: anything, valueEncoded: anything })),
    }),
  ),
});
export type Database = z.infer<typeof Database>;

export const OriginStorage = z.looseObject({
  origin: z.string(),
  localStorage: Items.default([]),
  sessionStorage: Items.optional().describe("Ambit's addition to the format. Playwright ignores it."),
  indexedDB: z.array(Database).optional(),
});
export type OriginStorage = z.infer<typeof OriginStorage>;

export const StorageState = z
  .looseObject({
    cookies: z.array(Cookie).default([]),
    origins: z.array(OriginStorage).default([]),
    userAgent: BrowserOptions.shape.userAgent.describe("Ambit's addition to the format. Playwright ignores it."),
  })
  .meta({ id: "StorageState", description: "Playwright's storageState." });
export type StorageState = z.infer<typeof StorageState>;

export const SignedIn = z
  .strictObject({ url: UrlInput, text: z.string().trim().min(1).max(MAX.quoteChars) })
  .describe("A page, and text that it shows only to a signed-in user.");
export type SignedIn = z.infer<typeof SignedIn>;

export const ProfileRequest = z
  .strictObject({
    origins: OriginList.min(1),
    resourceOrigins: Origins.optional(),
    allowWrites: AllowWrites.optional().describe(
      "Writes that the site's pages send automatically, such as a token refresh.",
    ),
    storageState: StorageState.optional().describe("Replaces the saved login. Without it, the saved login stays."),
    loginUrl: UrlInput.optional(),
    loginOrigins: OriginList.optional().describe("Single sign-on origins, allowed only during a capture."),
    signedIn: SignedIn.optional(),
    force: z.boolean().optional().describe("Applies the change even if it discards a working login."),
  })
  .meta({ id: "ProfileRequest" });
export type ProfileRequest = z.input<typeof ProfileRequest>;

export const ProfileSettings = z.object({
  origins: z.array(z.string()),
  resourceOrigins: z.array(z.string()),
  allowWrites: z.array(z.string()),
  loginUrl: z.string().optional(),
  loginOrigins: z.array(z.string()),
  signedIn: SignedIn.optional(),
});
export type ProfileSettings = z.infer<typeof ProfileSettings>;

export const Profile = z
  .object({
    name: Name,
    ...ProfileSettings.shape,
    status: z
      .enum(["empty", "unchecked", "signed_in", "needs_reauth"])
      .describe("The result of the latest signedIn check, or unchecked if no check applies to the saved login."),
    savedAt: z.string().optional(),
    checkedAt: z.string().optional(),
    userAgent: z.string().optional(),
    kept: z
      .object({ cookies: z.int(), localStorage: z.int(), sessionStorage: z.int(), indexedDB: z.int() })
      .describe("How many cookies, items and databases are saved."),
    notKept: z.array(z.string()).describe("The entries that the latest save omitted, with the reasons."),
    refused: Run.shape.refused.describe(
      "Origins that were refused during the latest capture. Signing in may need them in loginOrigins.",
    ),
    captureRun: z.string().optional().describe("The id of the open capture's run."),
  })
  .meta({ id: "Profile" });
export type Profile = z.infer<typeof Profile>;

export const ProbeRequest = z
  .strictObject({ callbackUrl: SessionRequest.shape.callbackUrl, labels: SessionRequest.shape.labels })
  .meta({ id: "ProbeRequest" });
export type ProbeRequest = z.infer<typeof ProbeRequest>;

export const Probe = z
  .object({
    signedIn: z.boolean(),
    run: Run.describe("Its reason distinguishes an expired login (needs_reauth) from an unreachable site."),
  })
  .meta({ id: "Probe" });
export type Probe = z.infer<typeof Probe>;

export const CaptureRequest = ProbeRequest.extend({
  browser: BrowserOptions.optional(),
  expiresInMs: z.int().min(1000).optional().describe("How long the capture stays open. Default: ten minutes."),
}).meta({ id: "CaptureRequest" });
export type CaptureRequest = z.infer<typeof CaptureRequest>;

/** `capture/finish` and `capture/cancel` reply with the Profile. */
export const Capture = z
  .object({
    runId: z.string(),
    url: z.string().describe("An interact link, to open or to embed in a frame."),
    expiresAt: z.string(),
  })
  .meta({ id: "Capture" });
export type Capture = z.infer<typeof Capture>;

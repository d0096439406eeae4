// This module does not import zod, so that the web UI can use it.

export const DAY_MS = 86_400_000;

/** Fixed limits on input from callers, pages and models. `docs/limits.md` lists them. */
export const MAX = {
  bodyBytes: 1024 * 1024,
  jsonDepth: 32,
  questionChars: 8000,
  instructionsChars: 8000,
  answerChars: 16_000,
  quoteChars: 2000,
  sources: 20,
  origins: 200,
  urlChars: 8192,
  labels: 20,
  schemaChars: 32_000,
  waitSeconds: 900,
  documentBytes: 16 * 1024 * 1024,
} as const;

export const WATCH = {
  /** The maximum lifetime of a link, and the lifetime of the link that is created with a run. */
  linkMs: 86_400_000,
  defaultLinkMs: 3_600_000,
  links: 100,
  viewers: 50,
  textChars: 10_000,
  messageChars: 65_536,
  messagesPerSecond: 200,
  messageBurst: 1000,
} as const;

/** The bits of an input's `modifiers`, as CDP defines them. */
export const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };

/** WebSocket close codes. A viewer should reconnect unless the run has ended or the link is invalid. */
export const CLOSE = { runEnded: 1000, goingAway: 1001, tooFast: 1008, tooLarge: 1009, linkDead: 4404 } as const;

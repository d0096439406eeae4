import { Buffer, isUtf8 } from "node:buffer";
import { escapeFieldText } from "../../contract/request-preview.ts";
import { REDACTED } from "../redaction.ts";

const MAX_BINARY_BYTES = 16_384;
const CONTROL_RUN = /[^\P{Cc}\t\r\n]+/gu;
// Four or more printable UTF-8 characters, in a string that was decoded as Latin-1.
const TEXT_RUN = /((?:[\t\n\r -~]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}){4,})/;
const BROWSER_HEADER =
  /^(?:accept.*|content-(?:type|length)|origin|referer|user-agent|sec-.*|upgrade-insecure-requests|cache-control|pragma|x-requested-with)$/i;
const CREDENTIAL_HEADER = /auth|cookie|csrf|xsrf|key|nonce|secret|session|token/i;

const PASSWORD_VALUE = /(^|[&\n])([\w.%[\]-]{0,60}(?:password|passwd|pwd)[\w.%[\]-]{0,30}=)[^&\n]+/gi;
const JSON_PASSWORD_VALUE = /("\w{0,60}(?:password|passwd|pwd)\w{0,30}"\s*:\s*")[^"\\]*(?:\\.[^"\\]*)*/gi;

const toHex = (bytes: Buffer): string => (bytes.length > 0 ? `[hex ${bytes.toString("hex")}]` : "");

export interface BodyText {
  text: string;
  /** False if `text` names files or binary data instead of showing them. */
  isComplete: boolean;
}

function decodeBytes(body: Buffer): BodyText {
  if (isUtf8(body))
    return { text: body.toString().replace(CONTROL_RUN, (run) => toHex(Buffer.from(run))), isComplete: true };
  if (body.length > MAX_BINARY_BYTES) return { text: `[${body.length} bytes of binary data]`, isComplete: false };
  const runs = body.toString("latin1").split(TEXT_RUN);
  const parts = runs.map((run, index) => {
    const bytes = Buffer.from(run, "latin1");
    return index % 2 === 1 ? bytes.toString() : toHex(bytes);
  });
  return { text: parts.join(""), isComplete: true };
}

/** Converts a request body to text. A multipart body gets one field per line. */
export async function decodeRequestBody(contentType: string, body: Buffer): Promise<BodyText> {
  if (!/^multipart\//i.test(contentType)) return decodeBytes(body);
  const response = new Response(body, { headers: { "content-type": contentType } });
  // A malformed multipart body is shown as it is.
  const form = await response.formData().catch(() => undefined);
  if (!form) return decodeBytes(body);
  const fields = [...form];
  const lines = fields.map(([name, value]) =>
    escapeFieldText(`${name}=${typeof value === "string" ? value : `[file ${value.name}, ${value.size} bytes]`}`),
  );
  const isComplete = fields.every(([, value]) => typeof value === "string" || value.size === 0);
  return { text: lines.join("\n"), isComplete };
}

/** The headers that the page's script added, other than credentials. They can carry data or override the method. */
export function getCustomHeaders(headers: Record<string, string>): Record<string, string> | undefined {
  const custom = Object.entries(headers).filter(([key]) => !BROWSER_HEADER.test(key) && !CREDENTIAL_HEADER.test(key));
  return custom.length > 0 ? Object.fromEntries(custom) : undefined;
}

/** A password that the page filled in itself is not among the run's protected values. */
export const maskPasswordFields = (body: string): string =>
  body.replace(PASSWORD_VALUE, `$1$2${REDACTED}`).replace(JSON_PASSWORD_VALUE, `$1${REDACTED}`);

import { ToolError } from "../../../contract/errors.ts";
import type { StoredFile } from "../../../contract/run.ts";
import type { FileContent } from "../../../documents/redact-file.ts";
import type { RunContext } from "../../core/run-context.ts";

const MAX_RUN_FILES = 1000;
const MAX_RUN_BYTES = 500_000_000;
const USAGE_KEY = "kept";

/** Redacts a file and stores it with the run. Throws if the run's file quota is exceeded. */
export async function storeFile(run: RunContext, content: FileContent): Promise<StoredFile> {
  const file = await run.secrets.redactFile(content);
  const [files, bytes] = run.state.get<[number, number]>(USAGE_KEY) ?? [0, 0];
  if (files >= MAX_RUN_FILES || bytes + file.bytes.length > MAX_RUN_BYTES) {
    const message = `A run stores at most ${MAX_RUN_FILES} files and ${MAX_RUN_BYTES} bytes. Start another for more.`;
    throw new ToolError("limit_exceeded", message);
  }
  run.state.put(USAGE_KEY, [files + 1, bytes + file.bytes.length]);
  return run.files.save(file);
}

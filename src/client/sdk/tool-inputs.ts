import { fileInputs } from "../../contract/tools/files.ts";
import { pageInputs } from "../../contract/tools/page.ts";
import { modelInputs, readingInputs } from "../../contract/tools/reading.ts";

/** The input schema of every session tool. The SDK imports only the types, so it needs no zod at run time. */
export const sessionInputs = { ...readingInputs, ...pageInputs, ...fileInputs, ...modelInputs };

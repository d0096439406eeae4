import type { JsonObject, RunRequest } from "../../contract/request.ts";
import type { Run } from "../../contract/run.ts";

/** A zod schema, or any Standard Schema that can be converted to JSON Schema. */
export interface DataSchema<Data> {
  readonly "~standard": {
    readonly types?: { readonly output: Data };
    readonly jsonSchema: { input(options: { target: "draft-2020-12" }): JsonObject };
    validate(value: unknown): Validation<Data> | Promise<Validation<Data>>;
  };
}

type Validation<Data> = { value: Data; issues?: undefined } | { issues: readonly { message: string }[] };

type OutputSchema<Data> = DataSchema<Data> | JsonObject;
export type TypedRequest<Data> = Omit<RunRequest, "outputSchema"> & { outputSchema?: OutputSchema<Data> };
export type TypedRun<Data> = Omit<Run, "data"> & { data?: Data };

/** The data matches the JSON Schema that the service enforced, but fails a refinement of the caller's schema. */
export class DataError extends Error {
  override readonly name = "DataError";
  readonly run: Run;

  constructor(message: string, run: Run) {
    super(message);
    this.run = run;
  }
}

const isDataSchema = <Data>(schema?: OutputSchema<Data>): schema is DataSchema<Data> =>
  schema !== undefined && "~standard" in schema;

export function toWireRequest<Data>({ outputSchema, ...request }: TypedRequest<Data>): RunRequest {
  if (!isDataSchema(outputSchema)) return { ...request, outputSchema };
  return { ...request, outputSchema: outputSchema["~standard"].jsonSchema.input({ target: "draft-2020-12" }) };
}

/** Passes the run's data through the schema, so that its defaults, refinements and transforms apply. */
export async function parseRunData<Data>(run: Run, schema?: OutputSchema<Data>): Promise<TypedRun<Data>> {
  if (run.data === undefined || !isDataSchema(schema)) return run as TypedRun<Data>;
  const result = await schema["~standard"].validate(run.data);
  if (result.issues) throw new DataError(`data: ${result.issues.map(({ message }) => message).join(". ")}`, run);
  return { ...run, data: result.value };
}

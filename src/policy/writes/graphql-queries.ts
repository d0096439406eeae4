import { GraphQLError, Kind, OperationTypeNode, parse } from "graphql";
import { z } from "zod";
import { parseJson } from "../../util/strings.ts";

const MAX_TOKENS = 50_000;

const Operation = z.strictObject({
  query: z.string(),
  operationName: z.unknown().optional(),
  variables: z.unknown().optional(),
  extensions: z.unknown().optional(),
});

function isReadOnlyDocument(source: string): boolean {
  try {
    return parse(source, { noLocation: true, maxTokens: MAX_TOKENS }).definitions.every(
      (definition) =>
        definition.kind === Kind.FRAGMENT_DEFINITION ||
        (definition.kind === Kind.OPERATION_DEFINITION && definition.operation !== OperationTypeNode.MUTATION),
    );
  } catch (error) {
    // A deeply nested document overflows the parser's stack.
    if (error instanceof GraphQLError || error instanceof RangeError) return false;
    throw error;
  }
}

/** Whether `payload` is a GraphQL operation, or a batch, with no mutation. A persisted query without text is not. */
export function isGraphqlQuery(payload: unknown): boolean {
  const operations = z.array(Operation).min(1).safeParse([payload].flat()).data;
  return operations?.every(({ query }) => isReadOnlyDocument(query)) ?? false;
}

/** Whether a POST request only runs GraphQL queries. */
export function isGraphqlQueryRequest(url: string, contentType: string, body: string): boolean {
  // Servers prefer the URL's operation to the body's.
  if (/[?&](?:query|id|doc_?id|document_?id|extensions)=/i.test(url)) return false;
  if (/^application\/graphql\s*(?:;|$)/i.test(contentType)) return isReadOnlyDocument(body);
  const payload = parseJson(body);
  // `JSON.parse` keeps the last of two `query` keys, and a server may keep the first.
  const countQueryKeys = (json = ""): number => json.match(/"query"\s*:/g)?.length ?? 0;
  return isGraphqlQuery(payload) && countQueryKeys(body) === countQueryKeys(JSON.stringify(payload));
}

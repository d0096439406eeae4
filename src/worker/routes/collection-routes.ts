import { z } from "zod";
import { rotateVaultKey } from "../../durable/gate/gate-object.ts";
import { type SavedItemKind, SavedItemStore } from "../../storage/saved-item-store.ts";
import type { Caller } from "../auth/caller.ts";
import { ApiRouter, describeJsonBody, describeJsonResponse, NameParams } from "../http/routing.ts";

/** A collection of named resources that belong to an owner. */
interface Collection<Body, Written, Loaded> {
  kind: SavedItemKind;
  /** The path segment, and the key in the list response. */
  plural: string;
  bodySchema: z.ZodType<Body>;
  /** Default: `bodySchema` with `name` added. */
  responseSchema?: z.ZodType;
  /** Returns the value to store, or throws an AmbitError to reject the body. */
  admit(caller: Caller, body: Body): Written | Promise<Written>;
  /** Removes the stored fields that must not be returned. */
  toResponse?(stored: Loaded): object;
  /** Default: D1. */
  getStore?(
    caller: Caller,
  ): Pick<SavedItemStore<Written>, "put" | "delete"> & Pick<SavedItemStore<Loaded>, "get" | "list">;
}

const KEY_ROTATION_TIMEOUT_MS = 10_000;

/** Creates PUT, GET and DELETE on /v1/PLURAL/:name, and GET on /v1/PLURAL. */
export function createCollectionRoutes<Body, Written extends object, Loaded extends object = Written>({
  kind,
  plural,
  bodySchema,
  responseSchema = z.intersection(NameParams, bodySchema),
  admit,
  toResponse = (stored) => stored,
  getStore = ({ env, owner }) => new SavedItemStore<Written & Loaded>(env, owner, kind),
}: Collection<Body, Written, Loaded>): ApiRouter {
  const path = `/v1/${plural}/{name}` as const;
  const itemResponses = { 200: describeJsonResponse(responseSchema as z.ZodType<object>, `The ${kind}.`) };
  const readItem = async (caller: Caller, name: string): Promise<object> => {
    await rotateVaultKey(caller.env, KEY_ROTATION_TIMEOUT_MS);
    return { name, ...toResponse(await getStore(caller).get(name)) };
  };
  return new ApiRouter(plural.replace(/^./, (first) => first.toUpperCase()))
    .addOperation("put", path, {
      summary: `Save a ${kind}, replacing any of that name`,
      request: { params: NameParams, body: describeJsonBody(bodySchema as z.ZodType) },
      responses: itemResponses,
      async handle(c) {
        const [{ caller }, { name }] = [c.var, c.req.valid("param")];
        await getStore(caller).put(name, await admit(caller, c.req.valid("json") as Body));
        return c.json(await readItem(caller, name), 200);
      },
    })
    .addOperation("get", path, {
      summary: `Get a ${kind}`,
      request: { params: NameParams },
      responses: itemResponses,
      handle: async (c) => c.json(await readItem(c.var.caller, c.req.valid("param").name), 200),
    })
    .addOperation("get", `/v1/${plural}`, {
      summary: `List ${plural}, by name`,
      responses: { 200: describeJsonResponse(z.object({ [plural]: z.array(responseSchema) }), `All ${plural}.`) },
      async handle(c) {
        await rotateVaultKey(c.var.caller.env, KEY_ROTATION_TIMEOUT_MS);
        const all = await getStore(c.var.caller).list();
        return c.json({ [plural]: all.map((each) => ({ name: each.name, ...toResponse(each) })) }, 200);
      },
    })
    .addOperation("delete", path, {
      summary: `Delete a ${kind}`,
      request: { params: NameParams },
      responses: { 204: { description: `The ${kind} was deleted.` } },
      async handle(c) {
        await getStore(c.var.caller).delete(c.req.valid("param").name);
        return c.body(null, 204);
      },
    });
}

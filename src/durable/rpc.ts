import { AmbitError, type Failure } from "../contract/errors.ts";
import type { Outcome, Run } from "../contract/run.ts";

/** A Durable Object's methods as its RPC stub exposes them. */
export type RpcStub<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** RPC does not preserve an error's class, so an AmbitError is returned as data. */
export type RpcResult<Value> = { value: Value } | { error: Failure };

/** Runs `operation` in a Durable Object, and converts an AmbitError to data. */
export async function toRpcResult<Value>(operation: () => Value | Promise<Value>): Promise<RpcResult<Value>> {
  try {
    return { value: await operation() };
  } catch (error) {
    if (error instanceof AmbitError) return { error: { code: error.code, message: error.message } };
    throw error;
  }
}

/** Returns the value of an RPC result, or throws its error as an AmbitError. */
export async function unwrapRpcResult<Value>(pending: Promise<RpcResult<Value>>): Promise<Value> {
  const result = await pending;
  if ("error" in result) throw new AmbitError(result.error.code, result.error.message);
  return result.value;
}

export const getStub = <Api>(namespace: DurableObjectNamespace, name: string): RpcStub<Api> =>
  namespace.getByName(name) as unknown as RpcStub<Api>;

/** The methods of RunObject that other objects call. They cannot import its module, which imports theirs. */
export interface RunPeerApi {
  notify(): void;
  getRun(owner: string): Promise<RpcResult<Run>>;
  end(owner: string, outcome: Outcome): Promise<RpcResult<Run>>;
}

/** An object that re-encrypts its storage when it loads. A change of VAULT_KEY unloads every object. */
export interface EncryptedObject {
  /** Does nothing: the call itself loads the object. */
  load(): void;
}

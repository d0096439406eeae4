import type { Protocol } from "devtools-protocol";
import { ToolError } from "../contract/errors.ts";
import type { Cdp } from "./cdp.ts";
import type { PageApi, PageMethod, PageValue } from "./page/api.ts";

export const ISOLATED_WORLD_NAME = "ambit";
const CALL_TIMEOUT_MS = 15_000;

export type PageArgs<Method extends PageMethod> = Parameters<PageApi[Method]>;

/** The page script instance of one document. Each new document in a frame gets a new Frame. */
export class Frame {
  readonly id: string;
  readonly sessionId: string;
  readonly contextId: number;
  readonly #uniqueId: string;
  readonly #cdp: Cdp;

  constructor(cdp: Cdp, sessionId: string, context: Protocol.Runtime.ExecutionContextDescription) {
    this.#cdp = cdp;
    this.sessionId = sessionId;
    this.id = context.auxData.frameId;
    this.contextId = context.id;
    this.#uniqueId = context.uniqueId;
  }

  async call<Method extends PageMethod>(method: Method, ...args: PageArgs<Method>): Promise<PageValue<Method>> {
    return (await this.invoke("call", [method, args])).value;
  }

  /** Calls an entry point of the page script. Arguments are passed as values, never as source code. */
  async invoke(
    entry: "call" | "callSettled" | "frameElement",
    args: unknown[],
    timeoutMs = CALL_TIMEOUT_MS,
  ): Promise<Protocol.Runtime.RemoteObject> {
    const params = {
      functionDeclaration: `(args) => ambit.${entry}(...args)`,
      arguments: [{ value: args }],
      // A new renderer process reuses numeric context ids, so the call could reach another document.
      uniqueContextId: this.#uniqueId,
      awaitPromise: true,
      returnByValue: entry !== "frameElement",
    };
    const reply = this.#cdp.send("Runtime.callFunctionOn", params, this.sessionId, timeoutMs);
    const { result, exceptionDetails } = await reply;
    if (!exceptionDetails) return result;
    const [cause] = (exceptionDetails.exception?.description ?? exceptionDetails.text).split("\n");
    throw new ToolError("tool_failed", `The page could not be read: ${cause}`);
  }

  /** Returns the frame id of the iframe element that the page script identifies by `handle`. */
  async getChildFrameId(handle: number): Promise<string | undefined> {
    const { objectId } = await this.invoke("frameElement", [handle]);
    if (!objectId) return undefined;
    const described = this.#cdp.send("DOM.describeNode", { objectId }, this.sessionId);
    this.#cdp.post("Runtime.releaseObject", { objectId }, this.sessionId);
    return (await described).node.frameId;
  }
}

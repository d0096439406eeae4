import { Buffer } from "node:buffer";
import { SOCKET_METHOD } from "../../policy/writes/write-rules.ts";
import type { Browser } from "../browser.ts";
import { CdpError, ignoreToolError } from "../cdp.ts";
import { isDocumentTarget } from "../fence/target-manager.ts";
import SOCKET_GATE from "../generated/socket-gate.txt";
import { createMainCall } from "../main-world.ts";
import { isPeriodicStack, type PendingWrite, type Write, type WriteDecision, type WriteResult } from "./write.ts";

export interface InterceptedMessage extends Write {
  isFromInput: boolean;
}

const RELEASE_FUNCTION = "__ambitReleaseSocketMessage";

/** Applies a decision to each message that `page/socket-gate.ts` reports. Call `preparePagesForChecking` first. */
export function interceptSocketWrites(browser: Browser, decide: (message: InterceptedMessage) => WriteDecision): void {
  const { cdp, fence } = browser;
  const key = crypto.randomUUID();
  const source = createMainCall(SOCKET_GATE, [key, RELEASE_FUNCTION]);
  fence.targets.addInitializer((target) => [
    isDocumentTarget(target)
      ? cdp.send("Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true }, target.sessionId)
      : cdp.send("Runtime.evaluate", { expression: source }, target.sessionId),
  ]);

  cdp.on("Runtime.consoleAPICalled", ({ args, executionContextId, stackTrace }, sessionId) => {
    const [reportedKey, id, url, data, isBinary, isFromInput] = args.map(({ value }) => value);
    if (reportedKey !== key) return;
    const message: InterceptedMessage = {
      method: SOCKET_METHOD,
      url,
      headers: {},
      body: data === undefined ? undefined : Buffer.from(data, isBinary ? "base64" : "utf8"),
      isPeriodic: isPeriodicStack(stackTrace),
      isFromInput,
    };
    const release = async (shouldSend: boolean): Promise<boolean> => {
      const functionDeclaration = `(key, id, shouldSend) => ${RELEASE_FUNCTION}(key, id, shouldSend)`;
      const values = [key, id, shouldSend].map((value) => ({ value }));
      const params = { functionDeclaration, executionContextId, arguments: values };
      return (await cdp.send("Runtime.callFunctionOn", params, sessionId)).result.value === true;
    };
    const send: PendingWrite["send"] = async (onRelease) => {
      const onResult = onRelease(message);
      const toResult = (isSent: boolean): WriteResult => ({ state: isSent ? "answered" : "voided" });
      // A CdpError means that the document is gone, and the message with it.
      const result = await release(true).then(toResult, (error): WriteResult => {
        return error instanceof CdpError ? toResult(false) : { state: "lost" };
      });
      onResult(result);
      return result;
    };
    const decision = decide(message);
    if (decision.kind === "release") void send(decision.onRelease);
    else if (decision.kind !== "hold") release(decision.kind === "read").catch(ignoreToolError);
    else {
      const drop = (): void => void release(false).catch(ignoreToolError);
      decision.onPending({ ...message, secured: Promise.resolve(), send, drop });
    }
  });
}

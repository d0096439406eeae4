import type { Browser } from "../../browser/browser.ts";
import type { Tab } from "../../browser/tab.ts";
import type { InterceptedRequest } from "../../browser/writes/http-write-interceptor.ts";
import type { InterceptedMessage } from "../../browser/writes/socket-write-interceptor.ts";
import { isConsequentialLabel } from "../../policy/writes/control-words.ts";
import { type ActivatedControl, isOperationUrl, isWritingGet } from "../../policy/writes/get-requests.ts";
import { isGraphqlQueryRequest } from "../../policy/writes/graphql-queries.ts";
import { isSocketControlMessage } from "../../policy/writes/socket-messages.ts";
import { isWriteMethod } from "../../policy/writes/write-rules.ts";
import { getWriteSignature } from "./pending-writes.ts";

/** A tool call that can write, while it runs. */
export interface ActiveAction {
  tool: string;
  isByModel: boolean;
  /** Filled in by the tool as it proceeds. */
  progress?: { summary?: { text: string }; control?: ActivatedControl };
  /** The tab that it acts on, and that tab's document count at the time. */
  page?: { tab: Tab; documentCount: number };
  /** After one of its writes was sent, further GET requests refresh the page. */
  hasReleasedWrite?: boolean;
}

interface RequestCause {
  /** The running action, or else the latest. */
  action?: ActiveAction;
  isActionRunning: boolean;
  /** A model is operating the browser. */
  isByModel: boolean;
}

export const isOnActionPage = ({ page }: ActiveAction): boolean => page?.tab.documentCount === page?.documentCount;

const MAX_GRAPHQL_BYTES = 1024 * 1024;
const MAX_KNOWN_SIGNATURES = 1000;

/** Decides which requests and WebSocket messages are writes, from their content and from what caused them. */
export class WriteClassifier {
  readonly #canRunScripts: boolean;
  /** The document count of each tab when it was last acted on. */
  readonly #actedDocuments = new WeakMap<Tab, number>();
  /** Messages that pages sent before any action. */
  readonly #pageOwnSignatures = new Set<string>();

  /** GET navigations that were writes. Going back or reloading would repeat them. */
  readonly #writingUrls = new Set<string>();

  constructor(canRunScripts: boolean) {
    this.#canRunScripts = canRunScripts;
  }

  markActedOn(tab: Tab): void {
    this.#actedDocuments.set(tab, tab.documentCount);
  }

  /** Whether an open document has been acted on. Until then, whatever the pages send is their own doing. */
  hasActedDocument({ allTabs }: Browser): boolean {
    return allTabs.some((tab) => this.#actedDocuments.get(tab) === tab.documentCount);
  }

  isWriteRequest(request: InterceptedRequest, cause: RequestCause): boolean {
    const { method, url } = request;
    if (isWriteMethod(method)) return !this.#isGraphqlQuery(request);
    const isWrite = method === "GET" && cause.isByModel && this.#isWritingGet(request, cause);
    if (isWrite && request.type === "document") this.#writingUrls.add(url);
    return isWrite;
  }

  #isWritingGet(request: InterceptedRequest, { action, isActionRunning }: RequestCause): boolean {
    const { url, type } = request;
    if (request.isRedirect || request.isPeriodic || type === "beacon" || type === "other") return false;
    if (type === "document" && (this.#writingUrls.has(url) || isOperationUrl(url))) return true;
    if (!action?.isByModel || !isOnActionPage(action)) return false;
    if (isOperationUrl(url)) return true;
    const control = action.progress?.control;
    if (!control || action.hasReleasedWrite) return false;
    // After the action, only a script's request can be its delayed effect.
    const isInScope = isActionRunning || (type === "script" && isConsequentialLabel(control.name));
    return isInScope && isWritingGet({ url, type }, control);
  }

  isWriteMessage(message: InterceptedMessage, action: ActiveAction | undefined, browser: Browser): boolean {
    const { body, isFromInput, isPeriodic } = message;
    if (!this.hasActedDocument(browser)) {
      // Both forms: a timer's repeats may differ in their counters, and a reconnection repeats the handshake exactly.
      for (const isPeriodic of this.#pageOwnSignatures.size < MAX_KNOWN_SIGNATURES ? [true, false] : [])
        this.#pageOwnSignatures.add(getWriteSignature({ ...message, isPeriodic }));
      return false;
    }
    if (!isFromInput && this.#pageOwnSignatures.has(getWriteSignature(message))) return false;
    const control = isPeriodic ? undefined : action?.progress?.control;
    return !body || !isSocketControlMessage({ text: body.toString(), isFromInput }, control);
  }

  #isGraphqlQuery({ method, url, type, headers, body }: InterceptedRequest): boolean {
    if (method !== "POST" || type !== "script" || !body || body.length > MAX_GRAPHQL_BYTES) return false;
    // A model's script could attach a query to a request for any other endpoint.
    if (this.#canRunScripts && !/(?:graphql|gql)\/?$/i.test(new URL(url).pathname)) return false;
    return isGraphqlQueryRequest(url, headers["content-type"] ?? "", body.toString());
  }
}

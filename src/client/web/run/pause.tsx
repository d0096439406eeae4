import type { VNode } from "preact";
import { formatRequestContent, getPendingRequests } from "../../../contract/request-preview.ts";
import type { Pending } from "../../../contract/run.ts";
import type { WatchState } from "../../../contract/watch.ts";
import type { LiveRun } from "../live/use-live.ts";
import { Button, Checkbox, Code, readSubmittedForm } from "../ui/components.tsx";
import { formatTime } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";

const PREVIEW_CHARS = 1500;
const ALWAYS_HINT = "Applies the same decision to this method and path for the rest of the run";
const TITLES: Record<Pending["kind"], string> = {
  write: "Approve this request?",
  login: "Sign-in required",
  otp: "One-time code required",
  payment: "Payment details required",
  identity: "Identity verification required",
  captcha: "CAPTCHA required",
  question: "The agent has a question",
};

/** Ignores the second click of a double click, which could land on the next write's Approve button. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.preventDefault();
}

type PauseCardProps = { pending: Pending; state: WatchState; live: LiveRun };

/** Shows what a paused run is waiting for. With an interact link, it also has the controls to resume. */
export function PauseCard({ pending, state, live: { send, linkPath } }: PauseCardProps): VNode {
  const { id, kind, message, expiresAt } = pending;
  const isWrite = kind === "write";
  const requests = isWrite ? getPendingRequests(pending) : [];
  const canExclude = requests.length > 1 && state.mode === "interact";
  const isCapture = state.run.kind === "capture";
  const canTakeControl = !isWrite && state.driver !== "you";
  const pauseTitle = requests.length > 1 ? `Approve these ${requests.length} requests?` : TITLES[kind];
  const title = isCapture ? "Sign in below" : pauseTitle;
  const submitLabel = isWrite ? "Approve" : isCapture ? "Finish sign-in" : "Hand back";
  const onSubmit = (event: Event): void => {
    const getField = readSubmittedForm(event);
    const decision = isWrite && { approve: getField("decision") === "approve", always: getField("always") === "on" };
    const isExcluded = (index: number): boolean => getField(`request-${index}`) !== "on";
    const except = canExclude ? [...requests.keys()].filter(isExcluded) : undefined;
    send({ type: "resume", pendingId: id, message: getField("message"), except, ...decision });
  };
  // Enter in the note field would activate the first submit button, and so decide on the write.
  const onKeyDown = (event: KeyboardEvent): void => void (isWrite && event.key === "Enter" && event.preventDefault());
  return (
    <form class="card stack pause" aria-label={title} onSubmit={onSubmit} onClickCapture={ignoreSecondClick}>
      <h2>
        {title} <small>Expires at {formatTime(expiresAt)}</small>
      </h2>
      <p class="prose" role="alert">
        {message}
      </p>
      {requests.map((request, index) => (
        <div key={index} class="request">
          <p class="target">
            {canExclude && (
              <input
                type="checkbox"
                name={`request-${index}`}
                aria-label={`Send request ${index + 1}`}
                defaultChecked
              />
            )}
            <strong>{request.method}</strong> {request.url}
          </p>
          {requests.length > 1 && <p class="muted detail">{request.cause ?? "Sent by the page in the background."}</p>}
          {(request.body || request.headers) && (
            <Code>{formatRequestContent(request, request.bodyFile ? PREVIEW_CHARS : Infinity)}</Code>
          )}
          {request.bodyFile && (
            <a
              class="detail"
              href={`${linkPath}/request-bodies/${request.bodyFile.id}`}
              target="_blank"
              rel="noreferrer"
            >
              Open the complete body ({request.bodyFile.bytes.toLocaleString()} bytes)
            </a>
          )}
        </div>
      ))}
      {state.mode === "view" ? (
        <p class="muted">This link is view-only. The user who started the run can respond.</p>
      ) : (
        <div class="row">
          <input
            name="message"
            hidden={isCapture}
            class="grow"
            aria-label="Note for the agent"
            placeholder="Note for the agent (optional)"
            autocomplete="off"
            onKeyDown={onKeyDown}
          />
          {isWrite && <Checkbox label="Always" name="always" title={ALWAYS_HINT} />}
          {isWrite && (
            <button type="submit" name="decision" value="deny">
              Deny
            </button>
          )}
          <button type="submit" name="decision" value="approve" class={canTakeControl ? "" : "primary"}>
            {submitLabel}
          </button>
          {canTakeControl && (
            <Button class="primary" onClick={() => send({ type: "take" })}>
              <Icon name="pointer" /> Take control
            </Button>
          )}
        </div>
      )}
    </form>
  );
}

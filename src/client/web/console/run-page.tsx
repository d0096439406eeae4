import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Run, StoredFile } from "../../../contract/run.ts";
import { type TimelineStep, toTimelineStep } from "../../../contract/timeline.ts";
import type { Link } from "../../../contract/watch.ts";
import type { Ambit } from "../../sdk/index.ts";
import { useLive } from "../live/use-live.ts";
import { RunView } from "../run/run-view.tsx";
import { mergeSteps } from "../run/steps.tsx";
import { Button } from "../ui/components.tsx";
import { Ask } from "./ask.tsx";
import { AllowOrigin } from "./capture.tsx";
import { DeleteButton, ErrorAlert } from "./forms.tsx";
import { navigateTo, useAction, useAsyncData, useService } from "./service.ts";
import { SaveAsStrategy } from "./strategies.tsx";

interface LoadedRun {
  run: Run;
  steps: TimelineStep[];
  link?: Link;
}

/** Loads an ended run from its events. Follows an active run through a link, revoked when `signal` aborts. */
async function loadRun(service: Ambit, id: string, signal: AbortSignal): Promise<LoadedRun> {
  const run = await service.runs.get(id, { signal });
  if (run.endedAt) {
    const events = await service.runs.log(id, { signal });
    const updates = events.flatMap((event) => toTimelineStep(event) ?? []);
    return { run, steps: mergeSteps([], updates) };
  }
  const link = await service.links.create(id, { mode: "interact" }).catch(async (error) => {
    if (!(await service.runs.get(id, { signal })).endedAt) throw error;
  });
  if (!link) return loadRun(service, id, signal);
  // Revoking fails if the link has already expired with its run.
  const revoke = (): unknown => service.links.revoke(id, link.id).catch(() => undefined);
  if (signal.aborted) revoke();
  signal.addEventListener("abort", revoke);
  return { run, steps: [], link };
}

async function download({ files }: Ambit, { id, name }: StoredFile): Promise<void> {
  const bytes = await files.download(id);
  // The generic media type prevents a file from an untrusted site from opening as a page of this origin.
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function RunPage({ id }: { id: string }): VNode {
  const service = useService();
  const action = useAction();
  const [sharedLink, setSharedLink] = useState<Link>();
  const { value: loaded, error, reload } = useAsyncData((signal) => loadRun(service, id, signal), [id]);
  const live = useLive(loaded?.link?.url);
  useEffect(() => void ((live.phase === "ended" || live.phase === "dead") && reload()), [live.phase]);
  if (!loaded) return <ErrorAlert>{error}</ErrorAlert>;

  const isFromLog = !loaded.link;
  const run: Run = isFromLog || !live.state ? loaded.run : { ...loaded.run, pending: undefined, ...live.state.run };
  const isSigningIn = run.kind === "capture" && !run.endedAt;
  const share = async (): Promise<void> => setSharedLink(await service.links.create(id, { mode: "view" }));
  const remove = (): Promise<void> => service.runs.delete(id).then(() => navigateTo("runs"));
  const actions = (
    <>
      {!run.endedAt && !isSigningIn && <Button onClick={() => action.run(share)}>Share</Button>}
      {!run.endedAt && <Button onClick={() => action.run(() => service.runs.cancel(id))}>Cancel run</Button>}
      {run.reason === "answered" && run.model !== "reader" && <SaveAsStrategy runId={id} />}
      <DeleteButton variant="danger" title="Delete this run?" onSubmit={remove}>
        <p>Its answer, log and files are permanently deleted{run.endedAt ? "." : ", and it is cancelled first."}</p>
      </DeleteButton>
    </>
  );
  return (
    <>
      <ErrorAlert>{action.error ?? error}</ErrorAlert>
      {sharedLink && !run.endedAt && (
        <label class="card field share-link">
          Anyone with this link can watch, for up to an hour
          <input readOnly value={sharedLink.url} onFocus={({ currentTarget }) => currentTarget.select()} />
        </label>
      )}
      <RunView
        run={run}
        steps={isFromLog ? loaded.steps : live.steps}
        live={isFromLog && live.phase !== "ended" ? { ...live, state: undefined } : live}
        actions={actions}
        renderRefusedAction={(origin) => isSigningIn && <AllowOrigin run={run} origin={origin} />}
      >
        {run.files.length > 0 && (
          <section class="card stack">
            <h2>Files</h2>
            <div class="row">
              {run.files.map((file) => (
                <Button key={file.id} onClick={() => action.run(() => download(service, file))}>
                  {file.name}
                </Button>
              ))}
            </div>
          </section>
        )}
        {run.endedAt && run.kind === "question" && <Ask previous={run} />}
      </RunView>
    </>
  );
}

import type { VNode } from "preact";
import type { Permission, RunRequest } from "../../../contract/request.ts";
import type { Run } from "../../../contract/run.ts";
import { Checkbox, readSubmittedForm } from "../ui/components.tsx";
import { Icon } from "../ui/icon.tsx";
import { ErrorAlert, type FieldGetter, splitList, toRequestList } from "./forms.tsx";
import { navigateTo, useAction, useAsyncData, useService } from "./service.ts";

const SITES_STORAGE_KEY = "ambit-sites";
const PERMISSIONS: [Permission, string][] = [
  ["act", "Click and type"],
  ["screenshot", "Screenshots"],
  ["files", "Files"],
  ["evaluate", "Scripts"],
];

/** Users paste page URLs: each one's origin is allowed, and the first with a path becomes the start URL. */
function parseScope(sites: string[]): Pick<RunRequest, "origins" | "startUrl"> {
  if (sites.length === 0) return {};
  if (sites.join().toLowerCase() === "all") return { origins: "all" };
  const parts = sites.map((site) => /^((?:\w+:\/\/)?[^/?#]*)(.*)$/.exec(site) ?? []);
  return {
    origins: parts.map(([, origin = ""]) => origin),
    startUrl: parts.find(([, , path = ""]) => path.length > 1)?.[0],
  };
}

function getFormFields(getField: FieldGetter): RunRequest {
  const permissions = ["read", ...splitList(getField("permissions"))] as Permission[];
  return { ...parseScope(splitList(getField("sites"))), profile: getField("profile"), permissions };
}

function getFollowUpFields({ id, origins, resourceOrigins, startUrl, profile, permissions }: Run): RunRequest {
  const scope = { origins: toRequestList(origins), resourceOrigins: toRequestList(resourceOrigins) };
  return { ...scope, previousRun: id, startUrl, profile, permissions };
}

function submitOnEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  (event.currentTarget as HTMLTextAreaElement).form?.requestSubmit();
}

function Options(): VNode {
  const service = useService();
  const { value: profiles = [] } = useAsyncData((signal) => service.profiles.list({ signal }), []);
  return (
    <>
      <label class="url-field grow">
        <Icon name="fence" />
        <input
          name="sites"
          aria-label="Allowed sites"
          placeholder="Allowed sites, such as nodejs.org/api"
          defaultValue={sessionStorage.getItem(SITES_STORAGE_KEY) ?? ""}
          autocapitalize="off"
          spellcheck={false}
        />
      </label>
      {profiles.length > 0 && (
        <select name="profile" aria-label="Saved login">
          <option value="">No saved login</option>
          {profiles.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      <fieldset class="toggles" aria-label="Permissions beyond reading">
        {PERMISSIONS.map(([value, name]) => (
          <Checkbox key={value} label={name} name="permissions" value={value} />
        ))}
      </fieldset>
    </>
  );
}

/** Starts a run. A follow-up keeps the sites, login and permissions of the previous run. */
export function Ask({ previous }: { previous?: Run }): VNode {
  const { runs } = useService();
  const action = useAction();
  const onSubmit = (event: Event): void => {
    const getField = readSubmittedForm(event);
    if (!previous) sessionStorage.setItem(SITES_STORAGE_KEY, getField("sites") ?? "");
    const fields = previous ? getFollowUpFields(previous) : getFormFields(getField);
    // A user is present at the console, so the run may request a handoff.
    const request = { ...fields, question: getField("question"), watch: "interact" } as const;
    action.run(async () => navigateTo("runs", (await runs.start(request)).id));
  };
  return (
    <form class={previous ? "card ask compact" : "card ask"} onSubmit={onSubmit}>
      <textarea
        name="question"
        aria-label={previous ? "Follow-up" : "Question or task"}
        placeholder={previous ? "Ask a follow-up" : "Ask a question, or describe a task"}
        rows={previous ? 1 : 2}
        required
        onKeyDown={submitOnEnter}
      />
      <div class="row">
        {!previous && <Options />}
        <button type="submit" class="primary" aria-busy={action.isBusy}>
          Ask <Icon name="send" />
        </button>
      </div>
      <ErrorAlert>{action.error}</ErrorAlert>
    </form>
  );
}

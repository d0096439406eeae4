import type { VNode } from "preact";
import type { Profile } from "../../../contract/profile.ts";
import { Badge, Button, Checkbox } from "../ui/components.tsx";
import { formatTime, stripScheme } from "../ui/format.ts";
import { startCapture } from "./capture.tsx";
import { Collection, type MutateItem } from "./collection.tsx";
import { type FieldGetter, FormField, parseJsonField, splitList, toRequestList } from "./forms.tsx";
import { navigateTo, useService } from "./service.ts";

const FIELDS = {
  origins: { label: "Origins", placeholder: "https://portal.example.com", required: true },
  loginUrl: { label: "Sign-in page" },
  loginOrigins: { label: "Login origins", hint: "Allowed only during sign-in." },
  signedInUrl: { label: "Page to check", hint: "Opened to check that the login works." },
  signedInText: { label: "Signed-in text", hint: "Shown only when signed in, such as Sign out." },
  resourceOrigins: { label: "Resource origins", hint: "Pages may load scripts, styles and images from these." },
  allowWrites: {
    label: "Allowed writes",
    rows: 2,
    hint: "One per line, such as POST https://portal.example.com/refresh",
  },
};

const renderField = (name: keyof typeof FIELDS, value?: string): VNode => (
  <FormField {...FIELDS[name]} name={name} value={value} />
);

function renderFields(profile?: Profile): VNode {
  const { origins, loginUrl, loginOrigins, resourceOrigins, allowWrites, signedIn } = profile ?? {};
  return (
    <>
      {renderField("origins", origins?.join(", "))}
      <div class="field-pair">
        {renderField("loginUrl", loginUrl)}
        {renderField("loginOrigins", loginOrigins?.join(", "))}
        {renderField("signedInUrl", signedIn?.url)}
        {renderField("signedInText", signedIn?.text)}
      </div>
      <details class="stack">
        <summary>More</summary>
        <div class="stack">
          {renderField("resourceOrigins", resourceOrigins?.join(", "))}
          {renderField("allowWrites", allowWrites?.join("\n"))}
          <label class="field">
            Import a Playwright storage state
            <input type="file" name="storageState" accept=".json" />
          </label>
        </div>
      </details>
      {profile && <Checkbox label="Force: apply the change even if it discards the saved login" name="force" />}
    </>
  );
}

async function createBody(getField: FieldGetter, form: HTMLFormElement): Promise<object> {
  const [url, text] = [getField("signedInUrl"), getField("signedInText")];
  const imported = await (new FormData(form).get("storageState") as File).text();
  return {
    origins: splitList(getField("origins")),
    loginUrl: getField("loginUrl"),
    loginOrigins: splitList(getField("loginOrigins")),
    resourceOrigins: toRequestList(splitList(getField("resourceOrigins"))),
    allowWrites: toRequestList(getField("allowWrites")?.split(/\s*\n\s*/)),
    signedIn: url || text ? { url, text } : undefined,
    storageState: parseJsonField("The storage state", imported || undefined),
    force: getField("force") !== undefined,
  };
}

function renderSummary({ name, status, origins, savedAt, checkedAt, notKept, refused }: Profile): VNode {
  const details = [
    origins.map(stripScheme).join(", "),
    savedAt && `saved ${formatTime(savedAt)}`,
    checkedAt && `checked ${formatTime(checkedAt)}`,
  ];
  return (
    <>
      <strong>
        {name} <Badge status={status} />
      </strong>
      <p>{details.filter(Boolean).join(" · ")}</p>
      {refused.length > 0 && <p>Refused at sign-in: {refused.map(({ origin }) => origin).join(", ")}</p>}
      {notKept.length > 0 && <p>Not saved: {notKept.join("; ")}</p>}
    </>
  );
}

export function Profiles(): VNode {
  const service = useService();
  const check = async (name: string): Promise<void> => {
    const { signedIn, run } = await service.profiles.probe(name);
    if (!signedIn) throw new Error(`${name}: ${run.message}`);
  };
  const renderActions = ({ name, captureRun, signedIn, status }: Profile, mutate: MutateItem): VNode => (
    <>
      <Button onClick={() => (captureRun ? navigateTo("runs", captureRun) : mutate(() => startCapture(service, name)))}>
        {captureRun ? "Continue sign-in" : "Sign in"}
      </Button>
      {signedIn && status !== "empty" && (
        <Button class="ghost" onClick={() => mutate(() => check(name))}>
          Check
        </Button>
      )}
    </>
  );
  const description = "Saved logins. You sign in once, and ambit keeps the session but never the password.";
  const content = { description, renderFields, createBody, renderSummary, renderActions };
  return <Collection resource={service.profiles} title="Profiles" singular="profile" {...content} />;
}

import type { VNode } from "preact";
import { RequestError } from "../../sdk/errors.ts";
import { Checkbox, readSubmittedForm, useTitle } from "../ui/components.tsx";
import { Logo } from "../ui/icon.tsx";
import { ErrorAlert } from "./forms.tsx";
import { createClient, useAction } from "./service.ts";

const STORAGE_KEY = "ambit-key";

export const readSavedKey = (): string | undefined =>
  sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY) ?? undefined;

export function clearSavedKey(): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(STORAGE_KEY);
}

async function validateKey(key: string): Promise<void> {
  try {
    await createClient(key).runs.list({ limit: 1 });
  } catch (error) {
    if (error instanceof RequestError && error.code !== "unauthorized") throw error;
    throw new Error("Invalid API key. Enter a secret from this service's API_KEYS, without its owner prefix.");
  }
}

export function SignIn({ onKey }: { onKey(key: string): void }): VNode {
  const action = useAction();
  useTitle("Console");
  const onSubmit = (event: Event): void => {
    const getField = readSubmittedForm(event);
    const key = getField("key") ?? "";
    action.run(async () => {
      await validateKey(key);
      (getField("remember") ? localStorage : sessionStorage).setItem(STORAGE_KEY, key);
      onKey(key);
    });
  };
  return (
    <main>
      <div class="centered-panel">
        <h1>
          <Logo />
        </h1>
        <p class="muted">A browser agent that stays inside the sites you allow, and proves its answers with quotes.</p>
        <form class="card stack" onSubmit={onSubmit}>
          <label class="field">
            API key
            <input name="key" type="password" autocomplete="current-password" required autofocus />
          </label>
          <Checkbox label="Remember it on this device" name="remember" />
          <ErrorAlert>{action.error}</ErrorAlert>
          <button type="submit" class="primary" aria-busy={action.isBusy}>
            Open the console
          </button>
        </form>
        <small class="muted">
          On your own machine, the key is in <code>.dev.vars</code>.
        </small>
      </div>
    </main>
  );
}

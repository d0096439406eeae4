import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { Ambit } from "../../sdk/index.ts";

export function createClient(apiKey: string, onUnauthorized?: () => void): Ambit {
  return new Ambit({
    url: location.origin,
    apiKey,
    maxRetries: 2,
    async fetch(url, init) {
      const response = await fetch(url, init);
      if (response.status === 401) onUnauthorized?.();
      return response;
    },
  });
}

export const ServiceContext = createContext<Ambit>(undefined as never);
export const useService = (): Ambit => useContext(ServiceContext);

export interface AsyncData<Value> {
  value?: Value;
  error?: string;
  reload(): void;
}

/** Reloads when `inputs` change. Keeps the previous value while loading, and ignores a stale response. */
export function useAsyncData<Data>(load: (signal: AbortSignal) => Promise<Data>, inputs: unknown[]): AsyncData<Data> {
  const [result, setResult] = useState<Omit<AsyncData<Data>, "reload">>({});
  const [reloadCount, setReloadCount] = useState(0);
  useEffect(() => {
    const controller = new AbortController();
    load(controller.signal).then(
      (value) => controller.signal.aborted || setResult({ value }),
      (error: Error) => controller.signal.aborted || setResult(({ value }) => ({ value, error: error.message })),
    );
    return () => controller.abort();
  }, [reloadCount, ...inputs]);
  return { ...result, reload: () => setReloadCount((previous) => previous + 1) };
}

export interface AsyncAction {
  isBusy: boolean;
  error?: string;
  /** Runs the operation unless one is in progress, and stores its error message for display. */
  run(operation: () => Promise<unknown>): void;
}

export function useAction(): AsyncAction {
  const [state, setState] = useState<Omit<AsyncAction, "run">>({ isBusy: false });
  const run: AsyncAction["run"] = (operation) => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    Promise.resolve()
      .then(operation)
      .then(
        () => setState({ isBusy: false }),
        (error: Error) => setState({ isBusy: false, error: error.message }),
      );
  };
  return { ...state, run };
}

export function navigateTo(...segments: string[]): void {
  location.hash = `/${segments.join("/")}`;
}

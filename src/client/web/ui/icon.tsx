import type { VNode } from "preact";

const PATHS = {
  back: "M19 12H5m6-6-6 6 6 6",
  send: "M5 12h14m-6-6 6 6-6 6",
  check: "m5 12.5 4.5 4.5L19 7.5",
  cross: "M6 6l12 12M18 6 6 18",
  dot: "M12 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  spinner: "M12 4a8 8 0 1 1-8 8",
  plus: "M12 5v14M5 12h14",
  fence: "M12 3 5 6v5c0 5 3 8 7 10 4-2 7-5 7-10V6z",
  pointer: "m5 4 14 6-6.5 2.5L10 19z",
  keyboard: "M3 6h18v12H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8",
  zoom: "M14 4h6v6M10 20H4v-6M20 4l-6 6M4 20l6-6",
  external: "M7 17 17 7M9 7h8v8",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Logo(): VNode {
  return (
    <span class="logo">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <circle cx="12" cy="12" r="10" />
        <circle cx="12" cy="12" r="3.5" />
      </svg>
      ambit
    </span>
  );
}

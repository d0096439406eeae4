import type { ComponentChildren, ComponentProps, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { formatCode } from "../../../util/strings.ts";
import { Icon, type IconName } from "./icon.tsx";

const BADGE_CLASSES: Record<string, string> = {
  running: "running",
  completed: "success",
  signed_in: "success",
  active: "success",
  needs_approval: "warning",
  needs_handoff: "warning",
  needs_reauth: "warning",
  blocked: "warning",
  uncertain: "danger",
  failed: "danger",
};
const STATUS_LABELS: Record<string, string> = { needs_handoff: "Needs handoff", needs_reauth: "Needs sign-in" };

export const getStatusLabel = (status: string): string => STATUS_LABELS[status] ?? formatCode(status);

export function Badge({ status }: { status: string }): VNode {
  return <span class={`badge ${BADGE_CLASSES[status] ?? ""}`}>{getStatusLabel(status)}</span>;
}

/** A link to an external site. A URL that is not http or https is rendered as text. */
export function SiteLink({ href, children }: { href: string; children: ComponentChildren }): VNode {
  if (!/^https?:\/\//i.test(href)) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
      <Icon name="external" />
    </a>
  );
}

/** A button that does not submit its form. */
export const Button = (props: ComponentProps<"button">): VNode => <button type="button" {...props} />;

type CheckboxProps = { label: string; name: string; title?: string; value?: string; defaultChecked?: boolean };

export const Checkbox = ({ label, title, ...input }: CheckboxProps): VNode => (
  <label class="checkbox" title={title}>
    <input type="checkbox" {...input} /> {label}
  </label>
);

interface IconButtonProps {
  icon: IconName;
  label: string;
  isPressed?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, isPressed, onClick }: IconButtonProps): VNode {
  return (
    <Button class="ghost icon-only" title={label} aria-label={label} aria-pressed={isPressed} onClick={onClick}>
      <Icon name={icon} />
    </Button>
  );
}

/** Focusable, so that a keyboard can scroll it. */
export function Code({ children }: { children: string }): VNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above.
  return <pre tabIndex={0}>{children}</pre>;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · ambit`;
  }, [title]);
}

/** Prevents the default submission, and returns a getter for trimmed field values. An empty field is undefined. */
export function readSubmittedForm(event: Event): (name: string) => string | undefined {
  event.preventDefault();
  const data = new FormData(event.currentTarget as HTMLFormElement, (event as SubmitEvent).submitter);
  return (name) => data.getAll(name).join(" ").trim() || undefined;
}

import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, readSubmittedForm } from "../ui/components.tsx";
import { useAction } from "./service.ts";

export type FieldGetter = ReturnType<typeof readSubmittedForm>;

export const splitList = (text = ""): string[] => text.split(/[\s,]+/).filter(Boolean);

/** A response has "all" as a list entry, while a request takes it as a string. */
export const toRequestList = (list?: string[]): string[] | "all" | undefined => (list?.includes("all") ? "all" : list);

export function parseJsonField(name: string, text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text.trim());
  } catch (error) {
    throw new Error(`${name} is not valid JSON: ${(error as Error).message}`);
  }
}

export function ErrorAlert({ children }: { children?: string }): VNode | null {
  return children ? (
    <p class="error-alert" role="alert">
      {children}
    </p>
  ) : null;
}

interface FormFieldProps {
  label: string;
  name: string;
  value?: string;
  hint?: string;
  placeholder?: string;
  required?: boolean;
  /** Renders a monospace textarea with this many rows. */
  rows?: number;
}

export function FormField({ label, value, hint, rows, ...rest }: FormFieldProps): VNode {
  const id = useId();
  const shared = { ...rest, id, defaultValue: value, spellcheck: false, "aria-describedby": hint && `${id}-hint` };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? (
        <textarea {...shared} class="code" rows={rows} />
      ) : (
        <input {...shared} autocomplete="off" autocapitalize="off" />
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface FormButtonProps {
  label: ComponentChildren;
  /** The form's heading. */
  title: string;
  submitLabel: string;
  variant?: "primary" | "danger" | "ghost" | "ghost danger";
  onSubmit(getField: FieldGetter, form: HTMLFormElement): Promise<unknown>;
  children?: ComponentChildren;
}

function Modal(props: FormButtonProps & { onClose(): void }): VNode {
  const { title, submitLabel, variant, onSubmit, onClose, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const submitClass = variant?.includes("danger") ? "primary danger" : "primary";
  const close = (): void => dialog.current?.close();
  const submit = (event: Event): void => {
    const [getField, form] = [readSubmittedForm(event), event.currentTarget as HTMLFormElement];
    action.run(() => onSubmit(getField, form).then(close));
  };
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        <ErrorAlert>{action.error}</ErrorAlert>
        <div class="row justify-end">
          <Button onClick={close}>Close</Button>
          <button type="submit" class={submitClass} aria-busy={action.isBusy}>
            {submitLabel}
          </button>
        </div>
      </form>
    </dialog>
  );
}

/** A button that opens a modal form. If submission fails, the form stays open and shows the error. */
export function FormButton(props: FormButtonProps): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button class={props.variant} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {props.label}
      </Button>
      {isOpen && <Modal {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

export const DeleteButton = (props: Omit<FormButtonProps, "label" | "submitLabel">): VNode => (
  <FormButton label="Delete" submitLabel="Delete" {...props} />
);

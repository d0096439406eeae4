import { ActionError, catchActionError, createInputError } from "../actions/action-error.ts";
import { describeElement } from "../actions/describe.ts";
import { wrapActionStart } from "../actions/index.ts";
import { resolveLocator } from "../actions/resolve-locator.ts";
import { isTag, iterateAncestors } from "../dom/composed-tree.ts";
import { getDescendants } from "../dom/elements.ts";
import { isDisabled } from "../dom/fields.ts";
import type { UploadApi, UploadFile } from "./api.ts";

// How many ancestors of a button are searched for its file input.
const MAX_ANCESTOR_LEVELS = 4;

let selectedInput: HTMLInputElement | undefined;
let chunks: Uint8Array<ArrayBuffer>[] = [];
const reportedSizes = new WeakMap<File, number>();

const isFileInput = (element: Element | null): element is HTMLInputElement =>
  element !== null && isTag(element, "input") && element.type === "file";

function findFileInput(element: Element): HTMLInputElement | undefined {
  const labelled = element.closest("label")?.control ?? null;
  const [input, another] = isFileInput(element) ? [element] : getDescendants(element).filter(isFileInput);
  return (another ? undefined : input) ?? (isFileInput(labelled) ? labelled : undefined);
}

function isAcceptedType({ accept }: HTMLInputElement, { name, mediaType }: UploadFile): boolean {
  const acceptedTypes = accept.toLowerCase().match(/[^\s,]*[./][^\s,]+/g) ?? ["*/*"];
  const mediaRanges = [mediaType, mediaType.replace(/\/.*/, "/*"), "*/*"];
  const fileName = name.toLowerCase();
  return acceptedTypes.some((type) => (type[0] === "." ? fileName.endsWith(type) : mediaRanges.includes(type)));
}

function assertAcceptsFiles(input: HTMLInputElement, files: UploadFile[]): void {
  if (isDisabled(input)) throw new ActionError("tool_failed", "The file input is disabled.");
  if (files.length > 1 && !input.multiple)
    throw createInputError(`file: the field takes only one file, but got ${files.length}.`);
  const rejectedFile = files.find((file) => !isAcceptedType(input, file));
  if (!rejectedFile) return;
  const reason = `the field takes ${input.accept.slice(0, 200)}, and ${rejectedFile.name} is ${rejectedFile.mediaType}.`;
  throw createInputError(`file: ${reason}`);
}

/**
 * Returns the earlier files to retain. A form sends only the final list, but a script handles each change event and
 * would process a retained file twice.
 */
function getRetainedFiles(input: HTMLInputElement, files: UploadFile[]): File[] {
  const accumulatesFiles = input.multiple && input.form && input.name;
  return accumulatesFiles ? [...(input.files ?? [])].filter((old) => !files.some(({ name }) => name === old.name)) : [];
}

function requireSelectedInput(): HTMLInputElement {
  if (selectedInput) return selectedInput;
  throw new ActionError("stale_ref", "The page changed before the file was attached. Call snapshot for fresh refs.");
}

export const uploadApi: UploadApi = {
  findFileInput: wrapActionStart((locator, isNearby) => {
    const element = resolveLocator(locator);
    const ancestors = [...iterateAncestors(element).take(isNearby ? MAX_ANCESTOR_LEVELS : 1)];
    selectedInput = ancestors.map(findFileInput).find(Boolean);
    return { ...describeElement(element), isFound: selectedInput !== undefined };
  }),
  setFileInput(input) {
    selectedInput = input as HTMLInputElement;
  },
  validateFiles: catchActionError((files) => {
    const input = requireSelectedInput();
    assertAcceptsFiles(input, files);
    chunks = [];
    const others = [...(input.form?.elements ?? [])].filter(isFileInput).filter((candidate) => candidate !== input);
    const retainedFiles = getRetainedFiles(input, files).concat(others.flatMap((other) => [...(other.files ?? [])]));
    const retainedBytes = retainedFiles.reduce((sum, file) => sum + (reportedSizes.get(file) ?? 0), 0);
    const reportedBytes = files.reduce((sum, file) => sum + file.reportedBytes, retainedBytes);
    return { isSentByForm: Boolean(input.form && input.name), reportedBytes };
  }),
  appendChunk(base64) {
    chunks.push(Uint8Array.fromBase64(base64));
  },
  attachFiles: catchActionError((files) => {
    const input = requireSelectedInput();
    const transfer = new DataTransfer();
    let rest = new Blob(chunks.splice(0));
    for (const file of getRetainedFiles(input, files)) transfer.items.add(file);
    for (const { name, mediaType, bytes, reportedBytes } of files) {
      const file = new File([rest.slice(0, bytes)], name, { type: mediaType });
      if (file.size !== bytes) throw new ActionError("tool_failed", `${name} was truncated in transfer to the page.`);
      rest = rest.slice(bytes);
      reportedSizes.set(file, reportedBytes);
      transfer.items.add(file);
    }
    const names = [...transfer.files].map(({ name }) => name);
    input.files = transfer.files;
    for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return names;
  }),
};

import type { PDFDocumentProxy, PDFPageProxy } from "unpdf/pdfjs";
import { getErrorMessage, ToolError } from "../../contract/errors.ts";
import type { DocumentExtractor, ExtractionOptions, PagedText, Paragraph } from "../extractor.ts";
import { createDisplayList, type DisplayList, type DocumentResources, type PdfFont } from "./display-list.ts";
import type { PdfBox } from "./geometry.ts";
import { groupIntoParagraphs } from "./paragraphs.ts";
import { filterVisibleGlyphs } from "./visible-glyphs.ts";

const MAX_PAGES = 2000;
const MAX_CHARS = 4_000_000;
// Less than the navigation timeout of 20 seconds.
const MAX_PARSING_MS = 14_000;
const PAGES_PER_YIELD = 10;
const WITHOUT_ANNOTATIONS = { annotationMode: 0 };

interface FormField {
  type?: string;
  value?: unknown;
  page: number;
  hidden?: boolean;
}

async function loadDisplayList(page: PDFPageProxy, shared: DocumentResources): Promise<DisplayList> {
  const operators = await page.getOperatorList(WITHOUT_ANNOTATIONS);
  const getFont = (name: string): PdfFont | undefined =>
    page.commonObjs.has(name) ? page.commonObjs.get(name) : undefined;
  return createDisplayList(operators, { ...shared, bounds: page.view as PdfBox, getFont });
}

/** Returns the filled form fields as "name: value" paragraphs, by page index. */
async function extractFormFields(pdf: PDFDocumentProxy, includesHidden: boolean): Promise<Map<number, Paragraph[]>> {
  const paragraphsByPage = new Map<number, Paragraph[]>();
  for (const [name, widgets] of ((await pdf.getFieldObjects()) ?? []) as Iterable<[string, FormField[]]>) {
    const field = widgets.find(({ type, hidden }) => type && type !== "button" && (includesHidden || !hidden));
    if (!field?.value) continue;
    paragraphsByPage.getOrInsert(field.page, []).push({ text: `${name}: ${field.value}`, isHeading: false });
  }
  return paragraphsByPage;
}

async function extractText(bytes: Uint8Array, { includesHiddenText = false }: ExtractionOptions): Promise<PagedText> {
  // Imported on first use, because it is larger than the rest of the Worker.
  const { getDocumentProxy, getMeta, getResolvedPDFJS } = await import("unpdf");
  const deadline = Date.now() + MAX_PARSING_MS;
  // One decoded scan can exceed a Worker's memory, so pdf.js is told to remove every image.
  const pdf = await getDocumentProxy(bytes, { verbosity: 0, maxImageSize: 0 }).catch((error) => {
    if (error?.name === "PasswordException") throw new ToolError("tool_failed", "It needs a password.");
    throw new ToolError("tool_failed", `It is corrupt: ${getErrorMessage(error)}`);
  });
  try {
    const operatorNames = new Map(Object.entries((await getResolvedPDFJS()).OPS).map(([name, code]) => [code, name]));
    const layers = await pdf.getOptionalContentConfig();
    const resources: DocumentResources = { operatorNames, isLayerVisible: (group) => layers.isVisible(group) };
    const fieldsByPage = await extractFormFields(pdf, includesHiddenText);
    const pages: Paragraph[][] = [];
    for (let charCount = 0; pages.length < Math.min(pdf.numPages, MAX_PAGES) && charCount < MAX_CHARS;) {
      const page = await pdf.getPage(pages.length + 1);
      const displayList = await loadDisplayList(page, resources);
      const glyphs = includesHiddenText ? displayList.glyphs : filterVisibleGlyphs(displayList, page.view as PdfBox);
      const paragraphs = [...groupIntoParagraphs(glyphs), ...(fieldsByPage.get(pages.length) ?? [])];
      page.cleanup();
      pages.push(paragraphs);
      for (const { text } of paragraphs) charCount += text.length;
      // Lets the run's other events in. A Worker's clock also advances only while it waits.
      if (pages.length % PAGES_PER_YIELD === 0) await new Promise((resolve) => setTimeout(resolve, 0));
      if (Date.now() > deadline) break;
    }
    return { kind: "paged", title: (await getMeta(pdf)).info.Title?.trim(), pages, totalPages: pdf.numPages };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

export const pdfExtractor: DocumentExtractor = {
  mediaTypes: /^application\/(?:x-)?pdf$/,
  signature: { prefix: "%PDF-", mediaType: "application/pdf" },
  extractText,
};

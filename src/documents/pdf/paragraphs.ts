import type { Paragraph } from "../extractor.ts";
import type { Glyph } from "./display-list.ts";
import { transformPoint } from "./geometry.ts";

interface TextLine {
  /** Glyph texts and spaces, from left to right. */
  characters: string[];
  y: number;
  width: number;
  fontSize: number;
  /** It has wide gaps, as a table row does. */
  hasColumns: boolean;
}

// Distances in em.
const WORD_GAP = 0.12;
const COLUMN_GAP = 2;
const LINE_SHIFT = 0.7;
const SUPERSCRIPT_SHIFT = 0.2;
const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}](?<!\p{N})/u;
const PRESENTATION_FORMS = /[\ufb00-\ufdff\ufe70-\ufefc]/g;

const getFontSize = ({ matrix }: Glyph): number => Math.hypot(matrix[2], matrix[3]);

/** The distance from the end of `previous` to the start of `glyph`, along the baseline and above it. */
function measureOffset(previous: Glyph, glyph: Glyph): { gap: number; shift: number } {
  const [a, b, c, d] = previous.matrix;
  const [endX, endY] = transformPoint(previous.matrix, previous.width, 0);
  const [dx, dy, length] = [glyph.matrix[4] - endX, glyph.matrix[5] - endY, Math.hypot(a, b)];
  return { gap: (dx * a + dy * b) / length, shift: (Math.sign(a * d - b * c) * (dy * a - dx * b)) / length };
}

function groupIntoLines(glyphs: Glyph[]): TextLine[] {
  const lines: TextLine[] = [];
  let previous: Glyph | undefined;
  let hasSpaceGlyph = false;
  for (const glyph of glyphs) {
    if (!glyph.text.trim()) {
      hasSpaceGlyph ||= glyph.text !== "";
      continue;
    }
    const fontSize = getFontSize(glyph);
    const em = Math.max(fontSize, previous ? getFontSize(previous) : 0);
    const { gap, shift } = previous ? measureOffset(previous, glyph) : { gap: 0, shift: 0 };
    let line = lines.at(-1);
    if (!line || Math.abs(shift) > LINE_SHIFT * em || gap < -COLUMN_GAP * em) {
      line = { characters: [], y: glyph.matrix[5], width: 0, fontSize, hasColumns: false };
      lines.push(line);
    } else if (gap > WORD_GAP * em || (hasSpaceGlyph && gap > 0)) {
      line.characters.push(" ");
      if (gap > COLUMN_GAP * em) line.hasColumns = true;
      else line.width += gap;
    } else if (shift > SUPERSCRIPT_SHIFT * em && fontSize < em && /^[\d−-]/.test(glyph.text)) {
      // The notation of web pages: raised cents are "$12 99", and an exponent is "10^3".
      const precedingText = line.characters.slice(-12).join("");
      if (/\d$/.test(precedingText)) line.characters.push(/\p{Sc} ?[\d.,]+$/u.test(precedingText) ? " " : "^");
    }
    line.characters.push(glyph.text);
    line.width += glyph.width * Math.hypot(glyph.matrix[0], glyph.matrix[1]);
    [previous, hasSpaceGlyph] = [glyph, false];
  }
  return lines;
}

/** Glyphs are painted from left to right, so right-to-left text is reversed, except for numbers and Latin words in it. */
function toLogicalOrder(characters: string[]): string[] {
  const directions = characters.map((text) =>
    RIGHT_TO_LEFT.test(text) ? "R" : /[\p{L}\p{N}]/u.test(text) ? "L" : "N",
  );
  const countDirection = (direction: string): number => directions.filter((each) => each === direction).length;
  const isRightToLeft = countDirection("R") > countDirection("L");
  const ordered = [...characters];
  for (const { index, 0: run } of directions.join("").matchAll(isRightToLeft ? /L(?:[LN]*L)?/g : /R(?:[RN]*R)?/g))
    for (let offset = 0; offset < run.length; offset += 1)
      ordered[index + offset] = characters[index + run.length - 1 - offset] ?? "";
  return isRightToLeft ? ordered.reverse() : ordered;
}

/** A PDF has no paragraphs. A line continues into the next if it fills its column and the next is directly below it. */
export function groupIntoParagraphs(glyphs: Glyph[]): Paragraph[] {
  const lines = groupIntoLines(glyphs);
  const maxWidth = lines.reduce((max, { width }) => Math.max(max, width), 0);
  const bodyFontSize = lines.find(({ width }) => width === maxWidth)?.fontSize ?? 0;
  const isContinued = (above: TextLine, line: TextLine): boolean =>
    above.width > 0.7 * maxWidth &&
    !above.hasColumns &&
    Math.abs(above.fontSize - line.fontSize) < 0.15 * line.fontSize &&
    Math.abs(above.y - line.y) < 1.6 * line.fontSize;
  const paragraphs: Paragraph[] = [];
  for (const [index, line] of lines.entries()) {
    const [above, paragraph] = [lines[index - 1], paragraphs.at(-1)];
    const text = toLogicalOrder(line.characters)
      .join("")
      .replace(PRESENTATION_FORMS, (form) => form.normalize("NFKC"));
    if (above && paragraph && isContinued(above, line))
      paragraph.text += /\p{L}-$/u.test(paragraph.text.slice(-3)) ? text : ` ${text}`;
    else paragraphs.push({ text, isHeading: line.fontSize > 1.15 * bodyFontSize });
  }
  return paragraphs;
}

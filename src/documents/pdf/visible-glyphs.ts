import { ToolError } from "../../contract/errors.ts";
import type { Clip, DisplayList, Glyph, Paint, PaintedShape } from "./display-list.ts";
import { containsPoint, type PdfBox, type PdfPoint, transformPoint } from "./geometry.ts";

const MIN_HEIGHT_POINTS = 2;
const MIN_EM_WIDTH_POINTS = 0.5;
// The smallest difference in any color channel, out of 255, that a reader can make out.
const MIN_CONTRAST = 20;
const WHITE = [255, 255, 255];
// Shapes are indexed by horizontal band, so that a glyph is tested only against those near it.
const BAND_COUNT = 64;
const MAX_EDGE_TESTS = 100_000_000;
// Heights above the baseline, in em. A shape must cover both, which an underline or a strike-through does not.
const SAMPLE_HEIGHTS = [0.1, 0.45];

const parseColor = (color: string): number[] => [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));

/** Returns undefined if the result is not one known color. */
function compositePaint(backdrop: number[] | undefined, { color, alpha }: Paint): number[] | undefined {
  if (!color || (!backdrop && alpha < 1)) return undefined;
  return parseColor(color).map((channel, index) => alpha * channel + (1 - alpha) * (backdrop?.[index] ?? 0));
}

function getContrast(backdrop: number[] | undefined, paint: Paint): number {
  const painted = compositePaint(backdrop, paint);
  if (!backdrop || !painted) return 255 * paint.alpha;
  return Math.max(...painted.map((channel, index) => Math.abs(channel - (backdrop[index] ?? 0))));
}

function isLegibleSize({ matrix: [a, b, c, d] }: Glyph): boolean {
  const emWidth = Math.hypot(a, b);
  return emWidth >= MIN_EM_WIDTH_POINTS && Math.abs(a * d - b * c) / emWidth >= MIN_HEIGHT_POINTS;
}

/** Returns the glyphs that a reader of the rendered page can see, and those of an OCR layer on an image. */
export function filterVisibleGlyphs({ glyphs, shapes }: DisplayList, [, pageBottom, , pageTop]: PdfBox): Glyph[] {
  const getBand = (y: number): number =>
    Math.max(0, Math.min(BAND_COUNT - 1, Math.floor((BAND_COUNT * (y - pageBottom)) / (pageTop - pageBottom))));
  const shapeIndexesByBand = Array.from({ length: BAND_COUNT }, (): number[] => []);
  for (const [index, { area }] of shapes.entries()) {
    const [, bottom, , top] = area.region.bounds;
    for (let band = getBand(bottom); band <= getBand(top); band += 1) shapeIndexesByBand[band]?.push(index);
  }

  let edgeTestCount = 0;
  function countEdgeTests(count: number): void {
    edgeTestCount += count;
    if (edgeTestCount > MAX_EDGE_TESTS)
      throw new ToolError("limit_exceeded", "A page has too many shapes to determine which text is visible.");
  }
  function isInside(area: Clip, point: PdfPoint): boolean {
    for (let clip: Clip | undefined = area; clip; clip = clip.parent)
      if (!containsPoint(clip.region, point, countEdgeTests)) return false;
    return true;
  }

  return glyphs.filter((glyph) => {
    const points = SAMPLE_HEIGHTS.map((height) => transformPoint(glyph.matrix, glyph.width / 2, height));
    if (!isLegibleSize(glyph) || !points.some((point) => isInside(glyph.clip, point))) return false;
    let backdrop: number[] | undefined = WHITE;
    let isOnImage = false;
    let transmittance = 1;
    for (const index of shapeIndexesByBand[getBand(points[0]?.[1] ?? 0)] ?? []) {
      const shape = shapes[index] as PaintedShape;
      if (!points.every((point) => isInside(shape.area, point))) continue;
      const isOpaque = shape.color !== undefined && shape.alpha >= 1;
      isOnImage = shape.isImage === true || (isOnImage && !isOpaque);
      if (index < glyph.shapeCount) backdrop = compositePaint(backdrop, shape);
      else if (shape.color) transmittance *= 1 - shape.alpha;
    }
    if (glyph.paints.length === 0) return isOnImage;
    return glyph.paints.some((paint) => transmittance * getContrast(backdrop, paint) >= MIN_CONTRAST);
  });
}

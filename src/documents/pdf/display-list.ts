import type { PDFOperatorList } from "unpdf/pdfjs";
import {
  createBoxRegion,
  createRegion,
  createStrokeRegion,
  IDENTITY,
  type Matrix,
  multiplyMatrices,
  type PdfBox,
  type PdfPoint,
  parsePath,
  type Region,
} from "./geometry.ts";

/** `color` is "#rrggbb", or undefined if it varies: an image, a pattern, a soft mask or a blend mode. */
export interface Paint {
  color?: string;
  alpha: number;
}

/** The intersection of `region` and every region in `parent`. */
export interface Clip {
  region: Region;
  parent?: Clip;
}

export interface PaintedShape extends Paint {
  area: Clip;
  isImage?: boolean;
}

export interface Glyph {
  text: string;
  /** Maps the glyph's em square, with its origin on the baseline, to the page. */
  matrix: Matrix;
  /** The advance width, in em. */
  width: number;
  /** Empty in the invisible rendering modes. */
  paints: Paint[];
  clip: Clip;
  /** How many shapes were painted before it. */
  shapeCount: number;
}

/** What a page paints, in order. */
export interface DisplayList {
  glyphs: Glyph[];
  shapes: PaintedShape[];
}

export interface PdfFont {
  fontMatrix?: Matrix;
  bbox?: PdfBox;
  vertical?: boolean;
  isType3Font?: boolean;
}

export interface DocumentResources {
  operatorNames: Map<number, string>;
  isLayerVisible(group: unknown): boolean;
}

type PageResources = DocumentResources & { bounds: PdfBox; getFont(name: string): PdfFont | undefined };

type TextOperand = number | { unicode: string; width: number; isSpace?: boolean; vmetric?: number[] };

// A thinner stroke is a rule or an outline, never a background.
const MIN_BACKGROUND_STROKE_POINTS = 4;
const MAX_TRACKING_EM = 0.2;
// The color of a fill or stroke in the separation "None".
const TRANSPARENT = "transparent";

const createInitialState = (bounds: PdfBox) => ({
  matrix: IDENTITY,
  clip: { region: createBoxRegion(bounds) } as Clip,
  fill: { color: "#000000", alpha: 1 } as Paint,
  stroke: { color: "#000000", alpha: 1 } as Paint,
  groupAlpha: 1,
  lineWidth: 1,
  hasBlendMode: false,
  hasSoftMask: false,
  isInBlendedGroup: false,
  /** Inside the definition of a soft mask, which is not painted. */
  isMaskDefinition: false,
  pendingClipRule: undefined as "nonzero" | "evenodd" | undefined,
  textMatrix: IDENTITY,
  lineMatrix: IDENTITY,
  font: undefined as PdfFont | undefined,
  fontSize: 0,
  charSpacing: 0,
  wordSpacing: 0,
  horizontalScale: 1,
  leading: 0,
  rise: 0,
  renderingMode: 0,
});

/** Interprets a page's pdf.js operator list. Its images must have been removed with `maxImageSize: 0`. */
export function createDisplayList({ fnArray, argsArray }: PDFOperatorList, resources: PageResources): DisplayList {
  const glyphs: Glyph[] = [];
  const shapes: PaintedShape[] = [];
  const state = createInitialState(resources.bounds);
  const savedStates: (typeof state)[] = [];
  const layerVisibilities = [true];
  let isTransformUnused = false;

  const isPainted = (): boolean => layerVisibilities.at(-1) !== false && !state.isMaskDefinition;
  const isBlended = (): boolean => state.hasBlendMode || state.hasSoftMask || state.isInBlendedGroup;
  const updateState = (change: Partial<typeof state>): void => void Object.assign(state, change);
  const saveState = (): void => void savedStates.push({ ...state });
  const restoreState = (): void => updateState(savedStates.pop() ?? {});
  const applyTransform = (matrix?: Matrix): void =>
    updateState({ matrix: multiplyMatrices(state.matrix, matrix ?? IDENTITY) });
  const addClip = (region: Region): void => updateState({ clip: { region, parent: state.clip } });
  const setFont = (name: string, fontSize: number): void => updateState({ font: resources.getFont(name), fontSize });
  const setTextMatrix = (matrix: Matrix): void => updateState({ textMatrix: matrix, lineMatrix: matrix });
  const moveText = (x: number, y: number): void =>
    setTextMatrix(multiplyMatrices(state.lineMatrix, [1, 0, 0, 1, x, y]));
  const setPaint = (target: "fill" | "stroke", change: Partial<Paint>): void =>
    updateState({ [target]: { ...state[target], ...change } });

  const resolvePaint = ({ color, alpha }: Paint): Paint =>
    color === TRANSPARENT ? { alpha: 0 } : { color, alpha: alpha * state.groupAlpha };

  function addShape(region: Region, paint: Paint, isImage = false): void {
    const { color, alpha } = resolvePaint(paint);
    const area = { region, parent: state.clip };
    if (isPainted() && alpha > 0) shapes.push({ color: isBlended() ? undefined : color, alpha, area, isImage });
  }

  function paintPath(operator: number, [path]: [ArrayLike<number> | null]): void {
    const name = resources.operatorNames.get(operator) ?? "";
    const polylines = parsePath(path ?? [], state.matrix);
    const strokeWidth = state.lineWidth * Math.hypot(state.matrix[0], state.matrix[1]);
    if (/fill/i.test(name)) addShape(createRegion(polylines, /eo(?=fill)/i.test(name)), state.fill);
    if (/stroke/i.test(name) && strokeWidth >= MIN_BACKGROUND_STROKE_POINTS)
      addShape(createStrokeRegion(polylines, strokeWidth), state.stroke);
    if (state.pendingClipRule && path) addClip(createRegion(polylines, state.pendingClipRule === "evenodd"));
    state.pendingClipRule = undefined;
  }

  function showText(items: TextOperand[]): void {
    const { font, fontSize, horizontalScale, renderingMode } = state;
    const [widthScale, , , heightScale] = font?.fontMatrix ?? [0.001, 0, 0, 0.001];
    // A bitmap font's size is in its glyph box, and its nominal size is 1 or less.
    const boxHeight = font?.isType3Font && font.bbox ? Math.abs((font.bbox[3] - font.bbox[1]) * heightScale) : 0;
    const emSize = fontSize * (Math.abs(fontSize) <= 1 && boxHeight ? boxHeight : 1);
    const paintsByMode = [[state.fill], [state.stroke], [state.fill, state.stroke]];
    const paints = (paintsByMode[renderingMode % 4] ?? []).map(resolvePaint);
    const emMatrix: Matrix = font?.vertical
      ? [0, -emSize, emSize, 0, -emSize / 2, 0]
      : [emSize * horizontalScale, 0, 0, emSize, 0, state.rise];
    const advanceText = (distance: number): void => {
      const [x, y]: PdfPoint = font?.vertical ? [0, -distance] : [distance * horizontalScale, 0];
      state.textMatrix = multiplyMatrices(state.textMatrix, [1, 0, 0, 1, x, y]);
    };
    for (const item of items) {
      if (typeof item === "number") {
        advanceText(((font?.vertical ? item : -item) * fontSize) / 1000);
        continue;
      }
      const width = (font?.vertical && item.vmetric ? -(item.vmetric[0] ?? 0) : item.width) * widthScale * fontSize;
      const matrix = multiplyMatrices(multiplyMatrices(state.matrix, state.textMatrix), emMatrix);
      // Letter spacing belongs to the glyph, unless it is wide enough to be a word space.
      const tracking = state.charSpacing / emSize < MAX_TRACKING_EM ? state.charSpacing : 0;
      const glyph = { text: item.unicode, matrix, width: (width + tracking) / emSize, paints, clip: state.clip };
      if (isPainted()) glyphs.push({ ...glyph, shapeCount: shapes.length });
      advanceText(width + state.charSpacing + (item.isSpace ? state.wordSpacing : 0));
    }
    // Modes 4 to 7 clip to the glyph outlines, which are not known here.
    if (renderingMode >= 4) state.hasSoftMask = true;
  }

  function setGraphicsState(entries: [key: string, value: unknown][]): void {
    for (const [key, value] of entries) {
      if (key === "ca" || key === "CA") setPaint(key === "ca" ? "fill" : "stroke", { alpha: Number(value) });
      else if (key === "LW") state.lineWidth = Number(value);
      else if (key === "BM") state.hasBlendMode = value !== "source-over";
      else if (key === "SMask") state.hasSoftMask = Boolean(value);
      else if (key === "Font") setFont(...(value as [string, number]));
    }
  }

  const handlers: Record<string, (...args: never[]) => unknown> = {
    save: saveState,
    restore() {
      // pdf.js leaves no operator for an image that it removed. What remains of "q cm Do Q" is an unused transform.
      if (isTransformUnused) addShape(createBoxRegion([0, 0, 1, 1], state.matrix), { alpha: state.fill.alpha }, true);
      restoreState();
    },
    transform: (...matrix: Matrix) => applyTransform(matrix),
    paintFormXObjectBegin(matrix?: Matrix, bounds?: PdfBox) {
      saveState();
      applyTransform(matrix);
      if (bounds) addClip(createBoxRegion(bounds, state.matrix));
    },
    paintFormXObjectEnd: restoreState,
    beginGroup({ smask, bbox, matrix }: { smask?: unknown; bbox?: PdfBox; matrix?: Matrix }) {
      saveState();
      if (bbox) addClip(createBoxRegion(bbox, multiplyMatrices(state.matrix, matrix ?? IDENTITY)));
      state.isMaskDefinition ||= Boolean(smask);
      state.isInBlendedGroup = isBlended();
      state.groupAlpha *= state.fill.alpha;
      setPaint("fill", { alpha: 1 });
      setPaint("stroke", { alpha: 1 });
    },
    endGroup: restoreState,
    beginMarkedContent: () => layerVisibilities.push(layerVisibilities.at(-1) !== false),
    beginMarkedContentProps: (tag: string, group: unknown) =>
      layerVisibilities.push(layerVisibilities.at(-1) !== false && (tag !== "OC" || resources.isLayerVisible(group))),
    endMarkedContent: () => layerVisibilities.pop(),
    clip: () => updateState({ pendingClipRule: "nonzero" }),
    eoClip: () => updateState({ pendingClipRule: "evenodd" }),
    constructPath: paintPath,
    shadingFill: () => addShape(state.clip.region, { alpha: state.fill.alpha }),
    setGState: setGraphicsState,
    setLineWidth: (width: number) => updateState({ lineWidth: width }),
    setFillRGBColor: (color: string) => setPaint("fill", { color }),
    setStrokeRGBColor: (color: string) => setPaint("stroke", { color }),
    setFillColorN: () => setPaint("fill", { color: undefined }),
    setStrokeColorN: () => setPaint("stroke", { color: undefined }),
    setFillTransparent: () => setPaint("fill", { color: TRANSPARENT }),
    setStrokeTransparent: () => setPaint("stroke", { color: TRANSPARENT }),
    beginText: () => setTextMatrix(IDENTITY),
    setTextMatrix,
    moveText,
    setLeadingMoveText(x: number, y: number) {
      state.leading = -y;
      moveText(x, y);
    },
    nextLine: () => moveText(0, -state.leading),
    setFont,
    setLeading: (leading: number) => updateState({ leading }),
    setCharSpacing: (spacing: number) => updateState({ charSpacing: spacing }),
    setWordSpacing: (spacing: number) => updateState({ wordSpacing: spacing }),
    setHScale: (percent: number) => updateState({ horizontalScale: percent / 100 }),
    setTextRise: (rise: number) => updateState({ rise }),
    setTextRenderingMode: (mode: number) => updateState({ renderingMode: mode }),
    showText,
  };
  for (const [index, operator] of fnArray.entries()) {
    const name = resources.operatorNames.get(operator) ?? "";
    handlers[name]?.(...((argsArray[index] ?? []) as never[]));
    if (/^(?:transform|restore|constructPath|shadingFill|showText|paintFormXObjectBegin)$/.test(name))
      isTransformUnused = name === "transform";
  }
  return { glyphs, shapes };
}

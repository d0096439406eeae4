export type PdfPoint = [x: number, y: number];
export type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number];
export type PdfBox = [left: number, bottom: number, right: number, top: number];

/** An area in page coordinates. */
export interface Region {
  polygons: PdfPoint[][];
  bounds: PdfBox;
  isEvenOdd: boolean;
}

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

export const transformPoint = ([a, b, c, d, e, f]: Matrix, x: number, y: number): PdfPoint => [
  a * x + c * y + e,
  b * x + d * y + f,
];

/** Returns the matrix that applies `inner` and then `outer`. */
export function multiplyMatrices(outer: Matrix, [a, b, c, d, e, f]: Matrix): Matrix {
  const linear: Matrix = [outer[0], outer[1], outer[2], outer[3], 0, 0];
  return [...transformPoint(linear, a, b), ...transformPoint(linear, c, d), ...transformPoint(outer, e, f)];
}

export function createRegion(polygons: PdfPoint[][], isEvenOdd = false): Region {
  let bounds: PdfBox = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of polygons.flat())
    bounds = [Math.min(bounds[0], x), Math.min(bounds[1], y), Math.max(bounds[2], x), Math.max(bounds[3], y)];
  return { polygons, bounds, isEvenOdd };
}

export function createBoxRegion([left, bottom, right, top]: PdfBox, matrix = IDENTITY): Region {
  const corners = [left, right, right, left].map((x, index) => transformPoint(matrix, x, index < 2 ? bottom : top));
  return createRegion([corners]);
}

/** The area that a stroke of `width` covers, without its caps and joins. */
export function createStrokeRegion(polylines: PdfPoint[][], width: number): Region {
  const quadrilaterals = polylines.flatMap((points) =>
    points.slice(1).map(([endX, endY], index) => {
      const [x, y] = points[index] as PdfPoint;
      const [dx, dy] = [endX - x, endY - y];
      const scale = width / (Math.hypot(dx, dy) || 1);
      return createBoxRegion([0, -0.5, 1, 0.5], [dx, dy, -dy * scale, dx * scale, x, y]).polygons.flat();
    }),
  );
  return createRegion(quadrilaterals);
}

// The number of coordinates after each of pdf.js's path codes: move, line, cubic curve, quadratic curve, close.
const PATH_OPERAND_COUNTS = [2, 2, 6, 4, 0];

/** Converts a pdf.js path to polylines in page coordinates. A curve is approximated by its control points. */
export function parsePath(path: ArrayLike<number>, matrix: Matrix): PdfPoint[][] {
  const polylines: PdfPoint[][] = [];
  for (let index = 0; index < path.length;) {
    const code = path[index++] ?? 0;
    if (code === 0) polylines.push([]);
    const points = polylines.at(-1) ?? [];
    const operandCount = PATH_OPERAND_COUNTS[code] ?? 0;
    if (operandCount === 0 && points[0]) points.push(points[0]);
    for (const end = index + operandCount; index < end; index += 2)
      points.push(transformPoint(matrix, path[index] ?? 0, path[index + 1] ?? 0));
  }
  return polylines;
}

/** `onWork` receives the number of edges tested, so that the caller can bound the total. */
export function containsPoint(region: Region, [x, y]: PdfPoint, onWork: (edgeCount: number) => void): boolean {
  const [left, bottom, right, top] = region.bounds;
  onWork(1);
  if (!(x >= left && x <= right && y >= bottom && y <= top)) return false;
  let windingNumber = 0;
  for (const points of region.polygons) {
    onWork(points.length);
    let [previousX, previousY] = points.at(-1) ?? [0, 0];
    for (const [nextX, nextY] of points) {
      const crossesRow = previousY <= y !== nextY <= y;
      if (crossesRow && x < previousX + ((y - previousY) * (nextX - previousX)) / (nextY - previousY))
        windingNumber += nextY > previousY ? 1 : -1;
      [previousX, previousY] = [nextX, nextY];
    }
  }
  return (region.isEvenOdd ? windingNumber % 2 : windingNumber) !== 0;
}

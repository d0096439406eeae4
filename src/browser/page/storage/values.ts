// Encodes values that JSON cannot represent, in the format that Playwright's storageState uses for IndexedDB.

const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};
const CONSTANTS = { undefined, null: null, NaN: Number.NaN, Infinity, "-Infinity": -Infinity, "-0": -0 };

interface Tagged {
  v?: keyof typeof CONSTANTS;
  ref?: number;
  d?: string;
  bi?: string;
  r?: { p: string; f: string };
  ta?: { b: string; k: keyof typeof TYPED_ARRAYS };
  ab?: { b: string };
}

const isPlainObject = (value: object): boolean => Object.getPrototypeOf(value) === Object.prototype;

/** Whether the value survives a JSON round trip unchanged. */
export function isJson(value: unknown, seen = new Set<unknown>()): boolean {
  if (typeof value === "number") return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || typeof value !== "object") return value !== undefined && typeof value !== "bigint";
  if (seen.has(value) || !(Array.isArray(value) || isPlainObject(value))) return false;
  seen.add(value);
  return Object.values(value).every((item) => isJson(item, seen));
}

function encodeLeaf(value: unknown): Tagged | undefined {
  const [constant] = Object.entries(CONSTANTS).find(([, item]) => Object.is(item, value)) ?? [];
  if (constant) return { v: constant as Tagged["v"] };
  if (typeof value === "bigint") return { bi: String(value) };
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof ArrayBuffer) return { ab: { b: new Uint8Array(value).toBase64() } };
  const [kind] = Object.entries(TYPED_ARRAYS).find(([, type]) => value instanceof type) ?? [];
  if (!kind || !ArrayBuffer.isView(value)) return undefined;
  const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return { ta: { b: bytes.toBase64(), k: kind as keyof typeof TYPED_ARRAYS } };
}

/** Throws a TypeError with the type's name for a value that cannot be exported, such as a CryptoKey or a Blob. */
export function encode(value: unknown, seen = new Map<unknown, number>()): unknown {
  const leaf = encodeLeaf(value);
  if (leaf || typeof value !== "object" || value === null) return leaf ?? value;
  if (seen.has(value)) return { ref: seen.get(value) };
  seen.set(value, seen.size + 1);
  const encodeChild = (item: unknown): unknown => encode(item, seen);
  if (Array.isArray(value)) return ["a", ...Array.from(value, encodeChild)];
  if (value instanceof Set) return ["s", ...Array.from(value, encodeChild)];
  if (value instanceof Map) return ["m", ...[...value].flat().map(encodeChild)];
  if (isPlainObject(value)) return ["o", ...Object.entries(value).flat().map(encodeChild)];
  throw new TypeError(value.constructor.name);
}

function decodeLeaf({ v, ref, d, bi, r, ta, ab }: Tagged, decodedObjects: unknown[]): unknown {
  if (ref) return decodedObjects[ref - 1];
  if (d !== undefined) return new Date(d ?? Number.NaN);
  if (bi) return BigInt(bi);
  if (r) return new RegExp(r.p, r.f);
  if (ta) return new TYPED_ARRAYS[ta.k](Uint8Array.fromBase64(ta.b).buffer);
  if (ab) return Uint8Array.fromBase64(ab.b).buffer;
  if (v) return CONSTANTS[v];
  throw new TypeError("a value in an unknown encoding");
}

export function decode(encoded: unknown, decodedObjects: unknown[] = []): unknown {
  if (typeof encoded !== "object" || encoded === null) return encoded;
  if (!Array.isArray(encoded)) return decodeLeaf(encoded, decodedObjects);
  const [tag, ...rest] = encoded;
  const container = tag === "a" ? [] : tag === "s" ? new Set() : tag === "m" ? new Map() : {};
  decodedObjects.push(container);
  const parts = rest.map((item) => decode(item, decodedObjects));
  for (const [index, part] of parts.entries()) {
    if (Array.isArray(container)) (container as unknown[]).push(part);
    else if (container instanceof Set) container.add(part);
    else if (index % 2 === 1) continue;
    else if (container instanceof Map) container.set(part, parts[index + 1]);
    else Object.defineProperty(container, String(part), { value: parts[index + 1], enumerable: true });
  }
  return container;
}

import { type AST, RegExpParser, visitRegExpAST } from "@eslint-community/regexpp";
import { RE2JS } from "re2js";

/** Called before each unit of work with its approximate cost, one step being one NFA transition. Throws to abort. */
export type SpendSteps = (steps: number) => void;

/** RE2 source, and an estimate of its compiled program's instruction count. */
interface Translation {
  source: string;
  size: number;
}

/** RE2 rejects a counted repetition that makes more copies than this, nested ones multiplied. */
const MAX_REPEAT = 1000;
const STEPS_PER_INSTRUCTION = 500;
const STEPS_PER_SOURCE_CHAR = 50;
const STEPS_PER_PROPERTY_TABLE = 100_000;
const STEPS_PER_PROPERTY_SCAN = 5_000_000;
const ANY_BUT_NEWLINE = "[^\\n\\r\\x{2028}\\x{2029}]";

const toEscape = (codePoint = 0): string => `\\x{${codePoint.toString(16)}}`;

/** Expands a Unicode property escape that RE2 does not know into ranges, using the native engine's tables. */
function translateProperty(raw: string, spend: SpendSteps): string {
  spend(STEPS_PER_PROPERTY_TABLE);
  try {
    RE2JS.compile(raw);
    return raw;
  } catch {
    spend(STEPS_PER_PROPERTY_SCAN);
  }
  const property = new RegExp(raw, "u");
  const isMember = (codePoint: number): boolean =>
    codePoint <= 0x10ffff && property.test(String.fromCodePoint(codePoint));
  let ranges = "";
  for (let codePoint = 0; codePoint <= 0x10ffff; codePoint += 1) {
    if (!isMember(codePoint)) continue;
    ranges += `${toEscape(codePoint)}-`;
    while (isMember(codePoint + 1)) codePoint += 1;
    ranges += toEscape(codePoint);
  }
  return ranges;
}

function translateClassElement(node: AST.Node, spend: SpendSteps): string {
  if (node.type === "Character") return toEscape(node.value);
  if (node.type === "CharacterClassRange") return `${toEscape(node.min.value)}-${toEscape(node.max.value)}`;
  return node.type === "CharacterSet" && node.kind === "property" ? translateProperty(node.raw, spend) : node.raw;
}

/** Writes `body{min,max}` as a sequence of repetitions that each stay within `MAX_REPEAT`. */
function translateQuantifier({ min, max }: AST.Quantifier, body: Translation, spend: SpendSteps): Translation {
  const copies = max === Infinity ? min : max;
  const chunkCopies = Math.max(1, Math.floor(MAX_REPEAT / body.size));
  spend(copies * body.size * STEPS_PER_INSTRUCTION);
  let source = "";
  for (let written = 0; written < Math.max(copies, 1); written += chunkCopies) {
    spend(body.source.length * STEPS_PER_SOURCE_CHAR);
    const upper = Math.min(chunkCopies, copies - written);
    const isUnbounded = max === Infinity && written + upper === copies;
    source += `(?:${body.source}){${Math.min(upper, Math.max(0, min - written))},${isUnbounded ? "" : upper}}`;
  }
  return { source, size: Math.max(copies, 1) * body.size };
}

function translateNode(node: AST.Node, isReversed: boolean, spend: SpendSteps): Translation {
  const join = (nodes: AST.Node[], separator: string, opening = "(?:"): Translation => {
    const parts = nodes.map((child) => translateNode(child, isReversed, spend));
    const size = parts.reduce((sum, part) => sum + part.size, 0);
    return { source: `${opening}${parts.map(({ source }) => source).join(separator)})`, size: Math.max(size, 1) };
  };
  switch (node.type) {
    case "Alternative":
      return join(isReversed ? node.elements.toReversed() : node.elements, "");
    case "Pattern":
    case "CapturingGroup":
      return join(node.alternatives, "|");
    case "Group":
      if (node.modifiers && node.modifiers.raw !== "i") throw new SyntaxError("The only supported modifier is (?i:…).");
      return join(node.alternatives, "|", node.modifiers ? "(?i:" : "(?:");
    case "Quantifier":
      return translateQuantifier(node, translateNode(node.element, isReversed, spend), spend);
    case "Backreference":
      throw new SyntaxError(`The backreference ${node.raw} cannot be matched in linear time. Remove it.`);
    case "Assertion":
      if ("alternatives" in node) {
        if (isReversed && node.kind === "lookbehind")
          throw new SyntaxError("A pattern cannot have both lookahead and lookbehind. Split it with allOf.");
        return join(node.alternatives, "|", node.negate ? "(?<!" : "(?<=");
      }
      return { source: node.kind === "word" ? node.raw : (node.kind === "start") === isReversed ? "$" : "^", size: 1 };
    case "CharacterClass": {
      const elements = node.elements.map((element) => translateClassElement(element, spend));
      return { source: `[${node.negate ? "^" : ""}${elements.join("")}]`, size: 1 };
    }
    default:
      return { source: node.raw === "." ? ANY_BUT_NEWLINE : `[${translateClassElement(node, spend)}]`, size: 1 };
  }
}

/**
 * Compiles a pattern with the meaning of `new RegExp(pattern, "u").test` for an engine that never backtracks.
 * Throws for invalid or unsupported syntax. RE2JS has lookbehind but no lookahead, so a pattern with a lookahead is
 * reversed and matched against the reversed input.
 */
export function compileLinearRegExp(pattern: string, spend: SpendSteps): Pick<RegExp, "test"> {
  spend(pattern.length * STEPS_PER_INSTRUCTION);
  const tree = new RegExpParser().parsePattern(pattern, 0, pattern.length, { unicode: true });
  let isReversed = false;
  visitRegExpAST(tree, {
    onAssertionEnter({ kind }) {
      isReversed ||= kind === "lookahead";
    },
  });
  const { source, size } = translateNode(tree, isReversed, spend);
  // Each copy of a property escape holds its own table of ranges.
  spend(source.split(/\\p/i).length * STEPS_PER_PROPERTY_TABLE - STEPS_PER_PROPERTY_TABLE);
  const program = RE2JS.compile(RE2JS.translateRegExp(source), RE2JS.LOOKBEHINDS);
  return {
    test(input) {
      spend((input.length + 1) * (size + 10));
      // Matcher uses the NFA. RE2JS.test() would keep a DFA cache of up to 8 MB for each pattern.
      return program.matcher(isReversed ? [...input.toWellFormed()].reverse().join("") : input).find();
    },
  };
}

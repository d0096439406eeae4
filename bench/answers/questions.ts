// All questions and their evidence are model-labelled. Ranking was tuned on `dev` and `more`, and never on `unseen`.
import { readFileSync } from "node:fs";

export const SETS = ["dev", "more", "unseen"];

export function loadQuestions(set) {
  const lines = readFileSync(new URL(`./questions/${set}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => ({ ...JSON.parse(line), set }));
}

// Whitespace and punctuation depend on text extraction, so the comparison ignores them.
const normalizeText = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}%]/gu, "");

export const containsEvidence = (text, { evidence }) =>
  evidence.some((excerpt) => normalizeText(text).includes(normalizeText(excerpt)));

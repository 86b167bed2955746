// Tokens as Weka's ArffLoader reads them: commas and spaces both separate, and % starts a comment.
import { MAX_COLUMNS } from "../../limits.ts";
import type { DatePattern } from "./date-pattern.ts";

/** `Field.native`. */
export interface Attribute {
  /** As written, without a range or a comment. It is empty for a nominal attribute. */
  readonly declaration: string;
  readonly isNumeric?: boolean;
  readonly levels?: readonly string[];
  readonly datePattern?: DatePattern;
}

/** `Schema.native`. */
export interface Relation {
  readonly name: string;
  /** The file's own label. */
  readonly label: string;
  readonly isSparse: boolean;
}

export const WEIGHT = /^\{\s*[\d.][\d.eE+-]*\s*\}$/;
const ESCAPES: Partial<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const MAX_TOKEN_COUNT = 10 * MAX_COLUMNS;
const [STRICT_TOKEN, LENIENT_TOKEN] = ["[^ \t,{}%]+(?:%$)?", "[^ \t,{}]+"].map(
  (word) => new RegExp(`${WEIGHT.source.slice(1, -1)}|['"{},%]|${word}`, "g"),
);

/** A regular expression would overflow its stack on millions of escapes. */
function findQuoteEnd(text: string, start: number): number {
  let index = start + 1;
  while (index < text.length && text[index] !== text[start]) index += text[index] === "\\" ? 2 : 1;
  return index + 1;
}

/**
 * Tokens keep their quotes, and braces and weights are tokens too. With `needsCommas`, as KEEL and other programs write,
 * an unquoted value may be empty or hold spaces.
 */
export function splitTokens(text: string, needsCommas = false): string[] {
  const pattern = needsCommas ? LENIENT_TOKEN : STRICT_TOKEN;
  const tokens: string[] = [];
  let valueStart = -1;
  let followsComma = true;
  pattern.lastIndex = 0;
  for (let match; tokens.length < MAX_TOKEN_COUNT && (match = pattern.exec(text)) && match[0] !== "%";) {
    if (match[0] === "'" || match[0] === '"') pattern.lastIndex = findQuoteEnd(text, match.index);
    const token = text.slice(match.index, pattern.lastIndex);
    const isWord = needsCommas && !"'\"{},".includes(token[0]);
    if (isWord && valueStart >= 0) tokens[tokens.length - 1] = text.slice(valueStart, pattern.lastIndex);
    else if (token !== ",") tokens.push(token);
    else if (needsCommas && followsComma) tokens.push("");
    valueStart = !isWord ? -1 : valueStart < 0 ? match.index : valueStart;
    followsComma = token === ",";
  }
  return tokens;
}

export function unquote(token: string): string {
  if (token.length < 2 || (token[0] !== "'" && token[0] !== '"') || token.at(-1) !== token[0]) return token;
  return token
    .slice(1, -1)
    .replace(/\\(?:([0-3][0-7]{0,2}|[4-7][0-7]?)|(.))/gs, (_, octal: string, character: string) =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[character] ?? character),
    );
}

export function quote(text: string): string {
  if (!/^$|^\?$|^<null>$|[\s\p{Cc},'"%{}\\]/u.test(text)) return text;
  return `'${text.replace(/[\\'\n\r\t]/g, (character) => (character === "'" ? "\\'" : JSON.stringify(character).slice(1, -1)))}'`;
}

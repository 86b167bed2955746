// oxlint-disable-next-line triple-slash-reference -- saxen has no types, and each tsconfig must find these.
/// <reference path="./saxen.d.ts" />
import { decode, Parser } from "saxen";
import { RarefitError } from "../../../data/errors.ts";
import { invalidFile } from "../../limits.ts";

/** Values are as the file has them: text needs `decodeText`. */
export type Attributes = Partial<Record<string, string>>;

interface XmlHandlers {
  readonly onOpen?: (name: string, getAttributes: () => Attributes) => void;
  /** `text` is the decoded content of an element that has no children. */
  readonly onClose?: (name: string, text: string) => void;
  /** A global pattern for whole elements, which bypass the parser, and its handler. */
  readonly fastPath?: readonly [pattern: RegExp, onMatch: (match: RegExpExecArray) => void];
}

/** Phonetic runs, styles that no cell refers to, and extensions. Their children have the names of other elements. */
const SKIPPED_ELEMENTS = new Set(["rPh", "cellStyleXfs", "dxfs", "extLst", "Choice"]);
const MAX_DEPTH = 100;

export const createDamageError = (cause: unknown): RarefitError =>
  invalidFile("The xlsx or zip file is cut short or damaged. Copy or save it again.", cause);

export const isTrue = (value: string | undefined): boolean => value === "1" || value === "true";

/** Normalises line breaks and expands references. saxen's `decode` would truncate a code point to 16 bits. */
export function decodeText(text = ""): string {
  if (!text.includes("&") && !text.includes("\r")) return text;
  return text.replace(/\r\n?|&#(x[\da-f]+|\d+);|&\w+;/gi, (match, code?: string) =>
    code ? String.fromCodePoint(Math.min(Number(`0${code}`), 0x10ffff)) : match[0] === "&" ? decode(match) : "\n",
  );
}

/** Expands the `_xHHHH_` escapes of ST_Xstring (ECMA-376 Part 1, 22.9.2.19). */
export function unescapeString(text: string): string {
  if (!text.includes("_x")) return text;
  return text.replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** Reports local names, so that any prefix and both the Transitional and Strict namespaces match. */
export function parseXml(bytes: Uint8Array | undefined, { onOpen, onClose, fastPath }: XmlHandlers): void {
  if (!bytes) return;
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  const names: string[] = [];
  let text = "";
  let skippedDepth = Infinity;
  let hasProgress = false;
  const parser = new Parser()
    .on("openTag", (qualifiedName, getAttributes) => {
      const name = qualifiedName.slice(qualifiedName.indexOf(":") + 1);
      if (names.push(name) > MAX_DEPTH) throw new Error(`Elements are nested more than ${MAX_DEPTH} deep.`);
      if (SKIPPED_ELEMENTS.has(name)) skippedDepth = Math.min(skippedDepth, names.length);
      if (names.length < skippedDepth) onOpen?.(name, getAttributes);
      text = "";
      hasProgress = true;
    })
    .on("text", (chunk) => (text += decodeText(chunk)))
    .on("cdata", (chunk) => (text += chunk))
    .on("closeTag", () => {
      if (names.length < skippedDepth) onClose?.(names.at(-1)!, text);
      else if (names.length === skippedDepth) skippedDepth = Infinity;
      names.pop();
    });
  try {
    const xml = new TextDecoder(encoding).decode(bytes);
    let offset = 0;
    // A comment or CDATA section may hold text that looks like an element.
    for (const match of fastPath && !xml.includes("<!") ? xml.matchAll(fastPath[0]) : []) {
      hasProgress = match.index === offset;
      if (!hasProgress) parser.write(xml.slice(offset, match.index));
      offset = match.index + match[0].length;
      if (names.length < skippedDepth) fastPath![1](match);
      // saxen rescans an incomplete token on each write, which would take quadratic time.
      if (!hasProgress) break;
    }
    parser.write(xml.slice(offset)).end();
  } catch (error) {
    throw error instanceof RarefitError ? error : createDamageError(error);
  }
}

/** The attributes of the elements with each of `names`, in document order. */
export function findElements(bytes: Uint8Array | undefined, ...names: string[]): Attributes[][] {
  const matches = names.map((): Attributes[] => []);
  parseXml(bytes, { onOpen: (name, getAttributes) => matches[names.indexOf(name)]?.push(getAttributes()) });
  return matches;
}

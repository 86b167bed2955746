// What characters are, by the tokeniser's tables: \p{...} and toLowerCase follow each engine's version of Unicode.
import { type Exports, kernel } from "../wasm/generated/characters.ts";

/** The kinds of assembly/text/unicode.ts, with digits told from letters. */
export const Kind = { special: 0, letter: 1, mark: 2, unspaced: 3, space: 4, digit: 5 } as const;

/** Each script's 0 in Unicode 17, which its other nine digits follow. */
const ZEROS = [
  0x30, 0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6, 0xe50, 0xed0, 0xf20,
  0x1040, 0x1090, 0x17e0, 0x1810, 0x1946, 0x19d0, 0x1a80, 0x1a90, 0x1b50, 0x1bb0, 0x1c40, 0x1c50, 0xa620, 0xa8d0,
  0xa900, 0xa9d0, 0xa9f0, 0xaa50, 0xabf0, 0xff10, 0x104a0, 0x10d30, 0x10d40, 0x11066, 0x110f0, 0x11136, 0x111d0,
  0x112f0, 0x11450, 0x114d0, 0x11650, 0x116c0, 0x116d0, 0x116da, 0x11730, 0x118e0, 0x11950, 0x11bf0, 0x11c50, 0x11d50,
  0x11da0, 0x11de0, 0x11f50, 0x16130, 0x16a60, 0x16ac0, 0x16b50, 0x16d70, 0x1ccf0, 0x1d7ce, 0x1d7d8, 0x1d7e2, 0x1d7ec,
  0x1d7f6, 0x1e140, 0x1e2f0, 0x1e4f0, 0x1e5f1, 0x1e950, 0x1fbf0,
];
const UNDERSCORE = 0x5f;
const LAST_SINGLE_UNIT = 0xffff;
const UNKNOWN = 0xff;
const NOT_ASCII = /[^\0-\x7f]/;
/** The commonest letters that neither composing nor lowering changes, in any order. Most words have no others. */
const ONLY_PLAIN = /^[a-zß-öø-ÿά-ώа-џ\u05d0-\u05ea\u0621-\u064aぁ-ゖァ-ヺ一-鿿가-힣]*$/;

let tables: Exports | undefined;
let knownKinds: Uint8Array | undefined;

function unicode(): Exports {
  // The tables are static, so they may outlive the loan.
  return (tables ??= kernel.borrowSync(({ wasm }) => wasm));
}

export function kindOf(code: number): number {
  if (code > LAST_SINGLE_UNIT) return findKind(code);
  knownKinds ??= new Uint8Array(LAST_SINGLE_UNIT + 1).fill(UNKNOWN);
  return knownKinds[code] === UNKNOWN ? (knownKinds[code] = findKind(code)) : knownKinds[code];
}

function findKind(code: number): number {
  if (code === UNDERSCORE) return Kind.special;
  const kind = unicode().kindOf(code);
  return kind === Kind.letter && ZEROS.some((zero) => code >= zero && code < zero + 10) ? Kind.digit : kind;
}

/** The number of UTF-16 units that a character takes. */
export function widthOf(code: number): number {
  return code > LAST_SINGLE_UNIT ? 2 : 1;
}

export function lowerCase(word: string): string {
  if (!NOT_ASCII.test(word)) return word.toLowerCase();
  if (ONLY_PLAIN.test(word)) return word;
  let small = "";
  for (const character of word.replace(/(?<=.)Σ$/, "ς"))
    small += String.fromCodePoint(unicode().smallOf(character.codePointAt(0)!));
  return small;
}

/** The form in which a word is looked up in a list, whatever its case, composition and kind of apostrophe. */
export function foldWord(word: string): string {
  if (!NOT_ASCII.test(word)) return word.toLowerCase();
  return ONLY_PLAIN.test(word) ? word : lowerCase(word.normalize("NFC")).replaceAll("’", "'");
}

import { EMOJI, normalizeText } from "./text.ts";

const UNSPACED = String.raw`(?=[\p{L}\p{Nl}\p{No}])[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]`;
const MARK = String.raw`[\p{M}\p{Join_Control}]`;
const LETTER = String.raw`(?!${UNSPACED})[\p{L}\p{N}_]`;
const WORD = new RegExp(`${UNSPACED}${MARK}*|${EMOJI}|${LETTER}(?:${LETTER}|${MARK})*`, "gu");

/** A text's words in order, by a regular expression. */
export const slowWords = (text) => normalizeText(text).match(WORD) ?? [];

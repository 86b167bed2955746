/**
 * A fitted step stores the version that it was fitted with, and keeps using it. Version 1 drops emoji and splits words at
 * invisible characters.
 */
export interface Tokenized {
  /** Absent in model files of version 1. */
  readonly tokenizerVersion?: number;
}

export const TOKENIZER_VERSION = 2;

export const getTokenizerVersion = ({ tokenizerVersion = 1 }: Tokenized): number => tokenizerVersion;

/**
 * Invisible format characters, variation selectors, skin tones and emoji tags. Joiners stay in the scripts from Hebrew to
 * Mongolian, where they are part of the spelling.
 */
const IGNORED_CHARACTERS =
  /[\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff\u{e0000}-\u{e007f}]|[\ufe00-\ufe0f]|\p{Emoji_Modifier}|(?<![\u0590-\u18af])\p{Join_Control}/gu;

export const stripIgnoredCharacters = (text: string): string => text.replace(IGNORED_CHARACTERS, "");

import * as option from "../../step/option.ts";
import type { Schema } from "../../step/read-options.ts";
import { COUNT_OPTIONS } from "../../text/options.ts";

export interface CharacterOptions {
  /** Default true. */
  readonly lowercase: boolean;
  /** Remove punctuation, symbols and emoji, but for an apostrophe within a word. Default true. */
  readonly removeSpecialCharacters: boolean;
  /** Remove the digits of every script. Default false. */
  readonly removeDigits: boolean;
}

export interface CleanTextOptions extends CharacterOptions {
  /** Words to drop, in whatever case they come. None by default: "not" may be the word that matters. */
  readonly stopWords: readonly string[];
  /** Gives the form that replaces a word, or "" to drop it. Its answers are remembered. */
  readonly lemmatizer?: (word: string) => string;
}

export const CHARACTER_OPTIONS: Schema<CharacterOptions> = {
  lowercase: option.flag(true),
  removeSpecialCharacters: option.flag(true),
  removeDigits: option.flag(false),
};

export const CLEAN_TEXT_OPTIONS: Schema<CleanTextOptions> = {
  ...CHARACTER_OPTIONS,
  stopWords: COUNT_OPTIONS.stopWords,
  lemmatizer: option.callback(),
};

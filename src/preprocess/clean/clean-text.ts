import { readTexts, type Texts } from "../../data/input.ts";
import type { Definition } from "../../step/spec.ts";
import { defineTransformer, type Transformer } from "../../step/transformer.ts";
import { stripIgnoredCharacters, type Tokenized, TOKENIZER_VERSION } from "../../text/tokenizer-version.ts";
import { textCleaner } from "./cleaner.ts";
import { CLEAN_TEXT_OPTIONS, type CleanTextOptions } from "./options.ts";

/** Makes a cleaning step whose own options, which can be plain data, stand for those of `cleanText`. */
export function defineCleaner<Options>(
  definition: Definition<Options>,
  expand: (options: Options) => CleanTextOptions,
): (options?: Partial<Options>) => Transformer<Texts, string[], Tokenized | null> {
  return defineTransformer<Options, Texts, string[], Tokenized | null>({
    ...definition,
    fit({ X }) {
      readTexts(X);
      return { state: { tokenizerVersion: TOKENIZER_VERSION } };
    },
    async transform({ X, state, options, job }) {
      const texts = readTexts(X);
      const expanded = expand(options);
      const clean = textCleaner(expanded);
      // The state is null in model files of tokeniser version 1.
      const stripsIgnored = state !== null && expanded.removeSpecialCharacters;
      const cleaned: string[] = [];
      await job.inRanges("cleaning texts", texts.length, (start, end) => {
        for (let row = start; row < end; row++)
          cleaned.push(clean(stripsIgnored ? stripIgnoredCharacters(texts[row]) : texts[row]));
      });
      return cleaned;
    },
  });
}

/**
 * Turns texts of any script into tidier texts, with single spaces. For English stop words and lemmas, see
 * `cleanEnglish` in rarefit/english.
 *
 * @example
 * const { X } = await cleanText({ removeDigits: true }).fitTransform(["Pump 7 ISN'T on!"]); // ["pump isn't on"]
 */
export const cleanText = defineCleaner<CleanTextOptions>(
  { name: "cleanText", options: CLEAN_TEXT_OPTIONS },
  (options) => options,
);

import { type Augmenter, defineAugmenter } from "../augment/augmenter.ts";
import { RarefitError, show } from "../data/errors.ts";
import type { Schema } from "../step/read-options.ts";
import { bySentence } from "./by-sentence.ts";
import { mask, translateSentences, type TranslatingOptions, translatingOptions } from "./translating.ts";
import { LANGUAGE, requireOptions } from "./translator.ts";

export interface TranslationOptions extends TranslatingOptions {
  /** The language of the variants. */
  readonly to: string;
}

const OPTIONS: Schema<TranslationOptions> = { ...translatingOptions(0.3), to: LANGUAGE };

/**
 * Makes training texts in another language. A text is translated whole or not at all.
 *
 * @example await augment(translation({ from: "en", to: "hi" }), { perText: 1 }).resample(texts, labels);
 */
export const translation: (options: Partial<TranslationOptions> & { from: string; to: string }) => Augmenter =
  defineAugmenter<TranslationOptions>({
    name: "translation",
    options: OPTIONS,
    check(options) {
      requireOptions("translation", OPTIONS, options, ["from", "to"]);
      if (options.from !== options.to) return;
      throw new RarefitError(
        "INVALID_OPTION",
        `translation: from and to are both ${show(options.to)}. For variants in one language, use backTranslation.`,
      );
    },
    async vary({ texts, random, options, job }) {
      const { from, to } = options;
      const translated = await bySentence(texts, random, async (sentences) => {
        const masked = sentences.map((sentence) => ({ ...sentence, ...mask(sentence.text, options) }));
        const made = await translateSentences(masked, { from, to }, options, job);
        return made.map((text, index) => text && masked[index].restore(text));
      });
      if (translated.includes(undefined)) {
        job.note(
          "TRANSLATIONS_DROPPED",
          "translation dropped translations that were incomplete, or lost a number, an address or a placeholder.",
        );
      }
      return translated.map((text, place) => text ?? texts[place]);
    },
  });

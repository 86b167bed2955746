import { type Augmenter, type AugmenterCall, defineAugmenter } from "../augment/augmenter.ts";
import { negationTest } from "../augment/negations.ts";
import { PROTECT_OPTIONS } from "../augment/protect.ts";
import { findWords } from "../augment/words.ts";
import { RarefitError, show } from "../data/errors.ts";
import { randomBelow, randomStream } from "../data/random.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { bySentence, type Sentence } from "./by-sentence.ts";
import { mask, translateSentences, type TranslatingOptions, translatingOptions } from "./translating.ts";
import { isLanguage, LANGUAGE, requireOptions } from "./translator.ts";

export interface BackTranslationOptions extends TranslatingOptions {
  /** The language to pass through, or several, of which each sentence draws one. */
  readonly via: string | readonly string[];
  /** The words that negate, besides those that end in "n't". Needed unless `from` is English. */
  readonly negations?: readonly string[];
}

const NAME = "backTranslation";
const OPTIONS: Schema<BackTranslationOptions> = {
  ...translatingOptions(0.7),
  via: option.custom(LANGUAGE.fallback, 'a language code such as "de", or a list of them', (value) =>
    Array.isArray(value) ? value.length > 0 && value.every(isLanguage) : isLanguage(value),
  ),
  negations: { ...PROTECT_OPTIONS.negations, fallback: undefined },
};

/**
 * Paraphrases texts by translating them into another language and back. A sentence that lost or gained a negation on
 * the way, or lost a number, an address or a placeholder, stays as it was.
 *
 * @example await augment(backTranslation({ from: "en", via: ["de", "fr"] })).resample(texts, labels);
 */
export const backTranslation: (
  options: Partial<BackTranslationOptions> & Pick<BackTranslationOptions, "from" | "via">,
) => Augmenter = defineAugmenter<BackTranslationOptions>({
  name: NAME,
  options: OPTIONS,
  check(options) {
    requireOptions(NAME, OPTIONS, options, ["from", "via"]);
    const { from, via, protect, negations } = options;
    if ([via].flat().includes(from))
      throw new RarefitError("INVALID_OPTION", `${NAME}: via must name other languages than ${show(from)}.`);
    if (protect && !negations && !/^eng?([-_]|$)/i.test(from)) {
      throw new RarefitError(
        "INVALID_OPTION",
        `${NAME} checks negations for English unless told otherwise. List those of ${show(from)} in negations, so that a variant that lost one is dropped, or give [] to go without.`,
      );
    }
  },
  async vary(call) {
    const { texts, random, options, job } = call;
    const negationsIn = negationCounter(options);
    const varied = await bySentence(texts, random, async (sentences) => {
      const masked = sentences.map((sentence) => ({ ...sentence, ...mask(sentence.text, options) }));
      const returned = await roundTrips(masked, call);
      return sentences.map(({ text }, index) => {
        const variant = returned[index] && masked[index].restore(returned[index]);
        if (variant && negationsIn(variant) === negationsIn(text)) return variant;
        job.note(
          "TRANSLATIONS_DROPPED",
          `${NAME} dropped translations that were incomplete, or changed a negation, a number, an address or a placeholder.`,
        );
        return text;
      });
    });
    return varied as string[];
  },
});

/** Only the way back is sampled: the way out is then paid for once, and errors do not add up. */
async function roundTrips(
  sentences: readonly Sentence[],
  { options, job }: AugmenterCall<BackTranslationOptions>,
): Promise<(string | undefined)[]> {
  const { from } = options;
  const pivots = [options.via].flat();
  const drawn = sentences.map(({ random }) => randomBelow(randomStream(random!(0), "pivot"), 0, pivots.length));
  const returned = sentences.map((): string | undefined => undefined);
  for (const [number, pivot] of pivots.entries()) {
    const indices = [...sentences.keys()].filter((index) => drawn[index] === number);
    const outward = indices.map((index) => ({ text: sentences[index].text }));
    const abroad = (await translateSentences(outward, { from, to: pivot }, options, job)).flatMap((text, place) =>
      text ? { text, index: indices[place], random: sentences[indices[place]].random } : [],
    );
    const home = await translateSentences(abroad, { from: pivot, to: from }, options, job);
    for (const [place, { index }] of abroad.entries()) returned[index] = home[place];
  }
  return returned;
}

function negationCounter(options: BackTranslationOptions): (text: string) => number {
  const { protect, negations = PROTECT_OPTIONS.negations.fallback } = options;
  const negates = negationTest(negations);
  return (text) => (protect ? findWords(text).filter((word) => negates(word, text)).length : 0);
}

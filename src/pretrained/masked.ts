// Contextual augmentation (Kobayashi 2018), with a masked language model of the BERT family.
import { type Augmenter, defineAugmenter } from "../augment/augmenter.ts";
import { chooseInOrder, editCount, type EditOptions, matchCase, RATE_OPTIONS } from "../augment/edits.ts";
import { editableWords } from "../augment/protect.ts";
import type { Word } from "../augment/words.ts";
import { substream } from "../data/random.ts";
import * as option from "../step/option.ts";
import { type Filler, fillMasks, type Gap } from "./fill-masks.ts";
import { loadModel } from "./load.ts";
import { type ModelOptions, modelOptions } from "./options.ts";
import { isReadable, isUnspaced, wholeWords } from "./whole-words.ts";

export interface MaskedOptions extends EditOptions, ModelOptions {
  /** Words are drawn from this many of the likeliest, by their probability. Default 10. */
  readonly topK: number;
  /** How many tokens the model reads on each side of an edit. Default 32. */
  readonly context: number;
}

/** An edit at a word, given the next editable one. The new word takes the place of the text from `start` to its end. */
type Edit = (word: Word, next: Word | undefined) => { start: number } & Pick<Gap, "avoid" | "write">;

/** Neighbouring edits are made in different rounds, so that the later one fits the earlier. */
const ROUNDS = 3;

/**
 * Replaces words with others that a masked language model finds likely in their place. It never writes a negation, but
 * may write an opposite, such as "bad" for "good". The default model, Xenova/distilbert-base-uncased, reads English.
 *
 * @example await augment(maskedReplacement({ rate: 0.15 })).resample(texts, labels);
 */
export const maskedReplacement = defineMasked("maskedReplacement", ({ text, start }) => ({
  start,
  avoid: [text],
  // The capital of "I" says nothing about its place.
  write: (word) => (start > 0 && /^I\b/.test(text) ? word : matchCase(text, word)),
}));

/**
 * Inserts words that a masked language model finds likely, each after an unprotected word.
 *
 * @example await augment(maskedInsertion()).resample(texts, labels);
 */
export const maskedInsertion = defineMasked("maskedInsertion", ({ text, end }, next) => ({
  start: end,
  avoid: [text, next?.text ?? ""],
  write: (word) => (isUnspaced(word) ? word : ` ${word}`),
}));

function defineMasked(name: string, edit: Edit): (options?: Partial<MaskedOptions>) => Augmenter {
  return defineAugmenter<MaskedOptions, Filler>({
    name,
    options: {
      ...RATE_OPTIONS,
      ...modelOptions("Xenova/distilbert-base-uncased"),
      topK: option.integerUpTo(10, 1000),
      context: option.integer(32),
    },
    batchSize: 256,
    async prepare({ options, job }) {
      const loaded = await loadModel(name, "AutoModelForMaskedLM", options, job);
      return { loaded, wordOf: wholeWords(loaded, options.negations) };
    },
    async vary({ texts, random, prepared, options, job }) {
      const wordsOf = editableWords(options);
      const rounds = Array.from({ length: ROUNDS }, (): Gap[] => []);
      const drafts = texts.map((text, place) => {
        const editable = wordsOf(text);
        const words = editable.filter((word) => isReadable(prepared.loaded, word.text));
        if (words.length < editable.length / 2) {
          const remedy = "Choose a model for their language.";
          job.note("UNKNOWN_SCRIPT", `${name} left texts alone that ${options.model} cannot read. ${remedy}`);
          return [text];
        }
        const stream = random(place);
        const pieces: string[] = [];
        let done = 0;
        const chosen = chooseInOrder([...words.keys()], editCount(options.rate, words.length), stream);
        for (const [count, index] of chosen.entries()) {
          const { text: word, end } = words[index];
          const { start, avoid, write } = edit(words[index], words[index + 1]);
          const piece = pieces.push(text.slice(done, start), text.slice(start, end)) - 1;
          rounds[count % ROUNDS].push({ pieces, piece, word, avoid, write, random: substream(stream, ~count) });
          done = end;
        }
        pieces.push(text.slice(done));
        return pieces;
      });
      for (const gaps of rounds) await fillMasks(gaps, prepared, options, job);
      return drafts.map((pieces) => pieces.join(""));
    },
  });
}

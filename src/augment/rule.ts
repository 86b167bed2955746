import type { Label } from "../data/labels.ts";
import type { Random } from "../data/random.ts";
import type { Job } from "../step/job.ts";
import type { Definition } from "../step/spec.ts";
import { type Augmenter, type Corpus, defineAugmenter } from "./augmenter.ts";
import { editCount, type EditOptions } from "./edits.ts";
import { editableWords } from "./protect.ts";
import type { Word } from "./words.ts";

/** Makes `count` edits at a text's unprotected `words`. */
export type Edit = (text: string, words: readonly Word[], count: number, random: Random, label?: Label) => string;

export interface RuleCall<Options> {
  readonly corpus: Corpus;
  readonly options: Options;
  readonly job: Job;
  readonly wordsOf: (text: string) => Word[];
}

interface RuleDefinition<Options> extends Definition<Options> {
  /** Called once for each corpus. */
  readonly edit: (call: RuleCall<Options>) => Edit | Promise<Edit>;
}

/** Makes an augmenter's factory from an edit of one text, and sees to `rate` and protection. */
export function defineRule<Options extends EditOptions>(
  definition: RuleDefinition<Options>,
): (options?: Partial<Options>) => Augmenter {
  return defineAugmenter<Options, { wordsOf: (text: string) => Word[]; edit: Edit }>({
    ...definition,
    async prepare(call) {
      const wordsOf = editableWords(call.options);
      return { wordsOf, edit: await definition.edit({ ...call, wordsOf }) };
    },
    vary: ({ texts, labels, random, options, prepared: { wordsOf, edit } }) =>
      texts.map((text, place) => {
        const words = wordsOf(text);
        return edit(text, words, editCount(options.rate, words.length), random(place), labels?.[place]);
      }),
  });
}

import { sum } from "../data/arrays.ts";
import { RarefitError, show } from "../data/errors.ts";
import type { Data, TableInput, Texts } from "../data/input.ts";
import { growClasses } from "../resample/by-class.ts";
import { type SamplingOptions, samplingOptions } from "../resample/strategy.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { partOfOrigin } from "../step/rows/origin.ts";
import type { Addition, Plan } from "../step/rows/plan.ts";
import { restoreForm } from "../step/rows/restore.ts";
import { assembleSampler, defineSampler, type Sampler, type SamplerCall } from "../step/sampler.ts";
import type { Augmenter } from "./augmenter.ts";
import { isAugmenter } from "./compose.ts";
import { type Filter, filterOption } from "./filter.ts";
import { SeenTexts } from "./seen-texts.ts";
import { textColumn, withDeclaredTexts } from "./text-column.ts";
import { augmentedCounts, variantLots } from "./variant-lots.ts";

export interface AugmentOptions extends SamplingOptions {
  /** In place of a strategy: add this many variants of every text, in all classes. */
  readonly perText?: number;
  /** For a table or records: the column to vary. The other cells are copied. */
  readonly column?: string;
  /**
   * Draws a variant again if it seems to have changed class: to a classifier, or by its nearest training text under a
   * transformer such as `sentenceEmbeddings()`. It is fitted to the texts that `augment` gets.
   */
  readonly filter?: Filter;
}

const OPTIONS: Schema<AugmentOptions> = {
  ...samplingOptions("over"),
  perText: option.integer(undefined),
  column: option.custom(undefined, "a column's name", (value) => typeof value === "string"),
  filter: filterOption,
};

/**
 * Grows classes of texts with an augmenter's variants, to exact counts. Every text of a class is used equally often,
 * and one that yields nothing new is copied, with a note.
 *
 * @example
 * const model = await pipeline(augment(wordShuffle()), tfidf({ ngramRange: [1, 2] }), logisticRegression()).fit(texts, y);
 */
export function augment(
  augmenter: Augmenter,
  options: Partial<AugmentOptions> & { column: string },
): Sampler<TableInput>;
export function augment(augmenter: Augmenter, options?: Partial<AugmentOptions>): Sampler<Texts>;
export function augment(augmenter: Augmenter, given?: Partial<AugmentOptions>): Sampler {
  if (!isAugmenter(augmenter)) {
    throw new RarefitError(
      "INVALID_OPTION",
      `augment: the first argument must be an augmenter, such as wordShuffle(), but is ${show(augmenter)}.`,
    );
  }
  const { spec, draft } = defineSampler<AugmentOptions>({
    name: "augment",
    options: OPTIONS,
    check({ perText, strategy }) {
      if (perText === undefined || strategy === "auto") return;
      throw new RarefitError("INVALID_OPTION", "augment: perText and strategy both set the counts. Give only one.");
    },
    plan: (call) => planVariants(augmenter, call),
  })(given);

  const column = given?.column;
  const options = Object.freeze({ augmenter: augmenter.spec, ...spec.options });
  return assembleSampler(Object.freeze({ ...spec, options }), async (X, y, run, inParts) => {
    const table = withDeclaredTexts(X, column);
    const drafted = await draft(table ?? X, y, run, inParts);
    if (!table) return drafted;
    const { write, origin } = drafted;
    return {
      ...drafted,
      write: async (rows) => restoreForm(X, (await write(rows)) as Data, rows ? partOfOrigin(origin, rows) : origin),
    };
  });
}

async function planVariants(augmenter: Augmenter, call: SamplerCall<AugmentOptions>): Promise<Plan> {
  const { texts } = textColumn(call.X, call.options.column);
  const targets = augmentedCounts(call);
  const seen = new SeenTexts(sum(targets));
  for (const text of texts) seen.add(text ?? "");
  const { lotsOf, finish } = variantLots(augmenter, call, { count: texts.length, seen, placeOf: (row) => row });
  const plan = await growClasses(
    call,
    async (change) => {
      const additions: Addition[] = [];
      for await (const addition of lotsOf(change)) additions.push(addition);
      return additions;
    },
    targets,
  );
  finish?.();
  return plan;
}

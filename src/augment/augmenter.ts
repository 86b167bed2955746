import { counted, isRecord, RarefitError, show } from "../data/errors.ts";
import { readTexts, type Texts } from "../data/input.ts";
import { checkLength, type Label, type Labels } from "../data/labels.ts";
import { type Random, substream } from "../data/random.ts";
import { Job, type Note, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { type Definition, type Spec, specify } from "../step/spec.ts";

export interface VaryOptions {
  /** Default 0. */
  readonly seed: number;
  /** For each text, the number that picks its random stream. Default: its index. */
  readonly positions?: ArrayLike<number>;
  /** Each text's class, for augmenters that write to a label. */
  readonly labels?: Labels;
  /** What the augmenter may learn from. Default: the texts to vary. */
  readonly corpus?: Corpus;
}

/** The training texts. `augment` hands over all that it was given, so that nothing is learned from test rows. */
export interface Corpus {
  readonly texts: Texts;
  readonly labels?: Labels;
}

/** Turns texts into variants of them. `augment` makes a sampler of it. */
export interface Augmenter {
  readonly kind: "augmenter";
  readonly spec: Spec;
  /** One variant of each text, which may equal it. It depends on the seed, the position and the corpus, not on its batch. */
  readonly vary: (
    texts: Texts,
    options?: Partial<VaryOptions>,
    run?: Run,
  ) => Promise<{ texts: string[]; notes: readonly Note[] }>;
}

export interface AugmenterCall<Options, Prepared = undefined> {
  /** One batch. */
  readonly texts: Texts;
  readonly labels: readonly Label[] | undefined;
  /** The random stream of the text at a place in the batch. */
  readonly random: (place: number) => Random;
  readonly prepared: Prepared;
  readonly options: Options;
  readonly job: Job;
}

export interface AugmenterDefinition<Options, Prepared = undefined> extends Definition<Options> {
  /** Works out what all batches need, once for each corpus. */
  readonly prepare?: (call: { corpus: Corpus; options: Options; job: Job }) => Prepared | Promise<Prepared>;
  /** The most texts that `vary` gets at once. Default 64. */
  readonly batchSize?: number;
  /** Returns one variant for each text, in order. A text that cannot be varied is returned as it is. */
  readonly vary: (call: AugmenterCall<Options, Prepared>) => Texts | Promise<Texts>;
}

const VARY_OPTIONS: Schema<VaryOptions> = {
  seed: option.seed(),
  positions: option.list(),
  labels: option.list(),
  corpus: option.custom(undefined, "an object with texts", (value) => isRecord(value) && Array.isArray(value.texts)),
};

/**
 * Makes an augmenter's factory from a function that varies a batch of texts.
 *
 * @example
 * const exclaim = defineAugmenter({
 *   name: "exclaim",
 *   options: {},
 *   vary: ({ texts, random }) => texts.map((text, place) => text + "!".repeat(1 + 3 * random(place)(0))),
 * });
 */
export function defineAugmenter<Options, Prepared = undefined>(
  definition: AugmenterDefinition<Options, Prepared>,
): (options?: Partial<Options>) => Augmenter {
  const { name } = definition;
  const { batchSize } = readOptions(name, { batchSize: option.integer(64) }, { batchSize: definition.batchSize });
  return (given) => {
    const { spec, options } = specify(definition, given);
    const preparedFor = new WeakMap<Corpus, Prepared>();

    const vary: Augmenter["vary"] = async (texts, varying, run) => {
      const job = new Job(run);
      const { length } = readTexts(texts, "texts");
      const read = readOptions<VaryOptions>(`${name}.vary`, VARY_OPTIONS, varying);
      const { seed, positions, labels, corpus = { texts, labels } } = read;
      if (positions) checkLength(positions, "positions", length);
      if (labels) checkLength(labels, "labels", length);
      if (!preparedFor.has(corpus)) checkCorpus(corpus);
      const prepared = (preparedFor.get(corpus) ?? (await definition.prepare?.({ corpus, options, job }))) as Prepared;
      preparedFor.set(corpus, prepared);

      const streams = job.random(seed, name);
      const variants: string[] = [];
      for (let first = 0; first < length; first += batchSize) {
        const batch = texts.slice(first, first + batchSize);
        const made = await definition.vary({
          texts: batch,
          labels: labels && batch.map((_, place) => labels[first + place]),
          random: (place) => substream(streams, positions?.[first + place] ?? first + place),
          prepared,
          options,
          job,
        });
        for (const variant of readVariants(name, made, batch.length)) variants.push(variant);
        await job.checkpoint("varying texts", variants.length, length);
      }
      return { texts: variants, notes: job.notes };
    };
    return Object.freeze({ kind: "augmenter", spec, vary });
  };
}

function checkCorpus({ texts, labels }: Corpus): void {
  const { length } = readTexts(texts, "corpus.texts");
  if (labels) checkLength(labels, "corpus.labels", length);
}

function readVariants(name: string, made: unknown, count: number): Texts {
  if (Array.isArray(made) && made.length === count && made.every((text) => typeof text === "string")) return made;
  throw new RarefitError(
    "INVALID_INPUT",
    `${name}: vary got ${counted(count, "text")} and must return a string for each, but returned ${show(made)}. Return a text that cannot be varied as it is.`,
  );
}

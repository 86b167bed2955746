// Augmenters made of others.
import { indicesWhere, listOf, pick, sum } from "../data/arrays.ts";
import { isRecord, RarefitError, show } from "../data/errors.ts";
import type { Texts } from "../data/input.ts";
import { randomBelow } from "../data/random.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { type Augmenter, type AugmenterCall, type Corpus, defineAugmenter } from "./augmenter.ts";

interface Members {
  readonly augmenters: readonly Augmenter[];
}

export interface OneOfOptions {
  /** How often each augmenter is chosen, against the others. Default: equally often. */
  readonly weights?: readonly number[];
}

export interface SometimesOptions {
  /** The chance that a text is varied. Default 0.5. */
  readonly probability: number;
}

/** Members cut their own batches, and a model sorts the more texts by length, the more it gets. */
const BATCH_SIZE = 1 << 16;
const POSITIONS = 0x7fff_ffff;

export function isAugmenter(value: unknown): value is Augmenter {
  return isRecord(value) && value.kind === "augmenter";
}

/** `takes` says whether the member in a slot varies a text, given one draw from 0 to 1 for that text. */
function defineComposite<Options>(
  name: string,
  options: Schema<Options>,
  takes: (slot: number, draw: number, options: Options & Members) => boolean,
  check?: (options: Options & Members) => void,
): (given: readonly unknown[]) => Augmenter {
  const factory = defineAugmenter<Options & Members, Corpus>({
    name,
    options: { ...options, augmenters: option.list() } as Schema<Options & Members>,
    batchSize: BATCH_SIZE,
    check,
    prepare: ({ corpus }) => corpus,
    async vary(call) {
      const texts = [...call.texts];
      for (const slot of call.options.augmenters.keys()) {
        const places = indicesWhere(texts.length, (place) => takes(slot, call.random(place)(0), call.options));
        if (places.length === 0) continue;
        for (const [index, text] of (await varyBy(slot, texts, places, call)).entries()) texts[places[index]] = text;
      }
      return texts;
    },
  });
  return (given) => {
    const hasOptions = given.at(-1) === undefined || (isRecord(given.at(-1)) && !("kind" in (given.at(-1) as object)));
    const augmenters = readMembers(name, hasOptions ? given.slice(0, -1) : given);
    return factory({ ...readOptions(name, options, hasOptions ? given.at(-1) : undefined), augmenters });
  };
}

async function varyBy(
  slot: number,
  texts: Texts,
  places: Int32Array,
  { options, labels, random, prepared: corpus, job }: AugmenterCall<Members, Corpus>,
): Promise<Texts> {
  // Each slot has streams of its own, or a second swap would undo the first.
  const positions = places.map((place) => randomBelow(random(place), 1 + slot, POSITIONS));
  const varying = { positions, labels: labels && pick(labels, places), corpus };
  const varied = await options.augmenters[slot].vary(pick(texts, places), varying, job.control);
  job.adopt(varied.notes);
  return varied.texts;
}

function readMembers(name: string, members: readonly unknown[]): readonly Augmenter[] {
  if (members.length > 0 && members.every(isAugmenter)) return members;
  const place = members.findIndex((member) => !isAugmenter(member));
  const found = place < 0 ? "got none" : `argument ${place + 1} is ${show(members[place])}`;
  throw new RarefitError("INVALID_OPTION", `${name} takes augmenters one by one, such as randomSwap(), but ${found}.`);
}

const sequence = defineComposite("inSequence", {}, () => true);

const choice = defineComposite<OneOfOptions>(
  "oneOf",
  {
    weights: option.custom(
      undefined,
      "an array of numbers above 0",
      (value) => Array.isArray(value) && value.every(option.positive(1).accepts),
    ),
  },
  (slot, draw, { augmenters, weights = listOf(augmenters.length, () => 1) }) => {
    const upTo = (end: number) => sum(weights.slice(0, end)) / sum(weights);
    return upTo(slot) <= draw && draw < upTo(slot + 1);
  },
  ({ augmenters, weights }) => {
    if (weights === undefined || weights.length === augmenters.length) return;
    const counts = `${weights.length} for ${augmenters.length}`;
    throw new RarefitError("INVALID_OPTION", `oneOf needs a weight for each augmenter, but has ${counts}.`);
  },
);

const chance = defineComposite<SometimesOptions>(
  "sometimes",
  { probability: option.share(0.5) },
  (_, draw, { probability }) => draw < probability,
);

/**
 * Applies augmenters one after another.
 *
 * @example inSequence(randomSwap(), keyboardSlips());
 */
export function inSequence(...augmenters: readonly Augmenter[]): Augmenter {
  return sequence(augmenters);
}

/**
 * Applies one of the augmenters, chosen anew for each variant.
 *
 * @example oneOf(randomSwap(), randomDeletion(), { weights: [3, 1] });
 */
export function oneOf(...given: readonly Augmenter[] | readonly [...Augmenter[], OneOfOptions]): Augmenter {
  return choice(given);
}

/**
 * Applies an augmenter to a share of the texts, and leaves the rest. It is meant as a part of a sequence.
 *
 * @example inSequence(randomSwap(), sometimes(keyboardSlips(), { probability: 0.2 }));
 */
export function sometimes(augmenter: Augmenter, options?: Partial<SometimesOptions>): Augmenter {
  return chance([augmenter, options]);
}

import { RarefitError } from "../data/errors.ts";
import type { Random } from "../data/random.ts";
import type { Job } from "../step/job.ts";
import { runInBatches } from "./batches.ts";
import type { Loaded } from "./load.ts";
import { type Encoded, frameOf, tokensOf } from "./tokens.ts";
import { drawToken, isUnspaced, plainWord, type WordOfToken } from "./whole-words.ts";

/** A place where a model is to put a word. */
export interface Gap {
  /** The text, cut around all its gaps. Filling a gap writes `pieces[piece]`. */
  readonly pieces: string[];
  readonly piece: number;
  /** The word that is replaced or followed. The new one is spaced like it. */
  readonly word: string;
  /** What must not go here. */
  readonly avoid: readonly string[];
  readonly write: (word: string) => string;
  readonly random: Random;
}

export interface Filler {
  readonly loaded: Loaded;
  readonly wordOf: WordOfToken;
}

export interface FillOptions {
  readonly topK: number;
  readonly context: number;
  readonly batchSize: number;
}

/** Enough to yield the tokens of the context in nearly any text. */
const CHARACTERS_PER_TOKEN = 8;
/** Each token of a batch has a logit for every word of the vocabulary. */
const BATCH_TOKENS = 512;

/** Fills each gap from the tokens around it alone, so that a text of any length takes the same time for each. */
export async function fillMasks(gaps: readonly Gap[], filler: Filler, options: FillOptions, job: Job): Promise<void> {
  const { loaded, wordOf } = filler;
  const mask = loaded.tokenizer.mask_token_id as number | undefined;
  if (mask === undefined)
    throw new RarefitError("INVALID_OPTION", "The model has no mask token. Choose a masked language model.");
  const frame = frameOf(loaded, 2 * options.context + 1);
  const reach = (frame.room - 1) >> 1;
  const places: number[] = [];
  const inputs: Encoded[] = [];
  for (const gap of gaps) {
    const { before, after } = textAround(gap, reach * CHARACTERS_PER_TOKEN);
    // In byte-pair vocabularies, the space before a word belongs to its token.
    const left = tokensOf(loaded, before.trimEnd()).slice(-reach);
    places.push(frame.offset + left.length);
    inputs.push(frame.around([...left, mask, ...tokensOf(loaded, after).slice(0, reach)]));
    await job.pause();
  }

  const batching = { batchSize: options.batchSize, batchTokens: BATCH_TOKENS, output: "logits" } as const;
  await runInBatches(loaded, inputs, batching, job, (input, logits, vocabulary) => {
    const { pieces, piece, word, avoid, write, random } = gaps[input];
    const avoided = avoid.map(plainWord);
    const suits = (other: string) =>
      other !== "" && isUnspaced(other) === isUnspaced(word) && !avoided.includes(plainWord(other));
    const atMask = logits.subarray(places[input] * vocabulary, (places[input] + 1) * vocabulary);
    const drawn = drawToken(atMask, options.topK, (id) => suits(wordOf(id)), random);
    if (drawn !== undefined) pieces[piece] = write(wordOf(drawn));
  });
}

function textAround({ pieces, piece }: Gap, length: number): { before: string; after: string } {
  let [before, after] = ["", ""];
  for (let at = piece - 1; at >= 0 && before.length < length; at--) before = pieces[at].slice(-length) + before;
  for (let at = piece + 1; at < pieces.length && after.length < length; at++) after += pieces[at].slice(0, length);
  return { before, after };
}

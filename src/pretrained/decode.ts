// Lets a model write. transformers.js samples a whole batch from one global generator, and goes on writing in rows that
// have ended. So each token is chosen here, and the library is left with nothing else to choose.
import type { LogitsProcessorList, Tensor } from "@huggingface/transformers";
import { argMax } from "../data/arrays.ts";
import { drawByWeight, type Random } from "../data/random.ts";
import type { Job } from "../step/job.ts";
import { portableMath } from "../wasm/math.ts";
import type { Loaded } from "./load.ts";

/** Sampling chooses among this many of the likeliest tokens, since the long tail is noise. */
const CANDIDATES = 20;

export interface Row {
  /** The most tokens to write. */
  readonly limit: number;
  /** Without it, the likeliest token is taken. */
  readonly random?: Random;
}

export interface Decoding {
  readonly rows: readonly Row[];
  readonly temperature: number;
  /** End at the first line break that follows some text. */
  readonly oneLine?: boolean;
  /** Further arguments for the model's `generate`. */
  readonly settings?: object;
}

/** What the model writes for each row of `inputs`, or undefined if it came to no end or lacked a character. */
export async function decode(
  { model, tokenizer }: Loaded,
  inputs: object,
  { rows, temperature, oneLine, settings }: Decoding,
  job: Job,
): Promise<(string | undefined)[]> {
  const ends = [model.generation_config?.eos_token_id ?? [], tokenizer.eos_token_id].flat();
  const drafts = rows.map(() => ({ tokens: [] as number[], isOpen: true, isWhole: false }));
  const textOf = (tokens: number[]) =>
    tokens.length === 0 ? "" : tokenizer.decode(tokens, { skip_special_tokens: true }).trimStart();

  const nextToken = (scores: Float32Array, place: number): number => {
    const [draft, { limit, random }] = [drafts[place], rows[place]];
    if (!draft.isOpen) return ends[0];
    const step = draft.tokens.length;
    const token = random && temperature > 0 ? sample(scores, temperature, () => random(step)) : argMax(scores);
    draft.tokens.push(token);
    draft.isWhole = ends.includes(token) || (oneLine === true && textOf(draft.tokens).includes("\n"));
    draft.isOpen = !draft.isWhole && step < limit && token !== tokenizer.unk_token_id;
    return draft.isOpen ? token : ends[0];
  };
  const chooseTokens = (_: bigint[][], logits: Tensor): Tensor => {
    job.run.signal?.throwIfAborted();
    const width = logits.dims[1];
    for (const place of rows.keys()) {
      const scores = (logits.data as Float32Array).subarray(place * width, (place + 1) * width);
      const token = nextToken(scores, place);
      scores.fill(-Infinity)[token] = 0;
    }
    return logits;
  };

  await model.generate({
    ...inputs,
    ...settings,
    do_sample: false,
    num_beams: 1,
    eos_token_id: ends,
    // Beyond every row's limit: some models force an end at this length, which would pass for a whole text.
    max_new_tokens: Math.max(...rows.map(({ limit }) => limit)) + 2,
    logits_processor: [chooseTokens] as unknown as LogitsProcessorList,
  });

  return drafts.map(({ tokens, isWhole }) => {
    if (!isWhole) return undefined;
    const text = textOf(tokens);
    return (oneLine ? text.split("\n")[0] : text).trim();
  });
}

function sample(scores: Float32Array, temperature: number, random: Random): number {
  const best: number[] = [];
  for (let token = 0, floor = -Infinity; token < scores.length; token++) {
    if (scores[token] <= floor) continue;
    best.splice(best.findLastIndex((other) => scores[other] >= scores[token]) + 1, 0, token);
    if (best.length > CANDIDATES) floor = scores[best.pop()!];
  }
  const { exp } = portableMath();
  const weights = best.map((token) => exp((scores[token] - scores[best[0]]) / temperature));
  return best[drawByWeight(weights, 1, random)[0]];
}

import { range } from "../data/arrays.ts";
import type { Sequences } from "../text/sequences.ts";
import { PADDING } from "./weights.ts";

/** Texts as rows of embedding ids, padded at the end. */
export interface Batch {
  readonly rows: number;
  readonly steps: number;
  readonly ids: Int32Array;
  readonly mixture?: Mixture;
}

/** For SMOTE: each word's vector is moved a row's share of the way to that of a second word. */
export interface Mixture {
  readonly ids: Int32Array;
  readonly shares: Float32Array;
}

/** The rows to train or predict on: texts, or with `partner` and `fraction` the blends of two. */
export interface Examples {
  readonly source: Int32Array;
  readonly partner?: Int32Array;
  readonly fraction?: Float64Array;
}

export function lengthOf({ starts }: Sequences, text: number, maxLength: number): number {
  return Math.min(maxLength, starts[text + 1] - starts[text]);
}

/** Two texts that are blended are both stretched or squeezed to a length between theirs. */
export function batchOf(sequences: Sequences, examples: Examples, picks: Int32Array, maxLength: number): Batch {
  const rows = picks.length;
  const length = (text: number) => lengthOf(sequences, text, maxLength);
  const firsts = picks.map((pick) => examples.source[pick]);
  const seconds = picks.map((pick, row) => {
    const partner = examples.partner?.[pick] ?? -1;
    return partner >= 0 && length(partner) > 0 && length(firsts[row]) > 0 ? partner : firsts[row];
  });
  const shares = Float32Array.from(picks, (pick, row) => (seconds[row] === firsts[row] ? 0 : examples.fraction![pick]));
  const lengths = firsts.map((text, row) =>
    Math.round(length(text) + Math.max(0, shares[row]) * (length(seconds[row]) - length(text))),
  );
  const steps = lengths.reduce((a, b) => Math.max(a, b), 1);

  const spell = (texts: Int32Array) => {
    const ids = new Int32Array(rows * steps).fill(PADDING);
    for (let row = 0; row < rows; row++) {
      const [start, stretch] = [sequences.starts[texts[row]], length(texts[row]) / lengths[row]];
      for (let step = 0; step < lengths[row]; step++)
        ids[row * steps + step] = sequences.ids[start + Math.floor((step + 0.5) * stretch)];
    }
    return ids;
  };
  return {
    rows,
    steps,
    ids: spell(firsts),
    mixture: shares.some(Boolean) ? { ids: spell(seconds), shares } : undefined,
  };
}

/** A batch in the form of assembly/lstm/recurrence.ts. */
export interface PackedBatch {
  /** The batch's rows, longest first. */
  readonly order: Int32Array;
  readonly starts: Int32Array;
  /** Pairs of places in `distinct`. */
  readonly tokens: Int32Array;
  readonly shares: Float32Array;
  readonly distinct: Int32Array;
}

/** `places` has a zero for each embedding, and is left that way. */
export function packBatch({ rows, steps, ids, mixture }: Batch, places: Int32Array): PackedBatch {
  const lengths = new Int32Array(rows);
  for (let row = 0; row < rows; row++)
    while (lengths[row] < steps && ids[row * steps + lengths[row]] !== PADDING) lengths[row]++;
  const order = range(rows).toSorted((a, b) => lengths[b] - lengths[a] || a - b);
  const starts = new Int32Array(rows + 1);
  for (let rank = 0; rank < rows; rank++) starts[rank + 1] = starts[rank] + lengths[order[rank]];

  const tokens = new Int32Array(2 * starts[rows]);
  const distinct: number[] = [];
  for (const [side, words] of [ids, mixture?.ids ?? ids].entries()) {
    for (let rank = 0, token = side; rank < rows; rank++) {
      for (let cell = order[rank] * steps; token < 2 * starts[rank + 1]; cell++, token += 2)
        tokens[token] = (places[words[cell]] ||= distinct.push(words[cell])) - 1;
    }
  }
  for (const word of distinct) places[word] = 0;
  const shares = Float32Array.from(order, (row) => mixture?.shares[row] ?? 0);
  return { order, starts, tokens, shares, distinct: new Int32Array(distinct) };
}

import { range } from "../data/arrays.ts";
import { zeros } from "../data/matrix.ts";
import type { Scores } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import type { Sequences } from "../text/sequences.ts";
import { batchOf, lengthOf } from "./batch.ts";
import type { FusedLstm } from "./fused-lstm.ts";
import { softmax } from "./loss.ts";
import { logitsOf } from "./network.ts";
import type { Tfjs } from "./tfjs.ts";

/** Larger batches share more words, and pause less often. */
const BATCH_ROWS = 2048;
const BATCH_PRODUCTS = 1e9;

export async function scoreSequences(
  { tf, onWasm }: Tfjs,
  lstm: FusedLstm,
  classes: number,
  sequences: Sequences,
  maxLength: number,
  job: Job,
): Promise<Scores> {
  const source = range(sequences.starts.length - 1);
  const scores = zeros(source.length, classes);
  const batchWords = BATCH_PRODUCTS / (8 * lstm.layout.units * Math.max(64, lstm.layout.units));
  for (let start = 0, end = 0; start < source.length; start = end) {
    for (let words = 0; end < Math.min(source.length, start + BATCH_ROWS) && words < batchWords; end++)
      words += lengthOf(sequences, end, maxLength);
    const batch = batchOf(sequences, { source }, source.subarray(start, end), maxLength);
    scores.data.set(
      softmax(
        onWasm(() => logitsOf(tf, lstm, classes, batch)),
        classes,
      ),
      start * classes,
    );
    await job.checkpoint("predicting", end, source.length);
  }
  return scores;
}

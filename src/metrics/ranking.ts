// Metrics of how well scores put a class first, at every threshold.
import { sum } from "../data/arrays.ts";
import { RarefitError, show } from "../data/errors.ts";
import type { Labels } from "../data/labels.ts";
import { weightByCode } from "../data/weights.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { kernel } from "../wasm/generated/ranking.ts";
import { AVERAGE_OPTIONS, type AverageOptions, positivePlace } from "./by-class.ts";
import {
  againstRest,
  type BinaryScored,
  positiveAgainstRest,
  readScored,
  SCORE_OPTIONS,
  type Scored,
  type ScoreInput,
  type ScoreOptions,
} from "./scored.ts";

/** For each distinct score, descending: the weight of the positive and of the negative rows at or above it. */
export interface Sweep {
  readonly thresholds: Float64Array;
  readonly positives: Float64Array;
  readonly negatives: Float64Array;
}

/** `read` gets views of the kernel's memory, and must not return them. */
export function sweep<T>(
  metric: string,
  { label, code, codes, weights, scores }: BinaryScored,
  read: (counts: Sweep) => T,
): T {
  const rows = codes.length;
  return kernel.borrowSync(({ wasm, heap }) => {
    const [sorted, counts] = [heap.copy(Float64Array, scores), heap.reserve(Float64Array, 2 * rows)];
    const weightPointer = weights ? heap.copy(Float64Array, weights).pointer : 0;
    const size = wasm.countByThreshold(
      counts.pointer,
      sorted.pointer,
      heap.copy(Int32Array, codes).pointer,
      weightPointer,
      code,
      rows,
    );
    const [positives, negatives] = [0, rows].map((start) => counts.view().subarray(start, start + size));
    if (positives[size - 1] === 0 || negatives[size - 1] === 0) {
      const found = `${positives[size - 1] === 0 ? "no" : "every"} row of yTrue is ${show(label)}`;
      throw new RarefitError(
        "UNDEFINED_METRIC",
        `${metric} is undefined with only one class present: ${found}. Use more rows, or a stratified split.`,
      );
    }
    return read({ thresholds: sorted.view().subarray(0, size), positives, negatives });
  });
}

export type RankingOptions = ScoreOptions & AverageOptions;
export type RankingMetric = (yTrue: Labels, scores: ScoreInput, options?: Partial<RankingOptions>) => number;

const RANKING_OPTIONS: Schema<RankingOptions> = { ...AVERAGE_OPTIONS, ...SCORE_OPTIONS };

function defineRanking(name: string, area: (counts: Sweep) => number): RankingMetric {
  return (yTrue, scores, given) => {
    const options = readOptions(name, RANKING_OPTIONS, given);
    const scored = readScored(name, yTrue, scores, options);
    const { classes, codes, weights } = scored;
    if (classes.length === 1) return sweep(name, againstRest(scored, classes[0]), area);
    if (positivePlace(name, classes, options) !== undefined)
      return sweep(name, positiveAgainstRest(name, scored, options.positive), area);
    if (scored.scores.cols === 1) {
      throw new RarefitError(
        "SHAPE_MISMATCH",
        `${name}: average "${options.average}" needs a column of scores for each class, as predictScores() gives.`,
      );
    }
    if (options.average === "micro") return sweep(name, everyCell(scored), area);
    const shares = weightByCode(codes, classes.length, weights).map((total) =>
      options.average === "macro" ? 1 : total,
    );
    return (
      sum(shares.map((share, code) => share && share * sweep(name, againstRest(scored, classes[code]), area))) /
      sum(shares)
    );
  };
}

/** Each pair of a row and a class as one binary case. */
function everyCell({ codes, weights, scores: { cols, data } }: Scored): BinaryScored {
  const isTrue = new Int32Array(data.length);
  for (let row = 0; row < codes.length; row++) isTrue[row * cols + codes[row]] = 1;
  return {
    label: true,
    code: 1,
    codes: isTrue,
    weights: weights && new Float64Array(data.length).map((_, cell) => weights[Math.floor(cell / cols)]),
    scores: data,
  };
}

/**
 * The chance that a positive row outscores a negative one. With a very rare class, `averagePrecision` says more.
 *
 * @example rocAuc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]); // 0.75
 */
export const rocAuc = defineRanking("rocAuc", rocAucOf);

export function rocAucOf({ positives, negatives }: Sweep): number {
  const last = positives.length - 1;
  let area = positives[0] * negatives[0];
  for (let cut = 1; cut <= last; cut++)
    area += (negatives[cut] - negatives[cut - 1]) * (positives[cut] + positives[cut - 1]);
  return area / (2 * positives[last] * negatives[last]);
}

/**
 * The mean precision at the threshold of each positive row. Guessing scores the positive class's share.
 *
 * @example averagePrecision(test.y, await model.predictScores(test.X), { positive: "fraud" });
 */
export const averagePrecision = defineRanking("averagePrecision", averagePrecisionOf);

export function averagePrecisionOf({ positives, negatives }: Sweep): number {
  let area = 0;
  for (let cut = 0, before = 0; cut < positives.length; before = positives[cut++]) {
    area += ((positives[cut] - before) * positives[cut]) / (positives[cut] + negatives[cut]);
  }
  return area / positives[positives.length - 1];
}

function sweepPositive<T>(
  name: string,
  yTrue: Labels,
  scores: ScoreInput,
  given: ScoreOptions | undefined,
  read: (counts: Sweep) => T,
): T {
  const options = readOptions(name, SCORE_OPTIONS, given);
  const scored = readScored(name, yTrue, scores, options);
  return sweep(
    name,
    scored.classes.length === 1
      ? againstRest(scored, scored.classes[0])
      : positiveAgainstRest(name, scored, options.positive),
    read,
  );
}

/** Curves start at the threshold Infinity, where nothing is predicted positive. */
export function startingWith(first: number, values: Float64Array, divisor = 1): Float64Array {
  const points = new Float64Array(values.length + 1).fill(first, 0, 1);
  for (let cut = 0; cut < values.length; cut++) points[cut + 1] = values[cut] / divisor;
  return points;
}

export interface RocCurve {
  readonly thresholds: Float64Array;
  readonly falsePositiveRate: Float64Array;
  readonly truePositiveRate: Float64Array;
}

/**
 * The rates when rows that score at least each threshold count as positive. Thresholds descend from Infinity.
 *
 * @example const { falsePositiveRate, truePositiveRate } = rocCurve(yTrue, scores);
 */
export function rocCurve(yTrue: Labels, scores: ScoreInput, options?: ScoreOptions): RocCurve {
  return sweepPositive("rocCurve", yTrue, scores, options, ({ thresholds, positives, negatives }) => ({
    thresholds: startingWith(Infinity, thresholds),
    falsePositiveRate: startingWith(0, negatives, negatives.at(-1)),
    truePositiveRate: startingWith(0, positives, positives.at(-1)),
  }));
}

export interface PrecisionRecallCurve {
  readonly thresholds: Float64Array;
  readonly precision: Float64Array;
  readonly recall: Float64Array;
}

/**
 * Precision and recall when rows that score at least each threshold count as positive. Thresholds descend from Infinity.
 *
 * @example const { precision, recall, thresholds } = precisionRecallCurve(yTrue, scores);
 */
export function precisionRecallCurve(yTrue: Labels, scores: ScoreInput, options?: ScoreOptions): PrecisionRecallCurve {
  return sweepPositive("precisionRecallCurve", yTrue, scores, options, ({ thresholds, positives, negatives }) => ({
    thresholds: startingWith(Infinity, thresholds),
    precision: startingWith(
      1,
      positives.map((found, cut) => found / (found + negatives[cut])),
    ),
    recall: startingWith(0, positives, positives.at(-1)),
  }));
}

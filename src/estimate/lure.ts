// Undoes the bias of rows that an active learner drew with known chances (Farquhar, Gal and Rainforth 2021).
import { sum } from "../data/arrays.ts";
import { counted, isRecord, RarefitError, show } from "../data/errors.ts";
import { checkLength, encodeLabels, type Label, type Labels } from "../data/labels.ts";
import { type Estimate, Z } from "../metrics/score-intervals.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { lastWhere } from "./adjust.ts";
import { dot } from "./algebra.ts";

/** As in `learner.answers`. */
export interface Draw<L extends Label = Label> {
  readonly label: L;
  /** The chance that it had among the rows not yet labelled. NaN for a row that was not drawn, but searched for or given. */
  readonly probability: number;
}

export interface LureOptions {
  /** How many rows there were to draw from, the labelled ones included. */
  readonly poolSize: number;
}

export interface LureScores<L extends Label = Label> {
  readonly accuracy: Estimate;
  readonly perClass: readonly ({ readonly label: L } & Record<"share" | "precision" | "recall" | "f1", Estimate>)[];
}

const OPTIONS: Schema<LureOptions> = { poolSize: option.integer(0) };

/**
 * A weight for each answer, in drawing order, so that the mean of weight times value is unbiased for the pool's mean.
 * Every row must have had a chance at every draw. Rows that were not drawn count for themselves alone.
 *
 * @example const sampleWeight = lureWeights(learner.answers, { poolSize: pool.length });
 */
export function lureWeights(answers: readonly Pick<Draw, "probability">[], options: LureOptions): Float64Array {
  const { poolSize } = readOptions("lureWeights", OPTIONS, options);
  checkDraws(answers, poolSize);
  if (answers.length === poolSize) return new Float64Array(poolSize).fill(1);
  // Each draw estimates the pool's total: all earlier rows, and its own over its chance. LURE is a mean of these.
  const says = answers.map(({ probability }, place) =>
    Number.isNaN(probability) ? 0 : 1 / ((poolSize - place) * (poolSize - place - 1)),
  );
  const scale = answers.length / poolSize / sum(says);
  const weights = new Float64Array(answers.length);
  for (let place = answers.length - 1, later = 0; place >= 0; later += says[place--])
    weights[place] = scale * (later + (says[place] && says[place] / answers[place].probability));
  return weights;
}

function checkDraws(answers: readonly Pick<Draw, "probability">[], poolSize: number): void {
  checkLength(answers, "answers");
  if (poolSize < answers.length)
    throw new RarefitError(
      "INVALID_OPTION",
      `LURE needs { poolSize }, the number of rows in the pool: at least the ${counted(answers.length, "answer")}.`,
    );
  for (const [place, answer] of answers.entries()) {
    const chance: unknown = isRecord(answer) ? answer.probability : undefined;
    if (typeof chance !== "number" || chance <= 0 || chance > 1)
      throw new RarefitError(
        "INVALID_INPUT",
        `Answer ${place} has the probability ${show(chance)}, but needs one above 0 and up to 1, or NaN if it was not drawn.`,
      );
    if (chance === 1 && place < poolSize - 1)
      throw new RarefitError(
        "INVALID_INPUT",
        `Answer ${place} was certain to be picked, so other rows had no chance, which no weight can undo. Give it the probability NaN.`,
      );
  }
  if (answers.every(({ probability }) => Number.isNaN(probability)))
    throw new RarefitError(
      "TOO_FEW_ROWS",
      "No answer was drawn at random, so none speaks for the rest of the pool. Label some rows that the learner draws.",
    );
}

/**
 * How predictions would score on the whole pool, with 95% intervals, from the rows that a learner drew. The model behind
 * them must not have been trained on these rows.
 *
 * @example const { accuracy, perClass } = lureScores(learner.answers, await other.predict(labelled.X), { poolSize });
 */
export function lureScores<L extends Label>(
  answers: readonly Draw<L>[],
  predictions: Labels<L>,
  options: LureOptions,
): LureScores<L> {
  const weights = Array.from(lureWeights(answers, options));
  checkLength(predictions, "predictions", answers.length);
  const truth = answers.map(({ label }) => label);
  const { classes } = encodeLabels([...truth, ...Array.from(predictions)], "the answers' labels with the predictions");
  const weightsWhere = (test: (row: number) => boolean) => weights.filter((_, row) => test(row));
  const isRight = (row: number) => truth[row] === predictions[row];
  // What a row weighs that stands for itself alone, and so adds no doubt.
  const certain = answers.length / options.poolSize;
  const kind = (rows: number[], candidates: number[]) =>
    kindOf(rows, candidates.length > 0 ? candidates : weights, certain);

  const perClass = classes.map((label) => {
    const [isOf, isSaid] = [truth, predictions].map((labels) => (row: number) => labels[row] === label);
    const [said, unsaid] = [weightsWhere(isSaid), weightsWhere((row) => !isSaid(row))];
    const hits = kind(
      weightsWhere((row) => isOf(row) && isSaid(row)),
      said,
    );
    const missed = weightsWhere((row) => isOf(row) && !isSaid(row));
    const mistaken = weightsWhere((row) => !isOf(row) && isSaid(row));
    const { value, low, high } = shareAgainst(hits, kind([...missed, ...mistaken], weights));
    const f1 = (share: number) => (2 * share) / (1 + share);
    return {
      label,
      share: shareAgainst(
        kind(weightsWhere(isOf), weights),
        kind(
          weightsWhere((row) => !isOf(row)),
          weights,
        ),
      ),
      precision: shareAgainst(hits, kind(mistaken, said)),
      recall: shareAgainst(hits, kind(missed, unsaid)),
      f1: { value: f1(value), low: f1(low), high: f1(high) },
    };
  });
  const [right, wrong] = [weightsWhere(isRight), weightsWhere((row) => !isRight(row))];
  return { accuracy: shareAgainst(kind(right, weights), kind(wrong, weights)), perClass };
}

/** Rows of one kind: their total weight, and the variance that each unit of it brings, as seen and as feared. */
interface Kind {
  readonly total: number;
  readonly seen: number;
  readonly feared: number;
}

/** A heavy row of the kind may not have been drawn. So the fear is of half a row more, like the `candidates` for it. */
function kindOf(rows: readonly number[], candidates: readonly number[], certain: number): Kind {
  const [total, squares] = [sum(rows), dot(rows, rows)];
  const unseen = dot(candidates, candidates) / sum(candidates) || 0;
  const [seen, feared] = [
    total > 0 ? squares / total : unseen,
    (2 * squares + unseen * unseen) / (2 * total + unseen) || 0,
  ];
  return { total, seen: Math.max(0, seen - certain), feared: Math.max(0, Math.max(seen, feared) - certain) };
}

/** The first kind's share of both. With equal weights and a large pool, the interval is Wilson's. */
function shareAgainst(one: Kind, other: Kind): Estimate {
  const total = one.total + other.total;
  if (total === 0) return { value: NaN, low: 0, high: 1 };
  const value = one.total / total;
  const bound = (end: number, ofOne: number, ofOther: number) =>
    lastWhere(
      (share) =>
        Math.abs(share - value) <=
        Z * Math.sqrt((share * (1 - share) * ((1 - share) * ofOne + share * ofOther)) / total),
      value,
      end,
    );
  return { value, low: bound(0, one.seen, other.feared), high: bound(1, one.feared, other.seen) };
}

// How much each row of the pool is worth asking about.
import { argMax, listOf } from "../data/arrays.ts";
import { encodeLabels, type Label, rowsByCode } from "../data/labels.ts";
import { type Random, randomBelow, substream } from "../data/random.ts";
import type { Scores } from "../step/calibration.ts";
import { portableMath } from "../wasm/math.ts";
import { type Answer, labelsOf } from "./ledger.ts";
import type { QueryStrategy } from "./names.ts";
import type { Opinion } from "./student.ts";

export interface Situation {
  readonly lessons: readonly Answer[];
  readonly learn: (lessons: readonly Answer[]) => Promise<Opinion | undefined>;
  readonly sought: Label | undefined;
  /** Each row's Euclidean length. */
  readonly lengths: Float64Array;
  readonly random: Random;
}

/** Undefined while no model can be fitted. */
type Strategy = (situation: Situation) => Promise<Float64Array | undefined>;

const COMMITTEE = 5;
/** Five votes tie for many rows. This much of the members' mean entropy decides among those. */
const TIE_BREAK = 1e-6;

export const STRATEGIES: Record<Exclude<QueryStrategy, "random">, Strategy> = {
  auto: ofOneModel((opinion, { sought }) => marginNear(opinion, sought)),
  "least-confidence": ofOneModel(({ scores }) => leastConfidence(scores)),
  margin: ofOneModel(({ scores }) => margin(scores)),
  entropy: ofOneModel(({ scores }) => entropy(scores)),
  "vote-entropy": ofCommittee(voteEntropy),
  "kl-divergence": ofCommittee(meanDivergence),
  "expected-change": ofOneModel(({ scores }, { lengths }) => expectedChange(scores, lengths)),
  "likely-rare": ofOneModel((opinion, { sought }) => likelyRare(opinion, sought)),
};

function ofOneModel(worth: (opinion: Opinion, situation: Situation) => Float64Array): Strategy {
  return async (situation) => {
    const opinion = await situation.learn(situation.lessons);
    return opinion && worth(opinion, situation);
  };
}

/** Each member learns from a bootstrap sample of each class, so that none lacks the rare one. */
function ofCommittee(worth: (members: readonly Scores[]) => Float64Array): Strategy {
  return async ({ lessons, learn, random }) => {
    const byClass = rowsByCode(encodeLabels(labelsOf(lessons)));
    const members: Scores[] = [];
    while (members.length < COMMITTEE) {
      const draw = substream(random, members.length);
      const sample = byClass.flatMap((places) =>
        Array.from(places, (place) => lessons[places[randomBelow(draw, place, places.length)]]),
      );
      const opinion = await learn(sample);
      if (!opinion) return undefined;
      members.push(opinion.scores);
    }
    return worth(members);
  };
}

function perRow({ rows, cols }: Scores, worth: (start: number, end: number, row: number) => number): Float64Array {
  const values = new Float64Array(rows);
  for (let row = 0; row < rows; row++) values[row] = worth(row * cols, (row + 1) * cols, row);
  return values;
}

export function leastConfidence(scores: Scores): Float64Array {
  return perRow(scores, (start) => 1 - scores.data[start + argMax(scores.data, start, scores.cols)]);
}

export function margin(scores: Scores): Float64Array {
  const { rows, cols, data } = scores;
  if (cols === 2) {
    // The default strategy on the usual task, for which a call per row would take longer than the fit.
    const margins = new Float64Array(rows);
    for (let row = 0; row < rows; row++) margins[row] = -Math.abs(data[2 * row] - data[2 * row + 1]);
    return margins;
  }
  return perRow(scores, (start, end) => {
    let first = -Infinity;
    let second = -Infinity;
    for (let cell = start; cell < end; cell++) {
      second = Math.max(second, Math.min(first, data[cell]));
      first = Math.max(first, data[cell]);
    }
    return second - first;
  });
}

/** The margin, less the way from the likeliest class to the sought one: of many classes' borders, its own come first. */
function marginNear({ classes, scores }: Opinion, sought: Label | undefined): Float64Array {
  const [{ cols, data }, margins, code] = [scores, margin(scores), classes.indexOf(sought!)];
  if (cols === 2 || code < 0) return margins;
  return perRow(scores, (start, _, row) => margins[row] + data[start + code] - data[start + argMax(data, start, cols)]);
}

export function entropy(scores: Scores): Float64Array {
  const [{ data }, { log }] = [scores, portableMath()];
  return perRow(scores, (start, end) => {
    let total = 0;
    for (let cell = start; cell < end; cell++) if (data[cell] > 0) total -= data[cell] * log(data[cell]);
    return total;
  });
}

/** The length of the gradient that the row would add to a logistic regression, averaged over its possible labels. */
export function expectedChange(scores: Scores, lengths: Float64Array): Float64Array {
  const { data } = scores;
  return perRow(scores, (start, end, row) => {
    let [squares, total] = [0, 0];
    for (let cell = start; cell < end; cell++) squares += data[cell] * data[cell];
    for (let cell = start; cell < end; cell++)
      total += data[cell] * Math.sqrt(Math.max(0, squares + 1 - 2 * data[cell]));
    return total * lengths[row];
  });
}

/** Until the sought class has an example, the rows that fit no known class are the likeliest to be of it. */
function likelyRare({ classes, scores }: Opinion, sought: Label | undefined): Float64Array {
  const code = classes.indexOf(sought!);
  return code < 0 ? leastConfidence(scores) : perRow(scores, (start) => scores.data[start + code]);
}

export function voteEntropy(members: readonly Scores[]): Float64Array {
  const { rows, cols } = members[0];
  const votes = new Float64Array(rows * cols);
  for (const { data } of members)
    for (let start = 0; start < votes.length; start += cols) votes[start + argMax(data, start, cols)]++;
  const ties = entropy(meanOf(members));
  const shares = votes.map((count) => count / members.length);
  return entropy({ ...members[0], data: shares }).map((value, row) => value + TIE_BREAK * ties[row]);
}

/** The members' mean Kullback-Leibler divergence from their consensus: its entropy less the mean of theirs. */
export function meanDivergence(members: readonly Scores[]): Float64Array {
  const divergence = entropy(meanOf(members));
  for (const own of listOf(members.length, (member) => entropy(members[member])))
    for (let row = 0; row < own.length; row++) divergence[row] -= own[row] / members.length;
  return divergence;
}

function meanOf(members: readonly Scores[]): Scores {
  const mean = new Float64Array(members[0].data.length);
  for (const { data } of members)
    for (let cell = 0; cell < mean.length; cell++) mean[cell] += data[cell] / members.length;
  return { ...members[0], data: mean };
}

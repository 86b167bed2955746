// Chooses a factor for each class's score. A free search would fit the luck of small classes, so it goes in two stages.
import type { Evidence } from "../classify/evidence.ts";
import { argMax, indicesWhere, listOf, range, sum } from "../data/arrays.ts";
import { weightByCode } from "../data/weights.ts";
import type { Tally } from "../metrics/confusion.ts";
import type { Scores } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import { portableMath } from "../wasm/math.ts";
import type { Measure } from "./goal.ts";

/** 0, 1, -1, 2, -2 and so on, so that a tie goes to the smallest change. */
const outwards = (reach: number) => listOf(2 * reach + 1, (place) => (place % 2 ? (place + 1) / 2 : -place / 2));

/** From -2 to 2. Those below 0 take back a lean that was too strong. */
const EXPONENTS = outwards(16).map((step) => step / 8);
/** The logarithms of what one class's factor may be multiplied by. */
const MOVES = outwards(10).map((step) => step * 0.3);
/** Rows are dealt into so many heaps, and the spread of a gain is taken from leaving each out (a jackknife). */
const HEAPS = 20;

/** First one exponent on all classes' shares; then a move of a single class, only where its gain is beyond chance. */
export async function stableFactors(evidence: Evidence, measure: Measure, job: Job): Promise<number[]> {
  const { exp, log } = portableMath();
  const { scores, codes, weights } = evidence;
  const totals = weightByCode(codes, scores.cols, weights);
  const largest = totals[argMax(totals)];
  const factorsAt = (exponent: number) =>
    Array.from(totals, (total) => (total > 0 ? exp(exponent * log(largest / total)) : 1));
  const [all, none, heaps] = [range(scores.rows), new Float64Array(3 * scores.cols), dealRows(evidence)];
  const valueOf = (predicted: Int32Array, rows = all, rest = none) =>
    measure(tallyOf(addRows(rest, evidence, predicted, rows)));
  const valuesWithoutEachHeap = (predicted: Int32Array) => {
    const parts = heaps.map((rows) => addRows(none, evidence, predicted, rows));
    const whole = none.map((_, place) => parts.reduce((total, part) => total + part[place], 0));
    return parts.map((part) => measure(tallyOf(whole.map((count, place) => count - part[place]))));
  };

  const values = new Map<number, number>();
  for (const exponent of EXPONENTS) {
    values.set(exponent, valueOf(leadersOf(scores, factorsAt(exponent)).first));
    await job.pause();
  }
  const smoothed = EXPONENTS.map((exponent) =>
    sum([-1, 0, 0, 1].map((step) => values.get(exponent + step / 8) ?? values.get(exponent)!)),
  );
  const factors = factorsAt(EXPONENTS[argMax(smoothed)]);

  // The more classes are tried, the further the luckiest of them gets by chance.
  const deviations = 1 + Math.sqrt(2 * log(scores.cols));
  let leaders = leadersOf(scores, factors);
  for (const code of factors.keys()) {
    const predicted = new Int32Array(scores.rows);
    const afterMove = (move: number, rows: Int32Array) =>
      predictWith(predicted, rows, scores, factors, leaders, code, factors[code] * exp(move));
    // No move changes a row that the class loses even with its largest factor. With many classes, that is most rows.
    afterMove(Math.max(...MOVES), all);
    const [open, settled] = [true, false].map((wins) =>
      indicesWhere(scores.rows, (row) => (predicted[row] === code) === wins),
    );
    const rest = addRows(none, evidence, predicted, settled);
    const reached = MOVES.map((each) => valueOf(afterMove(each, open), open, rest));
    const best = argMax(reached);
    if (best > 0) {
      const [before, after] = [leaders.first, afterMove(MOVES[best], open)].map(valuesWithoutEachHeap);
      if (reached[best] - reached[0] > deviations * jackknifeError(after.map((value, heap) => value - before[heap]))) {
        factors[code] *= exp(MOVES[best]);
        leaders = leadersOf(scores, factors);
      }
    }
    await job.checkpoint("tuning classes", code + 1, factors.length);
  }
  return factors;
}

/** Each row's best class, and its second best. */
interface Leaders {
  readonly first: Int32Array;
  readonly second: Int32Array;
}

function leadersOf({ rows, cols, data }: Scores, factors: readonly number[]): Leaders {
  const [first, second] = [new Int32Array(rows), new Int32Array(rows)];
  const scales = Float64Array.from(factors);
  for (let row = 0; row < rows; row++) {
    for (let col = 0, best = -Infinity, next = -Infinity; col < cols; col++) {
      const value = data[row * cols + col] * scales[col];
      if (value <= next) continue;
      second[row] = value > best ? first[row] : col;
      if (value > best) first[row] = col;
      next = Math.min(value, best);
      best = Math.max(value, best);
    }
  }
  return { first, second };
}

/** Writes the predictions for `rows` if one class had another factor. */
function predictWith(
  predicted: Int32Array,
  rows: Int32Array,
  { cols, data }: Scores,
  factors: readonly number[],
  { first, second }: Leaders,
  code: number,
  factor: number,
): Int32Array {
  for (const row of rows) {
    const rival = first[row] === code ? second[row] : first[row];
    const lead = data[row * cols + code] * factor - data[row * cols + rival] * factors[rival];
    predicted[row] = lead > 0 || (lead === 0 && code < rival) ? code : rival;
  }
  return predicted;
}

/** Adds `rows` to a copy of `counts`, which holds the support, the predicted and the correct weight of each class. */
function addRows(counts: Float64Array, { scores, codes, weights }: Evidence, guesses: Int32Array, rows: Int32Array) {
  const added = counts.slice();
  for (const row of rows) {
    const weight = weights ? weights[row] : 1;
    added[codes[row]] += weight;
    added[scores.cols + guesses[row]] += weight;
    if (guesses[row] === codes[row]) added[2 * scores.cols + codes[row]] += weight;
  }
  return added;
}

function tallyOf(counts: Float64Array): Tally {
  const size = counts.length / 3;
  const [support, predicted, correct] = listOf(3, (part) => counts.subarray(part * size, (part + 1) * size));
  return { classes: [...support.keys()], support, predicted, correct, total: sum(support) };
}

/** Each class is dealt out in turn, so that every heap has its share whatever the rows' order. */
function dealRows({ scores, codes, weights }: Evidence): Int32Array[] {
  const dealt = new Int32Array(scores.cols);
  const heaps = codes.map((code, row) => (weights?.[row] === 0 ? -1 : (code + dealt[code]++) % HEAPS));
  return listOf(HEAPS, (heap) => indicesWhere(codes.length, (row) => heaps[row] === heap));
}

function jackknifeError(estimates: readonly number[]): number {
  const mean = sum(estimates) / HEAPS;
  return Math.sqrt(((HEAPS - 1) / HEAPS) * sum(estimates.map((estimate) => (estimate - mean) * (estimate - mean))));
}

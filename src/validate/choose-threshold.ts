// Chooses among all distinct cuts of one class's scores.
import type { Evidence } from "../classify/evidence.ts";
import { fitCalibration } from "../classify/fit-calibration.ts";
import { argMax, sum } from "../data/arrays.ts";
import { zeros } from "../data/matrix.ts";
import { ratio } from "../metrics/by-class.ts";
import { startingWith, type Sweep, sweep } from "../metrics/ranking.ts";
import type { BinaryScored } from "../metrics/scored.ts";
import { applyCalibration, LEAST_FLOOR, type Scores } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import { portableMath } from "../wasm/math.ts";
import type { Bound, Measure } from "./goal.ts";

/** With so many rare rows, their labels count as much as the smooth curve of probabilities that was fitted to them. */
const PRIOR_ROWS = 100;
/** A cut that trails the best by what so many rare rows are worth has 1/e of its say. */
const BLUR_ROWS = 1.2;
/** A cut's say also grows with the gap in log odds that it lies in. Those beyond all scores get this for a gap. */
const EDGE_WIDTH = 0.1;
/** No score reaches this. Unlike Infinity, it survives JSON. */
const UNREACHABLE = 2;

/**
 * With few rare rows, the highest point of the metric's curve is mostly luck. So their labels are blended with what
 * calibrated probabilities expect, and the result is the median of all cuts, weighted by how near they come to the best.
 */
export async function stableThreshold(binary: BinaryScored, measure: Measure, job: Job): Promise<number> {
  const { exp, log } = portableMath();
  const cuts = cutsOf(binary);
  const { thresholds, positives, negatives } = cuts;
  const [present, absent] = [positives.at(-1)!, negatives.at(-1)!];
  const map = await fitCalibration(evidenceOf(binary), job);
  const expected = expectedPositives(cuts, applyCalibration(paired(thresholds), map));
  const rareRows = effectiveRows(binary, present <= absent);
  const trust = rareRows / (rareRows + PRIOR_ROWS);

  const measureAt = twoClassMeasure(measure, present, absent);
  const values = new Float64Array(thresholds.length);
  await job.inRanges(undefined, values.length, (start, end) => {
    for (let cut = start; cut < end; cut++) {
      const found = trust * positives[cut] + (1 - trust) * expected[cut];
      values[cut] = measureAt(found, Math.max(0, positives[cut] + negatives[cut] - found));
    }
  });

  const oneRow = Math.min(present, absent) / (rareRows + 1);
  const worth = measureAt(present, 0) - Math.min(measureAt(present - oneRow, 0), measureAt(present, oneRow));
  const best = values[argMax(values)];
  const logOdds = (score: number) => log((score + map.floor) / (Math.max(0, 1 - score) + map.floor));
  const says = values.map((value, cut) => {
    const isEdge = cut === 0 || cut === values.length - 1;
    const width = isEdge ? EDGE_WIDTH : logOdds(thresholds[cut]) - logOdds(thresholds[cut + 1]);
    return Math.max(LEAST_FLOOR, width) * exp(ratio(value - best, BLUR_ROWS * worth));
  });
  let remaining = sum(says) / 2;
  return thresholdAt(
    cuts,
    says.findIndex((say) => (remaining -= say) <= 0),
  );
}

/** The best recall at a least precision, or the reverse. If no cut is precise enough, the one that comes nearest. */
export function boundedThreshold(binary: BinaryScored, bound: Bound, job: Job): number {
  const cuts = cutsOf(binary);
  const { positives, negatives } = cuts;
  const precisions = positives.map((found, cut) => ratio(found, found + negatives[cut]));
  const recalls = positives.map((found) => found / positives.at(-1)!);
  const bestWhere = (values: Float64Array, isAllowed: (cut: number) => boolean) =>
    values.map((value, cut) => (cut > 0 && isAllowed(cut) ? value : -1));
  if ("minRecall" in bound) {
    const allowed = bestWhere(precisions, (cut) => recalls[cut] >= bound.minRecall);
    return thresholdAt(cuts, allowed.lastIndexOf(allowed[argMax(allowed)]));
  }
  const highest = precisions[argMax(precisions)];
  if (highest < bound.minPrecision)
    job.note(
      "GOAL_NOT_MET",
      `No threshold reaches a precision of ${bound.minPrecision}. The most precise one is used, which had ${highest.toFixed(3)}.`,
    );
  const least = Math.min(highest, bound.minPrecision);
  return thresholdAt(cuts, argMax(bestWhere(recalls, (cut) => precisions[cut] >= least)));
}

/** The first cut lets no row through. */
function cutsOf(binary: BinaryScored): Sweep {
  return sweep("tunedThreshold", binary, ({ thresholds, positives, negatives }) => ({
    thresholds: startingWith(1, thresholds),
    positives: startingWith(0, positives),
    negatives: startingWith(0, negatives),
  }));
}

/** Halfway between the last score that passes and the first that does not. */
function thresholdAt({ thresholds }: Sweep, cut: number): number {
  if (cut === thresholds.length - 1) return 0;
  const [above, below] = [thresholds[cut], thresholds[cut + 1]];
  const middle = (above + below) / 2;
  if (middle > below) return middle;
  return cut === 0 ? UNREACHABLE : above;
}

function paired(positive: ArrayLike<number>): Scores {
  const scores = zeros(positive.length, 2);
  for (let row = 0; row < scores.rows; row++) scores.data[2 * row] = 1 - (scores.data[2 * row + 1] = positive[row]);
  return scores;
}

function evidenceOf({ scores, codes, code, weights }: BinaryScored): Evidence {
  return { scores: paired(scores), codes: codes.map((each) => Number(each === code)), weights };
}

/** The positives down to each cut, if they fell as the probabilities say. */
function expectedPositives({ positives, negatives }: Sweep, { data }: Scores): Float64Array {
  const expected = new Float64Array(positives.length);
  for (let cut = 1; cut < expected.length; cut++) {
    const weight = positives[cut] - positives[cut - 1] + (negatives[cut] - negatives[cut - 1]);
    expected[cut] = expected[cut - 1] + weight * data[2 * cut + 1];
  }
  return expected.map((count) => (count / expected.at(-1)!) * positives.at(-1)!);
}

/** How many rows of equal weight would say as much as one side's do (Kish). */
function effectiveRows({ codes, code, weights }: BinaryScored, isPositive: boolean): number {
  const side = Float64Array.from(codes, (each, row) => ((each === code) === isPositive ? (weights?.[row] ?? 1) : 0));
  const total = sum(side);
  return 1 / sum(side.map((weight) => (weight / total) * (weight / total)));
}

function twoClassMeasure(measure: Measure, present: number, absent: number) {
  const [support, total] = [Float64Array.of(absent, present), present + absent];
  const counts = { classes: [false, true], support, total, predicted: support.slice(), correct: support.slice() };
  return (found: number, falseAlarms: number) => {
    counts.correct[0] = Math.max(0, absent - falseAlarms);
    counts.correct[1] = found;
    counts.predicted[0] = counts.correct[0] + (present - found);
    counts.predicted[1] = found + falseAlarms;
    return measure(counts);
  };
}

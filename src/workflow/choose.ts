// Makes all of `train`'s choices from out-of-fold scores.
import { classAgainstRest, type Evidence, thinned } from "../classify/evidence.ts";
import { type CalibrationMap, fitCalibration } from "../classify/fit-calibration.ts";
import { argMax, argMin, listOf, sum } from "../data/arrays.ts";
import type { Label } from "../data/labels.ts";
import { averagePrecision } from "../metrics/ranking.ts";
import { applyCalibration } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import { meanOfDefined } from "../validate/evaluate.ts";
import type { Plan } from "../validate/goal.ts";
import { chooseDecision } from "../validate/tune-decision.ts";
import { mix, type Mixture } from "./blend.ts";

export interface Choice extends Mixture {
  /** The candidate that each part is. */
  readonly chosen: readonly number[];
}

/** Weights are in tenths, and a part with only one is not worth its time and size. */
const [STEPS, LEAST_STEPS] = [10, 2];
const CALIBRATION_CELLS = 100_000;

/**
 * How well scores rank each class above the rest, or of two classes the smaller. Unlike a tuned metric, this hangs on no
 * single cut, so a lucky candidate gains less.
 */
export function meritOf(evidence: Evidence): number {
  const { scores, codes, weights: sampleWeight } = evidence;
  const classes = listOf(scores.cols, (code) => code);
  const asked = scores.cols === 2 ? [Number(2 * sum(codes) <= codes.length)] : classes;
  const present = asked.filter((code) => classAgainstRest(evidence, code));
  return (
    meanOfDefined(present.map((positive) => averagePrecision(codes, scores, { positive, classes, sampleWeight }))) || 0
  );
}

/** The best candidate of each family. */
export function leadersOf(families: readonly (readonly number[])[], merit: (candidate: number) => number): number[] {
  return families.map((family) => family[family.length === 1 ? 0 : argMax(family.map(merit))]);
}

/** Blends the families' leaders, calibrates the blend, and tunes its decision. */
export async function choose(
  families: readonly (readonly number[])[],
  evidenceOf: (candidate: number) => Evidence,
  classes: readonly Label[],
  plan: Plan,
  job: Job,
): Promise<Choice> {
  const leaders = leadersOf(families, (candidate) => meritOf(evidenceOf(candidate)));
  const evidence = leaders.map(evidenceOf);
  const maps: CalibrationMap[] = [];
  for (const each of evidence) maps.push(await fitCalibration(thinned(each, CALIBRATION_CELLS), job));
  const steps = greedySteps(
    maps.map((map, place) => applyCalibration(evidence[place].scores, map).data),
    evidence[0],
  );
  const places = [...steps.keys()]
    .filter((place) => steps[place] >= LEAST_STEPS || place === argMax(steps))
    .toSorted((a, b) => steps[b] - steps[a]);
  const total = sum(places.map((place) => steps[place]));
  const parts = places.map((place) => ({ weight: steps[place] / total, map: maps[place] }));
  const blended = {
    ...evidence[0],
    scores: mix(
      places.map((place) => evidence[place].scores),
      parts,
    ),
  };
  return {
    chosen: places.map((place) => leaders[place]),
    parts,
    calibration: { method: "out-of-fold", ...(await fitCalibration(thinned(blended, CALIBRATION_CELLS), job)) },
    decision: await chooseDecision(blended, classes, plan, job),
  };
}

/** Adds, again and again, the member that lowers the mean's Brier score most (Caruana et al. 2004), and counts each one's turns. */
function greedySteps(probabilities: readonly Float64Array[], { codes, weights, scores: { cols } }: Evidence): number[] {
  // The squared error of a mean follows from the products of its members' errors.
  const products = probabilities.map((one) =>
    probabilities.map((other) => {
      let total = 0;
      for (let row = 0, cell = 0; row < codes.length; row++) {
        for (let col = 0; col < cols; col++, cell++) {
          const truth = Number(col === codes[row]);
          total += (weights?.[row] ?? 1) * (one[cell] - truth) * (other[cell] - truth);
        }
      }
      return total;
    }),
  );
  const steps = probabilities.map(() => 0);
  for (let step = 0; step < STEPS; step++)
    steps[
      argMin(products.map((own, place) => own[place] + 2 * sum(own.map((product, other) => product * steps[other]))))
    ]++;
  return steps;
}

import { argMin, pick, sum } from "../data/arrays.ts";
import { weightByCode } from "../data/weights.ts";
import { type Calibration, LEAST_FLOOR, type Scores } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import { type Exports, kernel } from "../wasm/generated/linear.ts";
import type { Instance } from "../wasm/kernel.ts";
import { type Evidence, thinned } from "./evidence.ts";
import { minimize, type Objective } from "./minimize.ts";

export type CalibrationMap = Required<Pick<Calibration, "slope" | "offsets" | "floor">>;

/** For scores that say nothing: probabilities become the class shares, and still rank rows as the scores do. */
const LEAST_SLOPE = 1e-3;
/** A weak pull towards leaving scores as they are, which settles what the evidence leaves open. */
const RIDGE = 1e-3;
/** With more than two classes, the offsets may seem to explain all of the slope's curvature, and more. */
const LEAST_OWN_CURVATURE = 0.01;
/** From scores that mean what they say however small, to votes of which 0 and 0.01 mean nearly the same. */
const FLOORS = [LEAST_FLOOR, 1e-4, 1e-2, 1e-1];
/** So many scores are enough to choose among them, and so rough a fit. */
const [TRIAL_CELLS, TRIAL_TOL] = [50_000, 1e-4];
/** Scores are read backwards only if that lowers the summed log loss by this much, which chance hardly does. */
const CLEAR_GAIN = 5;

/**
 * Fits softmax(slope * log(scores + floor) + offsets) to the truth, so that each class's mean probability is its share.
 * With a fixed slope, only the offsets are fitted.
 */
export async function fitCalibration(evidence: Evidence, job: Job, fixedSlope?: number): Promise<CalibrationMap> {
  if (fixedSlope !== undefined) return (await fitMap(evidence, LEAST_FLOOR, job, { fixedSlope })).map;
  const sample = thinned(evidence, TRIAL_CELLS);
  const trials: { map: CalibrationMap; loss: number }[] = [];
  for (const floor of FLOORS)
    trials.push(await fitMap(sample, floor, job, { near: trials.at(-1)?.map, tol: TRIAL_TOL }));
  const near = trials[argMin(trials.map(({ loss }) => loss))].map;
  const { map, loss } = await fitMap(evidence, near.floor, job, { near });
  if (map.slope >= LEAST_SLOPE) return map;

  const flat = await fitMap(evidence, map.floor, job, { fixedSlope: LEAST_SLOPE });
  if (flat.loss - loss < CLEAR_GAIN) return flat.map;
  job.note(
    "SCORES_REVERSED",
    "On rows that it did not train on, the model does worse than chance. Its probabilities allow for that, but its scores mislead: try another sampler or classifier.",
  );
  return map;
}

/**
 * Rows that the final model was given flatter it. If even they call for a gentler slope than its folds' models earned,
 * it is the worse model, and gets that slope.
 */
export async function tempered(
  map: CalibrationMap,
  evidence: Evidence,
  given: Scores,
  job: Job,
): Promise<CalibrationMap> {
  const { slope } = (await fitMap({ ...evidence, scores: given }, map.floor, job, { near: map })).map;
  if (map.slope === LEAST_SLOPE || slope / map.slope >= 1) return map;
  return (await fitMap(evidence, map.floor, job, { fixedSlope: slope / map.slope > LEAST_SLOPE ? slope : LEAST_SLOPE }))
    .map;
}

interface Search {
  readonly fixedSlope?: number;
  /** Where to start. */
  readonly near?: CalibrationMap;
  readonly tol?: number;
}

async function fitMap(evidence: Evidence, floor: number, job: Job, { fixedSlope, near, tol = 1e-8 }: Search) {
  const classes = evidence.scores.cols;
  const start = new Float64Array(classes + 1).fill(fixedSlope ?? 0, classes);
  if (near) start.set([...near.offsets, near.slope]);
  return kernel.borrow(async (instance) => {
    const loss = calibrationLoss(instance, evidence, floor, fixedSlope === undefined, job);
    const { point, value } = await minimize(instance, loss, start, { tol, maxIter: 200 });
    return { map: { slope: point[classes], offsets: [...point.subarray(0, classes)], floor }, loss: value };
  });
}

/** The log loss as a function of the offsets, followed by the slope. */
function calibrationLoss(
  { wasm, heap }: Instance<Exports>,
  evidence: Evidence,
  floor: number,
  slopeIsFree: boolean,
  job: Job,
): Objective {
  const { scores, codes, weights: given } = evidence;
  const { rows, cols } = scores;
  const pairs = Math.ceil(rows / 2);
  const meanWeight = given ? sum(given) / given.filter(Boolean).length : 1;
  const weights = given?.map((weight) => weight / meanWeight) ?? new Float64Array(rows).fill(1);
  // Platt's targets: each class lends about one row's worth to the others, so that a few rows never prove certainty.
  const doubts = weightByCode(codes, cols, weights).map((total) => 1 / (total + 2));
  const byRow = [codes, weights, pick(doubts, codes)].map(
    (values) => heap.padded(Float64Array, values, 2 * pairs).pointer,
  );
  const [spare, position, sums] = [2 * cols, cols + 1, 6 * cols + 6].map((length) =>
    heap.reserve(Float64Array, length),
  );
  const cells = heap.padded(Float64Array, scores.data, 2 * pairs * cols).pointer;
  wasm.useEvidence(cells, spare.pointer, byRow[0], byRow[1], byRow[2], pairs, cols, floor);
  const [diagonal, coupling] = [new Float64Array(cols + 1), new Float64Array(cols)];

  return {
    async evaluate(gradient, point) {
      position.view().set(point.subarray(0, cols + 1));
      sums.view().fill(0);
      await job.inRanges(undefined, pairs, (start, end) =>
        wasm.addCalibrationLoss(sums.pointer, position.pointer, spare.pointer, start, end),
      );
      const lanes = sums.view();
      const sumAt = (place: number) => lanes[2 * place] + lanes[2 * place + 1];
      let loss = sumAt(3 * cols + 2);
      for (let index = 0; index <= cols; index++) {
        const away = point[index] - Number(index === cols);
        loss += (RIDGE * away * away) / 2;
        gradient[index] = RIDGE * away + sumAt(3 * index);
        diagonal[index] = RIDGE + Math.max(0, sumAt(3 * index + 1)) * (index < cols ? cols / (cols - 1) : 1);
        if (index < cols) coupling[index] = sumAt(3 * index + 2);
      }
      return loss;
    },

    // Solves for the slope with the offsets following it. For two classes, that is Newton's step.
    precondition(output, residual) {
      let [pull, curvature] = [residual[cols], diagonal[cols]];
      for (let col = 0; col < cols; col++) {
        pull -= (coupling[col] * residual[col]) / diagonal[col];
        curvature -= (coupling[col] * coupling[col]) / diagonal[col];
      }
      output[cols] = slopeIsFree ? pull / Math.max(curvature, LEAST_OWN_CURVATURE * diagonal[cols]) : 0;
      for (let col = 0; col < cols; col++) output[col] = (residual[col] - coupling[col] * output[cols]) / diagonal[col];
    },
  };
}

// Calibrates a model that was fitted on a sampler's output. A prior correction would not do for a model that memorises
// copies, such as a forest, so this calibrates out of fold.
import { flagsAt, indicesWhere, pick } from "../data/arrays.ts";
import { positionsIn } from "../data/labels.ts";
import { weightByCode } from "../data/weights.ts";
import { type Dataset, subsetsOf } from "../split/subset.ts";
import type { Calibration } from "../step/calibration.ts";
import type { Classifier } from "../step/classifier.ts";
import type { Job } from "../step/job.ts";
import type { Origin } from "../step/rows/plan.ts";
import { type FoldSettings, learnOutOfFold, type Scorer } from "./calibrate.ts";

export interface ResampledData {
  readonly data: Dataset;
  /** Of each row of `data`, in terms of the real data. */
  readonly origin: Origin;
  /** The rows of `data` that together represent the real data. */
  readonly realRows: Int32Array;
  /** For each of `realRows`: how many real rows it represents, relative to the others of its class. Default 1. */
  readonly multiplicities?: Float64Array;
  /** For each of the model's classes: its number of real rows before resampling. */
  readonly realCounts: ArrayLike<number>;
}

/**
 * Scores each fold's real rows by a fit of `classifier` that saw neither them nor a row made from them. `model` is its fit
 * to all of `data`. Undefined if a class has no real row left.
 */
export async function calibrateOnRealRows(
  classifier: Classifier,
  model: Scorer,
  { data, origin: { source, partner }, realRows, multiplicities, realCounts }: ResampledData,
  job: Job,
): Promise<Calibration | undefined> {
  const takeSubset = subsetsOf(data);
  const realData = takeSubset(realRows);
  const codes = positionsIn(model.classes, Array.from(realData.y));
  const totals = weightByCode(codes, model.classes.length, multiplicities);
  if (totals.includes(0)) return undefined;
  const sampleWeight = Float64Array.from(
    codes,
    (code, row) =>
      ((multiplicities?.[row] ?? 1) * (realData.sampleWeight?.[row] ?? 1) * realCounts[code]) / totals[code],
  );
  const sourceCount = source.reduce((max, row) => Math.max(max, row), 0) + 1;

  function fitFold(_: Dataset, fold: number, testIndices: Int32Array): Promise<Scorer> {
    const testRows = pick(realRows, testIndices);
    const [isTestRow, isTestSource] = [flagsAt(source.length, testRows), flagsAt(sourceCount, pick(source, testRows))];
    const training = takeSubset(
      indicesWhere(
        source.length,
        (row) => !isTestRow[row] && !isTestSource[source[row]] && !isTestSource[partner[row]],
      ),
    );
    const run = { ...job.control, sampleWeight: training.sampleWeight, groups: training.groups, scoresOnly: true };
    return classifier.fit(training.X, training.y, { ...run, fold: `${job.run.fold ?? ""}c${fold}` });
  }

  const { seed = 0, method } = classifier.spec.options as Partial<FoldSettings>;
  return (await learnOutOfFold({ ...realData, sampleWeight }, fitFold, model, { seed, method }, job)).calibration;
}

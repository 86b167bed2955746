// Gives a classifier that is fitted directly on a sampler's output the probabilities of the sampler's input.
import { indicesWhere, pick } from "../data/arrays.ts";
import type { Input } from "../data/input.ts";
import { encodeLabels, type Label, type Labels, positionsIn } from "../data/labels.ts";
import { isResampled } from "../data/resampled.ts";
import { weightByCode } from "../data/weights.ts";
import { assembleModel, type Classifier, type ClassifierDefinition, defineClassifier } from "../step/classifier.ts";
import { Job, type Run } from "../step/job.ts";
import { findResampling, type ResamplingRecord } from "../step/resampling-record.ts";
import { restorable, restorerOf } from "../step/restore.ts";
import { partOfOrigin } from "../step/rows/origin.ts";
import { OriginKind } from "../step/rows/plan.ts";
import { readTrainingData, type TrainingData } from "../step/training-data.ts";
import { calibrateOnRealRows, type ResampledData } from "./calibrate-on-real-rows.ts";
import type { Scorer } from "./calibrate.ts";

/** As `defineClassifier`, with `withResamplingCorrection`. */
export function defineCorrectedClassifier<Options, In extends Input, State>(
  definition: ClassifierDefinition<Options, In, State>,
): (options?: Partial<Options>) => Classifier<In, State> {
  const factory = defineClassifier(definition);
  return restorable((options?: Partial<Options>) => withResamplingCorrection(factory(options)), restorerOf(factory)!);
}

/** The same classifier, whose `fit` recognises a sampler's output. Scores and the decision rule do not change. */
export function withResamplingCorrection<In extends Input, State>(
  classifier: Classifier<In, State>,
): Classifier<In, State> {
  const { name, options } = classifier.spec;
  if (options.calibrate === false) return Object.freeze(classifier);

  async function fit<L extends Label>(X: In, y: Labels<L>, run?: Run) {
    const record = run?.scoresOnly ? undefined : findResampling(y);
    if (run?.scoresOnly || !(record || isResampled(X, y))) return classifier.fit(X, y, run);

    const job = new Job(run);
    const model = await classifier.fit(X, y, { ...run, scoresOnly: true });
    job.adopt(model.notes);
    const resampled = record && describeResampledData(readTrainingData(name, X, y, job), record);
    const calibration =
      resampled && (await calibrateOnRealRows(classifier as Classifier, model as unknown as Scorer, resampled, job));
    if (!calibration || !record.isRepresentative) {
      const cause = record
        ? "the remaining real rows do not represent their classes"
        : "y is not the array that the sampler returned";
      job.note(
        "PROBABILITIES_BIASED",
        `The training data was resampled, and predictProba is biased because ${cause}. Put the sampler in a pipeline and fit that to the real data.`,
      );
    }
    return assembleModel(
      { ...model, notes: job.notes, calibration: calibration ?? model.calibration },
      model.predictScores,
    );
  }
  return Object.freeze({ ...classifier, fit });
}

function describeResampledData(
  { X, y, labels, weights, keptIndices, job }: TrainingData<Input, Label>,
  record: ResamplingRecord,
): ResampledData {
  const origin = keptIndices ? partOfOrigin(record.origin, keptIndices) : record.origin;
  const { classes, codes } = encodeLabels(record.realLabels);
  const isWeighted = record.realWeights && Float64Array.from(record.realWeights, Math.sign);
  return {
    data: { X, y, sampleWeight: weights, groups: job.run.groups },
    origin,
    // A centroid has no source, and represents the real rows that it replaced.
    realRows: indicesWhere(y.length, (row) => origin.kind[row] === OriginKind.original || origin.source[row] < 0),
    realCounts: pick(weightByCode(codes, classes.length, isWeighted), positionsIn(classes, labels.classes)),
  };
}

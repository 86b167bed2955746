import { calibrateOnRealRows } from "../classify/calibrate-on-real-rows.ts";
import { flagsAt } from "../data/arrays.ts";
import { show, showAll } from "../data/errors.ts";
import { countRows, type Input } from "../data/input.ts";
import { readWeights, weightByCode } from "../data/weights.ts";
import {
  type MultiLabels,
  type NamesOption,
  namesOption,
  readLabelSets,
  rowsByLabel,
  writeLabels,
} from "../multilabel/label-sets.ts";
import { assemblePerLabelModel, type PerLabelModel } from "../multilabel/per-label-model.ts";
import { findProvenance, findRealRows } from "../multilabel/provenance.ts";
import { assembleModel, type Classifier, type Model } from "../step/classifier.ts";
import { Job, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions } from "../step/read-options.ts";
import { type Spec, specify } from "../step/spec.ts";
import { pipeline } from "./pipeline.ts";
import { prepare, type Stage } from "./stages.ts";

/** Learns from rows that may each have several labels. It is no step of a pipeline. */
export interface PerLabelClassifier<In extends Input = Input> {
  readonly kind: "multi-label classifier";
  readonly spec: Spec;
  readonly fit: <Y extends MultiLabels>(X: In, Y: Y, run?: Run) => Promise<PerLabelModel<In, Y>>;
}

const NAME = "perLabel";
const OPTIONS = { names: namesOption };
const DEFINITION = { name: NAME, options: { ...OPTIONS, classifier: option.step<unknown>("classifier", undefined) } };

/** The transformers that never look at labels. Any other might. */
const UNSUPERVISED = new Set([
  "cleanText",
  "countVectorizer",
  "encodeTable",
  "pooledVectors",
  "sentenceEmbeddings",
  "standardize",
  "tfidf",
]);

/**
 * Fits a classifier once for each column of Y. A pipeline's samplers rebalance each label on its own, and its leading
 * `tfidf` or the like is fitted once for all. On a multi-label sampler's output, probabilities are those of its input.
 *
 * @example
 * const model = await perLabel(pipeline(tfidf(), smote(), logisticRegression())).fit(texts, Y);
 * await model.predict(newTexts); // [[1, 0, 1], [0, 0, 0], ...]
 */
export function perLabel<In extends Input>(classifier: Classifier<In>, given?: NamesOption): PerLabelClassifier<In> {
  const { spec, options } = specify<NamesOption & { classifier: unknown }>(DEFINITION, {
    ...readOptions<NamesOption>(NAME, OPTIONS, given),
    classifier: classifier ?? null,
  });
  const { shared, tail } = sharedAndTail(classifier as Classifier);

  async function fit<Y extends MultiLabels>(X: In, Y: Y, run?: Run): Promise<PerLabelModel<In, Y>> {
    const job = new Job(run);
    const rows = countRows(X);
    const sets = readLabelSets(NAME, Y, rows, options);
    const weights = readWeights(job.run.sampleWeight, rows);
    const perRow = { sampleWeight: weights, groups: job.run.groups };
    const { data, transformers, notes } = await prepare(shared, { X, y: new Int32Array(rows), ...perRow }, job.control);
    job.adopt(notes);
    const provenance = findProvenance(X, Y, sets);
    const scoresOnly = provenance !== undefined || job.run.scoresOnly;
    const calibrates = tail.spec.options.calibrate !== false && !job.run.scoresOnly;
    const real = provenance && calibrates ? findRealRows(provenance) : undefined;
    const biasedNames: (string | number)[] = [];

    const models: (Model | 0 | 1)[] = [];
    for (const [label, holders] of rowsByLabel(sets).slice(0, sets.none).entries()) {
      const y = new Int32Array(flagsAt(rows, holders));
      const name = show(sets.names[label]);
      const [absent, present] = weightByCode(y, 2, weights);
      if (absent > 0 && present > 0) {
        const model = await tail.fit(data.X, y, { ...run, onProgress: undefined, scoresOnly });
        const labelJob = new Job({ ...job.control, onProgress: undefined }, [...model.notes]);
        const resampled = real && { ...real, data: { ...data, y }, realCounts: real.countsByLabel[label] };
        const calibration = resampled && (await calibrateOnRealRows(tail, model, resampled, labelJob));
        if (provenance !== undefined && !calibration) biasedNames.push(sets.names[label]);
        for (const { code, message } of labelJob.notes) job.note(code, `Label ${name}: ${message}`);
        models.push(calibration ? assembleModel({ ...model, calibration }, model.predictScores) : model);
      } else {
        const [rule, outcome] = present > 0 ? ["Every", "always"] : ["No", "never"];
        job.note("LABEL_CONSTANT", `${rule} training row has the label ${name}, so it is ${outcome} predicted.`);
        models.push(present > 0 ? 1 : 0);
      }
      await job.checkpoint("fitting labels", models.length, sets.none);
    }
    if (biasedNames.length > 0) {
      const remedy = calibrates
        ? "Pass the y of a multi-label sampler unchanged, or put the sampler in a pipeline inside perLabel."
        : "Set calibrate to true.";
      job.note(
        "PROBABILITIES_BIASED",
        `The training data was resampled, so predictProba is biased for the labels ${showAll(biasedNames)}. ${remedy}`,
      );
    }
    const blank = writeLabels(Y, [{ starts: new Int32Array(2), labels: new Int32Array(0) }]);
    const state = { transformers, models, names: sets.names.slice(0, sets.none), blank };
    return assemblePerLabelModel({ spec, state, notes: job.notes });
  }

  return Object.freeze({ kind: "multi-label classifier", spec, fit });
}

function sharedAndTail(whole: Classifier): { shared: readonly Stage[]; tail: Classifier } {
  const { stages = [], classifier } = whole as Classifier & { stages?: readonly Stage[]; classifier?: Classifier };
  const end = stages.findIndex(({ spec }) => !UNSUPERVISED.has(spec.name));
  const shared = end < 0 ? stages : stages.slice(0, end);
  if (shared.length === 0) return { shared, tail: whole };
  const { steps: _, ...options } = whole.spec.options;
  const join = pipeline as (...steps: unknown[]) => Classifier;
  return { shared, tail: join(...stages.slice(shared.length), classifier, options) };
}

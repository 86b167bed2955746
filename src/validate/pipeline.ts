import { calibrateOnHeldOut, calibrateOutOfFold, type Scorer } from "../classify/calibrate.ts";
import { withResamplingCorrection } from "../classify/resampled-input.ts";
import { isRecord, RarefitError, show } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import type { Label, Labels } from "../data/labels.ts";
import type { Dataset } from "../split/subset.ts";
import type { Calibration } from "../step/calibration.ts";
import { assembleModel, type Classifier, type Model, type ModelParts } from "../step/classifier.ts";
import { Job, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { specify } from "../step/spec.ts";
import { readTrainingData, type TrainingData, withInputRowIndices } from "../step/training-data.ts";
import type { CheckedSteps, InputOf } from "./pipeline-types.ts";
import { fitStages, type PipelineState, prepare, scoresOf, type Stage } from "./stages.ts";
import { noteLostWordOrder } from "./word-order.ts";

export interface PipelineOptions {
  /**
   * Whether a pipeline that resamples or weights classes learns honest probabilities, which takes three more fits on
   * two thirds of the rows. Decisions are the same either way. Default true.
   */
  readonly calibrate: boolean;
  /** For the folds that calibration uses. Default 0. */
  readonly seed: number;
}

const DEFINITION = { name: "pipeline", options: { calibrate: option.flag(true), seed: option.seed() } };

/**
 * Joins transformers, samplers and a last classifier into one classifier. Samplers act on training rows only, so it is
 * safe to cross-validate. An object of options may follow the steps.
 *
 * @example
 * const model = await pipeline(tfidf(), smote(), logisticRegression()).fit(train.X, train.y);
 */
export function pipeline<const Steps extends readonly unknown[]>(
  ...given: Steps & CheckedSteps<Steps, Partial<PipelineOptions>>
): Classifier<InputOf<Steps>, PipelineState>;
export function pipeline(...given: readonly unknown[]): Classifier<Input, PipelineState> {
  const hasOptions = given.at(-1) === undefined || (isRecord(given.at(-1)) && !isStep(given.at(-1)));
  const { stages, classifier } = readSteps(hasOptions ? given.slice(0, -1) : given);
  const { options } = specify<PipelineOptions>(DEFINITION, hasOptions ? given.at(-1) : undefined);
  const spec = Object.freeze({
    name: "pipeline",
    options: Object.freeze({ ...options, steps: [...stages, classifier].map((step) => step.spec) }),
  });

  const firstSampler = stages.findIndex((stage) => stage.kind === "sampler");
  const leading = firstSampler < 0 ? stages : stages.slice(0, firstSampler);
  const rest = stages.slice(leading.length);
  const leans = rest.length > 0 || classifier.traits.leans === true;
  const calibrates = leans && options.calibrate;

  async function fit<L extends Label>(X: Input, y: Labels<L>, run?: Run): Promise<Model<Input, L, PipelineState>> {
    const data = readTrainingData("pipeline", X, y, new Job(run));
    return withInputRowIndices(data.keptIndices, () => fitSteps(data));
  }

  async function fitSteps<L extends Label>({
    X,
    y,
    job,
  }: TrainingData<Input, L>): Promise<Model<Input, L, PipelineState>> {
    noteLostWordOrder(spec, job);
    const { control } = job;
    const lead = await prepare(leading, { X, y, sampleWeight: job.run.sampleWeight, groups: job.run.groups }, control);
    // Where nothing leans, the classifier's own probabilities are the pipeline's.
    const settings = { seed: options.seed, scoresOnly: leans || job.run.scoresOnly };
    const fitted = await fitStages(rest, classifier, lead.data, settings, control);
    job.adopt([...lead.notes, ...fitted.notes]);

    const fitFold = async (training: Dataset, fold: number) =>
      scorerOf(
        await fitStages(rest, classifier, training, settings, {
          ...control,
          fold: `${control.fold ?? ""}c${fold}`,
        }),
      );
    let calibration: Calibration | undefined = leans ? undefined : fitted.model.calibration;
    if (calibrates && !job.run.scoresOnly) {
      calibration = await (fitted.heldOut
        ? calibrateOnHeldOut(fitted.heldOut, scorerOf(fitted), job)
        : calibrateOutOfFold(lead.data, fitFold, scorerOf(fitted), options.seed, job));
    }
    const state = { transformers: [...lead.transformers, ...fitted.transformers], model: fitted.model };
    const { classes, decision } = fitted.model;
    return assemblePipeline({ spec, state, classes, notes: job.notes, calibration, decision });
  }

  // An outer pipeline takes over calibration, but cannot reach into this one to hold rows out.
  const traits = {
    leans,
    crossValidates: classifier.traits.crossValidates === true || classifier.traits.holdsOut !== undefined,
  };
  const joined = { kind: "classifier", spec, traits, fit, stages, classifier } as const;
  return withResamplingCorrection(joined);
}

/** Makes the fitted value of `pipeline` from its parts. */
export function assemblePipeline<L extends Label>(parts: ModelParts<L, PipelineState>): Model<Input, L, PipelineState> {
  return assembleModel(parts, (X, run) => scoresOf(parts.state, X, run));
}

function scorerOf(state: PipelineState): Scorer {
  return { classes: state.model.classes, predictScores: (X, run) => scoresOf(state, X, run) };
}

function isStep(value: unknown): value is Stage | Classifier {
  return isRecord(value) && (value.kind === "sampler" || value.kind === "transformer" || value.kind === "classifier");
}

function readSteps(steps: readonly unknown[]): { stages: Stage[]; classifier: Classifier } {
  const refuse = (problem: string) => new RarefitError("INVALID_PIPELINE", `pipeline: ${problem}`);
  if (!steps.every(isStep)) {
    const place = steps.findIndex((step) => !isStep(step));
    const hint =
      typeof steps[place] === "function"
        ? " Call the factory: smote(), not smote."
        : Array.isArray(steps[place])
          ? " Pass steps one by one, not in an array."
          : "";
    throw refuse(`argument ${place + 1} must be a step, but is ${show(steps[place])}.${hint}`);
  }
  const classifier = steps.at(-1);
  const stages = steps.filter((step) => step.kind !== "classifier");
  if (classifier?.kind !== "classifier" || stages.length !== steps.length - 1) {
    throw refuse("the last step, and no other, must be a classifier, such as logisticRegression().");
  }
  const sampler = stages.find((stage) => stage.kind === "sampler");
  if (sampler && classifier.traits.crossValidates) {
    const [outer, inner] = [classifier.spec.name, sampler.spec.name];
    throw new RarefitError(
      "LEAK",
      `pipeline: ${outer} splits its rows, so after ${inner} it would test on relatives of its training rows. Put the sampler inside: ${outer}(pipeline(${inner}(), ...)).`,
    );
  }
  return { stages, classifier };
}

import type { Input } from "../data/input.ts";
import type { Classes, Label, Labels } from "../data/labels.ts";
import { applyCalibration, type Calibration, type Scores } from "./calibration.ts";
import { decide, type Decider, type Decision } from "./decision.ts";
import { Job, type Note, type Run } from "./job.ts";
import { restorable, restoreOptions } from "./restore.ts";
import { type Definition, type Spec, specify } from "./spec.ts";
import { readTrainingData, withInputRowIndices } from "./training-data.ts";

export interface Model<In extends Input = Input, L extends Label = Label, State = unknown> {
  readonly spec: Spec;
  /** What was learned, as plain data. */
  readonly state: State;
  readonly classes: readonly L[];
  readonly notes: readonly Note[];
  /** How `predict` decides from `predictScores`. */
  readonly decision: Decision;
  readonly calibration: Calibration;
  /** Decides, with the lean towards rare classes that resampling, class weights or tuning gave it. */
  readonly predict: (X: In, run?: Run) => Promise<L[]>;
  /** The scores behind `predict`. */
  readonly predictScores: (X: In, run?: Run) => Promise<Scores>;
  /** How likely each class is in the data as it was before rebalancing. */
  readonly predictProba: (X: In, run?: Run) => Promise<Scores>;
}

/** What a pipeline must know about its classifier to keep results honest. */
export interface Traits {
  /** It weights classes, so its scores overstate the rare ones. */
  readonly leans?: boolean;
  /** The share of rows that it sets aside, for early stopping say. A pipeline hands them over as `run.heldOut`. */
  readonly holdsOut?: number;
  /** It splits its training rows, which must therefore not be resampled already. */
  readonly crossValidates?: boolean;
}

export interface Classifier<In extends Input = Input, State = unknown> {
  readonly kind: "classifier";
  readonly spec: Spec;
  readonly traits: Traits;
  readonly fit: <L extends Label>(X: In, y: Labels<L>, run?: Run) => Promise<Model<In, L, State>>;
}

export interface ClassifierCall<Options, In> {
  readonly X: In;
  readonly options: Options;
  readonly job: Job;
}

export interface FitCall<Options, In> extends ClassifierCall<Options, In> {
  readonly y: Labels;
  readonly labels: Classes;
  /** All above 0: rows of weight 0 have been removed. */
  readonly weights?: Float64Array;
}

export interface ScoreCall<Options, In, State> extends ClassifierCall<Options, In> {
  readonly state: State;
}

export interface Trained<State> {
  readonly state: State;
  /** By default the scores are the probabilities. */
  readonly calibration?: Calibration;
  /** By default the highest score wins. */
  readonly decision?: Decision;
}

/** All of a model but its functions. */
export type ModelParts<L extends Label, State> = Pick<Model<Input, L>, "spec" | "classes" | "notes"> & Trained<State>;

export interface ClassifierDefinition<Options, In, State> extends Definition<Options> {
  readonly traits?: (options: Options) => Traits;
  readonly fit: (call: FitCall<Options, In>) => Trained<State> | Promise<Trained<State>>;
  readonly scores: (call: ScoreCall<Options, In, State>) => Scores | Promise<Scores>;
}

/** Makes a classifier's factory from how it learns and how it scores. Labels, decisions and probabilities are shared. */
export function defineClassifier<Options, In extends Input, State>(
  definition: ClassifierDefinition<Options, In, State>,
): (options?: Partial<Options>) => Classifier<In, State> {
  const assemble = <L extends Label>(parts: ModelParts<L, State>, options: Options) =>
    assembleModel(parts, async (X: In, run) =>
      definition.scores({ X, state: parts.state, options, job: new Job(run) }),
    );
  const restore = (parts: ModelParts<Label, State>) => assemble(parts, restoreOptions(definition, parts.spec));

  const factory = (given?: Partial<Options>): Classifier<In, State> => {
    const { spec, options } = specify(definition, given);

    async function fit<L extends Label>(X: In, y: Labels<L>, run?: Run): Promise<Model<In, L, State>> {
      const { keptIndices, ...data } = readTrainingData(definition.name, X, y, new Job(run));
      const { labels, job } = data;
      const { state, calibration, decision } = await withInputRowIndices(keptIndices, () =>
        definition.fit({ ...data, options }),
      );
      return assemble({ spec, state, classes: labels.classes, notes: job.notes, calibration, decision }, options);
    }

    return Object.freeze({ kind: "classifier", spec, traits: definition.traits?.(options) ?? {}, fit });
  };
  return restorable(factory, { name: definition.name, kind: "classifier", restore });
}

const assembledModels = new WeakMap<object, object>();

/**
 * Derives a model's decisions and probabilities from its scores. They follow the `classes`, `decision` and `calibration`
 * of the object that they are called on, so that a copy by object spread predicts as it does once saved and loaded.
 */
export function assembleModel<In extends Input, L extends Label, State>(
  parts: ModelParts<L, State>,
  predictScores: (X: In, run?: Run) => Promise<Scores>,
): Model<In, L, State> {
  const { classes, calibration = { method: "none" }, decision = { rule: "highest-score" } } = parts;
  const getDecider = (receiver: unknown): Decider<L> =>
    (receiver as Partial<Model> | undefined)?.predictScores === predictScores ? (receiver as Decider<L>) : model;
  const model: Model<In, L, State> = Object.freeze({
    ...parts,
    classes: Object.freeze([...classes]),
    calibration,
    decision,
    predictScores,
    async predict(this: unknown, X: In, run?: Run) {
      return decide(await predictScores(X, run), getDecider(this));
    },
    async predictProba(this: unknown, X: In, run?: Run) {
      return applyCalibration(await predictScores(X, run), getDecider(this).calibration);
    },
  });
  assembledModels.set(model.predict, model).set(model.predictProba, model);
  return model;
}

/** For a copy of a model by object spread: a replaced field on which its methods and its data disagree, if any. */
export function findReplacedField(copy: Pick<Model<never>, "predict" | "predictProba">): string | undefined {
  const original = assembledModels.get(copy.predict) ?? assembledModels.get(copy.predictProba);
  const fields = ["spec", "state", "predict", "predictScores", "predictProba"];
  return original && fields.find((field) => Reflect.get(copy, field) !== Reflect.get(original, field));
}

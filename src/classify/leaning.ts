import type { Input } from "../data/input.ts";
import { type Classes, encodeLabels } from "../data/labels.ts";
import { readWeights } from "../data/weights.ts";
import type { Dataset } from "../split/subset.ts";
import type { Classifier, ClassifierDefinition } from "../step/classifier.ts";
import { Job } from "../step/job.ts";
import * as option from "../step/option.ts";
import { calibrateOutOfFold, type Scorer } from "./calibrate.ts";
import { defineCorrectedClassifier } from "./resampled-input.ts";

export interface LeaningOptions {
  /**
   * Whether a model that leans towards rare classes learns honest probabilities, which takes three more fits on two
   * thirds of the rows. Decisions are the same either way. Default true.
   */
  readonly calibrate: boolean;
  /** Default 0. */
  readonly seed: number;
}

export const LEANING_OPTIONS = { calibrate: option.flag(true), seed: option.seed() };

/** As `defineClassifier`, for one whose scores are no probabilities where its traits say that it `leans`, or on data that it `overfits`. */
export function defineLeaningClassifier<Options extends LeaningOptions, In extends Input, State>(
  definition: ClassifierDefinition<Options, In, State> & {
    readonly overfits?: (labels: Classes, options: Options) => boolean;
  },
): (options?: Partial<Options>) => Classifier<In, State> {
  return defineCorrectedClassifier<Options, In, State>({
    ...definition,
    async fit(call) {
      const { X, y, labels, weights, options, job } = call;
      const trained = await definition.fit(call);
      const isOff = definition.traits?.(options).leans === true || definition.overfits?.(labels, options) === true;
      if (!options.calibrate || job.run.scoresOnly || !isOff || trained.calibration) return trained;

      const scorerOf = (state: State): Scorer => ({
        classes: labels.classes,
        predictScores: async (rows, run) => definition.scores({ X: rows as In, state, options, job: new Job(run) }),
      });
      const fitFold = async (data: Dataset, fold: number) => {
        const run = { ...job.control, groups: data.groups, fold: `${job.run.fold ?? ""}c${fold}`, scoresOnly: true };
        const rows = { X: data.X as In, y: data.y, weights: readWeights(data.sampleWeight, data.y.length) };
        return scorerOf(
          (await definition.fit({ ...rows, labels: encodeLabels(data.y), options, job: new Job(run) })).state,
        );
      };
      const data = { X, y, sampleWeight: weights, groups: job.run.groups };
      return {
        ...trained,
        calibration: await calibrateOutOfFold(data, fitFold, scorerOf(trained.state), options.seed, job),
      };
    },
  });
}

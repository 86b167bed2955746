import type { Input } from "../data/input.ts";
import { zeros } from "../data/matrix.ts";
import { applyCalibration, type Calibration, type Scores } from "../step/calibration.ts";
import { type Classifier, defineClassifier, type Model } from "../step/classifier.ts";
import type { Decision } from "../step/decision.ts";
import * as option from "../step/option.ts";

/** What was learned out of fold about several classifiers together. */
export interface Mixture {
  /** For each: its share of the blend, and the map from its scores to probabilities. */
  readonly parts: readonly { readonly weight: number; readonly map: Omit<Calibration, "method"> }[];
  readonly calibration: Calibration;
  readonly decision: Decision;
}

export interface Blend extends Pick<Mixture, "parts"> {
  readonly members: readonly Model[];
}

/** Fits the classifiers that `train` chose to all rows. */
export const blend = defineClassifier<{ classifiers: readonly Classifier[]; mixture: Mixture }, Input, Blend>({
  name: "blend",
  options: {
    classifiers: option.custom([], "classifiers", Array.isArray),
    mixture: option.custom(undefined as never, "a mixture", Boolean),
  },
  async fit({ X, y, options: { classifiers, mixture }, job }) {
    const members: Model[] = [];
    for (const classifier of classifiers) {
      members.push(await classifier.fit(X, y, { ...job.run, onProgress: undefined, scoresOnly: true }));
      job.adopt(members.at(-1)!.notes);
      await job.checkpoint("fitting to all rows", members.length, classifiers.length);
    }
    const { parts, calibration, decision } = mixture;
    return { state: { members, parts }, calibration, decision };
  },
  async scores({ X, state: { members, parts }, job }) {
    const said: Scores[] = [];
    for (const member of members) said.push(await member.predictScores(X, job.control));
    return mix(said, parts);
  },
});

export function mix(said: readonly Scores[], parts: Mixture["parts"]): Scores {
  const mixed = zeros(said[0].rows, said[0].cols);
  for (const [place, { weight, map }] of parts.entries()) {
    const { data } = applyCalibration(said[place], map);
    for (let cell = 0; cell < data.length; cell++) mixed.data[cell] += weight * data[cell];
  }
  return mixed;
}

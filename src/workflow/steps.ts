import { RarefitError, show, suggest } from "../data/errors.ts";
import type { MatrixInput, TableInput } from "../data/input.ts";
import { equalize, smoteUnderSampler } from "../resample/combine/resize.ts";
import { smoteEnn, smoteTomek } from "../resample/combine/smote-and-clean.ts";
import { adasyn } from "../resample/over/adasyn.ts";
import { borderlineSmote } from "../resample/over/borderline-smote.ts";
import { kMeansSmote } from "../resample/over/k-means-smote.ts";
import { msmote } from "../resample/over/msmote.ts";
import { polynomFitSmote } from "../resample/over/polynom-fit-smote.ts";
import { proWSyn } from "../resample/over/pro-w-syn.ts";
import { randomOverSampler, smoothedBootstrap } from "../resample/over/random-over-sampler.ts";
import { smote } from "../resample/over/smote.ts";
import { svmSmote } from "../resample/over/svm-smote.ts";
import { clusterCentroids } from "../resample/under/cluster-centroids.ts";
import { condensedNearestNeighbor, oneSidedSelection } from "../resample/under/condense.ts";
import {
  allKnn,
  editedNearestNeighbors,
  repeatedEditedNearestNeighbors,
} from "../resample/under/edited-nearest-neighbors.ts";
import { nearMiss } from "../resample/under/near-miss.ts";
import { neighborhoodCleaningRule } from "../resample/under/neighborhood-cleaning-rule.ts";
import { randomUnderSampler } from "../resample/under/random-under-sampler.ts";
import { tomekLinks } from "../resample/under/tomek-links.ts";
import type { Sampler } from "../step/sampler.ts";
import { instanceHardnessThreshold } from "../validate/instance-hardness-threshold.ts";
import { METHOD_NAMES, type MethodName } from "./names.ts";

type SamplerFactory = (options: object) => Sampler<MatrixInput | TableInput>;

const SAMPLERS: Record<MethodName, SamplerFactory> = {
  "random-over-sampler": randomOverSampler,
  "smoothed-bootstrap": smoothedBootstrap,
  smote,
  "borderline-smote": borderlineSmote,
  "svm-smote": svmSmote,
  "k-means-smote": kMeansSmote,
  adasyn,
  msmote,
  "pro-w-syn": proWSyn,
  "polynom-fit-smote": polynomFitSmote,
  "random-under-sampler": randomUnderSampler,
  "near-miss": nearMiss,
  "cluster-centroids": clusterCentroids,
  "instance-hardness-threshold": instanceHardnessThreshold,
  "tomek-links": tomekLinks,
  "edited-nearest-neighbors": editedNearestNeighbors,
  "repeated-edited-nearest-neighbors": repeatedEditedNearestNeighbors,
  "all-knn": allKnn,
  "neighborhood-cleaning-rule": neighborhoodCleaningRule,
  "condensed-nearest-neighbor": condensedNearestNeighbor,
  "one-sided-selection": oneSidedSelection,
  "smote-enn": smoteEnn,
  "smote-tomek": smoteTomek,
  "smote-under-sampler": smoteUnderSampler,
  equalize,
};

export function checkName<Name extends string>(name: string, known: readonly Name[], what: string): Name {
  if (known.includes(name as Name)) return name as Name;
  throw new RarefitError("INVALID_OPTION", `There is no ${what} ${show(name)}. ${suggest(name, known)}`);
}

/**
 * Makes a sampler from its factory's name in kebab-case. A seed is passed on only to samplers that draw numbers.
 *
 * @example samplerNamed("random-over-sampler", { strategy: 0.5 });
 */
export function samplerNamed(
  name: string,
  { seed, ...options }: Readonly<Record<string, unknown>> = {},
): Sampler<MatrixInput | TableInput> {
  const factory = SAMPLERS[checkName(name, METHOD_NAMES, "method")];
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  return factory("seed" in factory({}).spec.options ? { ...given, seed } : given);
}

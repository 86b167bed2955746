// Ensembles of any classifier, whose members each learn from their own draw of rows.
import { defineLeaningClassifier } from "../classify/leaning.ts";
import { isRecord, RarefitError, show } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import { randomUnderSampler } from "../resample/under/random-under-sampler.ts";
import type { Classifier } from "../step/classifier.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import type { Sampler } from "../step/sampler.ts";
import { adaBoost } from "./ada-boost.ts";
import { decisionTree } from "./forests.ts";
import { meanScores } from "./member-scores.ts";
import { type BaggedModel, type BaggingOptions, fitMembers, type MemberOptions } from "./members.ts";
import { estimatorsOption, portionOption, WEIGHTED_OPTIONS } from "./tree-model.ts";

export interface BalancedBaggingOptions<Sampled extends Input = Input> extends BaggingOptions {
  /** Resamples each member's draw. Default `randomUnderSampler()`. */
  readonly sampler: Sampler<Sampled>;
}

/** The classifier may come first, or among the options. */
type Arguments<In extends Input, Options> =
  | [classifier: Classifier<In> | undefined, options?: Partial<Options>]
  | [options?: Partial<Options> & { readonly classifier?: Classifier<In> }];

function defineBagging(name: string, classifier: Classifier, bootstrap: boolean, sampler?: Sampler) {
  const schema = {
    classifier: option.step("classifier", classifier),
    ...(sampler && { sampler: option.step("sampler", sampler) }),
    nEstimators: estimatorsOption(10),
    maxSamples: portionOption(1),
    bootstrap: option.flag(bootstrap),
    ...WEIGHTED_OPTIONS,
  };
  return defineLeaningClassifier<MemberOptions, Input, BaggedModel>({
    name,
    options: schema as Schema<MemberOptions>,
    traits: ({ classWeight, classifier: { traits } }) => ({
      // Members that cross-validate may tune their decisions, and then their votes lean.
      leans: sampler !== undefined || classWeight !== null || traits.leans === true || traits.crossValidates === true,
      // An outer pipeline cannot reach into the members to hold rows out before its samplers.
      crossValidates: traits.crossValidates === true || traits.holdsOut !== undefined,
    }),
    fit: fitMembers,
    scores: meanScores,
  });
}

/** The factories that take the classifier as an option, as their specs hold it. */
export const baggingOf = defineBagging("bagging", decisionTree(), true);
export const balancedBaggingOf = defineBagging("balancedBagging", decisionTree(), true, randomUnderSampler());
export const easyEnsembleOf = defineBagging("easyEnsemble", adaBoost(), false, randomUnderSampler());

/**
 * The mean of many copies of a classifier or pipeline, each fitted on a bootstrap sample of every class (Breiman 1996).
 * By default they are decision trees.
 *
 * @example const model = await bagging(pipeline(tfidf(), logisticRegression()), { nEstimators: 20 }).fit(texts, y);
 */
export function bagging<In extends Input = Input>(
  ...given: Arguments<In, BaggingOptions>
): Classifier<In, BaggedModel> {
  return baggingOf(optionsOf("bagging", given));
}

/**
 * Bagging in which a sampler rebalances each member's draw. By default, decision trees on random under-samples.
 *
 * @example const model = await balancedBagging(decisionTree({ maxDepth: 8 }), { sampler: smote() }).fit(X, y);
 */
export function balancedBagging<In extends Input = Input, Sampled extends Input = Input>(
  ...given: Arguments<In, BalancedBaggingOptions<Sampled>>
): Classifier<Extract<In, Sampled>, BaggedModel> {
  return balancedBaggingOf(optionsOf("balancedBagging", given));
}

/**
 * AdaBoost on each of several balanced under-samples, which all hold every rare row (Liu, Wu and Zhou 2009).
 *
 * @example const model = await easyEnsemble({ nEstimators: 20 }).fit(X, y);
 */
export function easyEnsemble<In extends Input = Input, Sampled extends Input = Input>(
  ...given: Arguments<In, BalancedBaggingOptions<Sampled>>
): Classifier<Extract<In, Sampled>, BaggedModel> {
  return easyEnsembleOf(optionsOf("easyEnsemble", given));
}

function optionsOf(name: string, [first, second]: readonly unknown[]): Partial<MemberOptions> {
  if (second === undefined && isRecord(first) && !("kind" in first)) return first;
  if (second !== undefined && !(isRecord(second) && !("kind" in second))) {
    const found = isRecord(second) ? `a ${String(second.kind)}` : show(second);
    throw new RarefitError("INVALID_OPTION", `${name} takes a classifier and an object of options, but got ${found}.`);
  }
  return { ...second, ...(first !== undefined && { classifier: first as Classifier }) };
}

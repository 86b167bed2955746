import { RarefitError, showAll } from "../data/errors.ts";
import { readTexts, type Texts } from "../data/input.ts";
import { assembleModel, type ClassifierDefinition, defineClassifier, type Model } from "../step/classifier.ts";
import { Job, type Run } from "../step/job.ts";
import { specify } from "../step/spec.ts";
import { checkEntailment, entailmentScores } from "./entailment.ts";
import { checkDescriptions, ZERO_SHOT_OPTIONS, type ZeroShotOptions } from "./zero-shot-options.ts";

export interface ZeroShotState {
  /** Each class's key in `descriptions`. */
  readonly names: readonly string[];
}

const name = "zeroShot";

const DEFINITION: ClassifierDefinition<ZeroShotOptions, Texts, ZeroShotState> = {
  name,
  options: ZERO_SHOT_OPTIONS,
  check: (options) => checkDescriptions(name, options),
  async fit({ X, labels, options, job }) {
    const names = labels.classes.map(String);
    matchDescriptions(names, Object.keys(options.descriptions), job);
    await checkEntailment(name, readTexts(X), options, job);
    return { state: { names } };
  },
  scores: ({ X, state, options, job }) => entailmentScores(name, readTexts(X), state.names, options, job),
};

/**
 * Classifies texts by descriptions of the classes. `fit` learns only which labels there are, so that it can be
 * cross-validated beside other classifiers. With no labelled texts, use `zeroShotModel`.
 *
 * @example
 * const descriptions = { spam: "This is an advertisement.", ham: "This is a personal message." };
 * const result = await crossValidate(zeroShot({ descriptions }), texts, labels);
 */
export const zeroShot = defineClassifier(DEFINITION);

/**
 * A model that is ready to predict, from descriptions alone. Its classes are their keys.
 *
 * @example
 * const descriptions = { card: "This text is about a bank card.", loan: "This text is about a loan." };
 * const model = await zeroShotModel({ descriptions });
 * await model.predict(["Can I borrow 5,000?"]); // ["loan"]
 */
export async function zeroShotModel<L extends string>(
  given: Partial<ZeroShotOptions> & { readonly descriptions: Readonly<Record<L, string>> },
  run?: Run,
): Promise<Model<Texts, L, ZeroShotState>> {
  const { spec, options } = specify(DEFINITION, given);
  const job = new Job(run);
  await checkEntailment(name, [], options, job);
  const state = { names: Object.keys(options.descriptions).toSorted() as L[] };
  return assembleModel({ spec, state, classes: state.names, notes: job.notes }, async (X: Texts, scoring) =>
    DEFINITION.scores({ X, state, options, job: new Job(scoring) }),
  );
}

function matchDescriptions(names: readonly string[], described: readonly string[], job: Job): void {
  const missing = names.filter((label) => !described.includes(label));
  if (missing.length > 0) {
    throw new RarefitError(
      "INVALID_OPTION",
      `${name} needs a description of every class, but has none of ${showAll(missing)}. It has ones of ${showAll(described)}.`,
    );
  }
  const unused = described.filter((label) => !names.includes(label));
  if (unused.length === 0) return;
  job.note(
    "UNUSED_DESCRIPTIONS",
    `${name} never predicts ${showAll(unused)}, which no training row has. zeroShotModel predicts every described class.`,
  );
}

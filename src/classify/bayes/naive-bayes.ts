import { range } from "../../data/arrays.ts";
import { isRecord, RarefitError, showAll } from "../../data/errors.ts";
import type { Input } from "../../data/input.ts";
import { type Label, valuesByClass } from "../../data/labels.ts";
import { zeros } from "../../data/matrix.ts";
import { onlyColumns } from "../../data/take-columns.ts";
import { weightByCode } from "../../data/weights.ts";
import { softmaxRows } from "../../step/calibration.ts";
import * as option from "../../step/option.ts";
import { portableMath } from "../../wasm/math.ts";
import { type ClassWeight, classWeightOption } from "../class-weight.ts";
import { type Encoding, learnExamples, matrixOf } from "../features.ts";
import { defineLeaningClassifier, LEANING_OPTIONS, type LeaningOptions } from "../leaning.ts";
import { type LinearModel, linearScores } from "../linear.ts";
import { classMoments } from "./class-moments.ts";
import {
  type BayesKind,
  countsIn,
  isMostlyZeros,
  matrixRoles,
  refuseNegatives,
  type Roles,
  TABLE_RULES,
  tableRoles,
} from "./columns.ts";
import { fitCounts, tally } from "./counts.ts";
import { addLogDensities, type Bells, fitBells } from "./gaussian.ts";

export interface NaiveBayesOptions extends LeaningOptions {
  /** "auto" (the default) reads counts, categories and texts as "multinomial", and other numbers as "gaussian". */
  readonly kind: BayesKind;
  /** Added to every count. Default 1. */
  readonly alpha: number;
  /** The share of the data's variance that is added to each class's. Default 1e-9. */
  readonly varSmoothing: number;
  /** "empirical" (the default): the classes' shares of the weight. Or "uniform", or a share for every label. */
  readonly priors: "empirical" | "uniform" | Readonly<Record<string, number>>;
  /** "balanced", or weights by label. Default null: none. */
  readonly classWeight: ClassWeight;
}

export interface NaiveBayesModel {
  readonly encoding: Encoding;
  readonly logPriors: Float64Array;
  readonly counts?: LinearModel;
  readonly bells?: Bells & { readonly columns: Int32Array };
}

const PRIORS = ["empirical", "uniform"];

/**
 * Treats columns as independent within each class. It learns in one or two passes, and from very few rows.
 *
 * @example
 * const model = await pipeline(tfidf(), naiveBayes({ kind: "complement" })).fit(texts, labels);
 */
export const naiveBayes = defineLeaningClassifier<NaiveBayesOptions, Input, NaiveBayesModel>({
  name: "naiveBayes",
  options: {
    kind: option.oneOf("auto", ["auto", "multinomial", "complement", "gaussian"]),
    alpha: option.positive(1),
    varSmoothing: option.positive(1e-9),
    priors: {
      fallback: "empirical",
      expected: '"empirical", "uniform", or an object that gives every label a share above 0',
      accepts: (value) => (isRecord(value) ? classWeightOption.accepts(value) : PRIORS.includes(value as string)),
      choices: PRIORS,
    },
    classWeight: classWeightOption,
    ...LEANING_OPTIONS,
  },
  // Columns that depend on each other are counted as separate evidence, which makes scores overconfident.
  traits: () => ({ leans: true }),

  async fit(call) {
    const { options, labels, job } = call;
    const { kind, alpha, varSmoothing } = options;
    const { encoding, ...examples } = await learnExamples(call, TABLE_RULES);
    const { X, codes, classes, weights } = examples;
    const logPriors = logPriorsOf(options, labels.classes, weightByCode(codes, classes, weights));
    const { table } = encoding;

    let state: NaiveBayesModel = { encoding, logPriors };
    let roles: Roles = { measured: range(X.cols), groups: [] };
    if (kind === "auto" ? table || isMostlyZeros(X) : kind !== "gaussian") {
      const tallied = await tally({ ...examples, X: countsIn(X, encoding) }, job);
      if (kind === "auto") roles = table ? tableRoles(table) : matrixRoles(X, tallied);
      else roles = { measured: range(0), groups: [range(X.cols)] };
      if (tallied.mayBeNegative) refuseNegatives(X, kind, encoding);
      if (roles.groups.length > 0)
        state = { ...state, counts: fitCounts(tallied, roles.groups, alpha, kind === "complement") };
    }
    const columns = roles.measured;
    if (columns.length > 0) {
      const moments = await classMoments({ ...examples, X: onlyColumns(X, columns) }, table !== undefined, job);
      const isScaleFree = kind === "auto" || table !== undefined;
      state = { ...state, bells: { ...fitBells(moments, columns.length, { varSmoothing, isScaleFree }), columns } };
    }
    return { state };
  },

  async scores({ X, state: { encoding, logPriors, counts, bells }, options: { kind }, job }) {
    const matrix = await matrixOf(X, encoding, job, TABLE_RULES);
    const scores = counts
      ? await linearScores(counts, countsIn(matrix, encoding), job, () => refuseNegatives(matrix, kind, encoding))
      : zeros(matrix.rows, logPriors.length);
    if (bells)
      await addLogDensities(scores, bells, onlyColumns(matrix, bells.columns), encoding.table !== undefined, job);
    softmaxRows(scores.data, scores.data, 1, logPriors);
    return scores;
  },
});

/** They need not sum to 1. The complement form, as in scikit-learn, leaves out the empirical ones. */
function logPriorsOf(
  { priors, kind }: NaiveBayesOptions,
  classes: readonly Label[],
  totals: Float64Array,
): Float64Array {
  const { log } = portableMath();
  if (priors === "empirical" && kind !== "complement") return totals.map((total) => log(total));
  const given = typeof priors === "string" ? classes.map(() => 1) : valuesByClass(priors, classes, "priors");
  const lacking = classes.filter((_, code) => given[code] === undefined);
  if (lacking.length > 0)
    throw new RarefitError(
      "INVALID_OPTION",
      `naiveBayes: priors needs a share for every class. Add ${showAll(lacking)}.`,
    );
  return totals.map((total, code) => log(total > 0 ? given[code]! : 0));
}

import { pick } from "../data/arrays.ts";
import { isRecord, RarefitError, show } from "../data/errors.ts";
import { countRows, type Input } from "../data/input.ts";
import { checkLength, encodeLabels, type Label, type Labels } from "../data/labels.ts";
import type { Model } from "../step/classifier.ts";
import { Job, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { ShareEstimator } from "./estimator.ts";
import { codesAmong, type Hear, type Known, refuseUnrepresentative, saidBy } from "./known.ts";
import { SHARE_METHODS, type ShareMethod } from "./methods.ts";
import type { Rates } from "./rates.ts";
import type { Shares } from "./result.ts";

export interface LabelledRows<In extends Input = Input> {
  readonly X: In;
  readonly y: Labels;
  /** Their places among the rows to estimate, as an audit sample has them. */
  readonly rows?: ArrayLike<number>;
  /** Each one's group. With `rows`, it is looked up. */
  readonly by?: Labels;
}

export interface SharesOptions<In extends Input = Input> {
  /** By default "ppi" with a sample, "sample" with an audit sample, and otherwise "pacc". */
  readonly method?: ShareMethod;
  /** A uniform random sample, labelled, that the model was not trained on. */
  readonly sample?: LabelledRows<In>;
  /** Labelled rows that the model was not trained on, with the classes in any shares. A model from `train` needs none. */
  readonly heldOut?: LabelledRows<In>;
  /** Rows of X whose class is known, such as `learner.answers`. No share is put lower than these make it. */
  readonly answers?: readonly { readonly row: number; readonly label: Label }[];
  /** Each row's group, for shares in each. */
  readonly by?: Labels;
}

/** A model from `train` carries its rates. */
export type RatedModel<In extends Input, L extends Label> = Model<In, L> & { readonly rates?: Rates };

const labelledRows = option.custom(
  undefined,
  "labelled rows, as { X, y }",
  (value) => isRecord(value) && "X" in value && "y" in value,
);
const OPTIONS: Schema<SharesOptions<never>> = {
  method: option.custom<ShareMethod | undefined>(undefined, option.oneOf("pacc", SHARE_METHODS).expected, (value) =>
    SHARE_METHODS.includes(value as ShareMethod),
  ),
  sample: labelledRows,
  heldOut: labelledRows,
  answers: option.custom(
    undefined,
    "an array of { row, label }",
    (value) => Array.isArray(value) && value.every(isRecord),
  ),
  by: option.list(),
};

/**
 * Each class's share among unlabelled rows, with a 95% interval. Counting predictions is biased, above all after
 * rebalancing; this corrects the count by the errors that labelled rows show.
 *
 * @example const { shares } = await estimateShares(model, unlabelled, { heldOut: test }); // [{ label, share, low, high, naive }]
 */
export async function estimateShares<In extends Input, L extends Label>(
  model: RatedModel<In, L>,
  X: In,
  options?: SharesOptions<In>,
  run?: Run,
): Promise<Shares<L>> {
  const job = new Job(run);
  if (!isRecord(model) || !Array.isArray(model.classes))
    throw new RarefitError(
      "INVALID_INPUT",
      `estimateShares needs a fitted model of one label for each row, but got ${show(model)}.`,
    );
  const hear = async (rows: In) => saidBy(model, await model.predictScores(rows, job.control));
  return sharesAmong("estimateShares", model, hear, X, options, job);
}

export async function sharesAmong<In extends Input, L extends Label>(
  name: string,
  { classes, rates }: RatedModel<In, L>,
  hear: Hear<In>,
  X: In,
  given: SharesOptions<In> | undefined,
  job: Job,
): Promise<Shares<L>> {
  const { sample, heldOut, by, answers = [], ...options } = readOptions<SharesOptions<In>>(name, OPTIONS, given);
  if (sample && heldOut) throw new RarefitError("INVALID_OPTION", `${name} takes sample or heldOut, but not both.`);
  if (by) encodeLabels(by, "by", countRows(X));
  const stray = [...answers.map(({ row }) => row), ...Array.from(sample?.rows ?? [])].find(
    (row) => !(Number.isInteger(row) && row >= 0 && row < countRows(X)),
  );
  if (stray !== undefined)
    throw new RarefitError(
      "SHAPE_MISMATCH",
      `${name}: the labelled row ${show(stray)} is not in X. Pass the pool that was labelled.`,
    );
  // An audit sample has usually been trained on, along with the learner's other answers.
  const isAudit = sample?.rows !== undefined;
  const method = options.method ?? (isAudit ? "sample" : undefined);

  async function learn(what: string, rows: LabelledRows<In>): Promise<Known> {
    refuseUnrepresentative(`${name}: ${what}`, rows.X, rows.y, rows.rows);
    checkLength(rows.y, `${what}.y`, countRows(rows.X));
    if (rows.y.length === 0) throw new RarefitError("TOO_FEW_ROWS", `${name}: ${what} has no rows. Label some first.`);
    const groups = by && (rows.by ?? (rows.rows && pick(by, rows.rows)));
    if (by && sample) checkLength(groups, "With by, sample.by", rows.y.length);
    return { codes: codesAmong(classes, rows.y), groups, ...(await hear(rows.X)) };
  }
  const known = sample ? await learn("sample", sample) : heldOut && (await learn("heldOut", heldOut));
  const estimator = new ShareEstimator({ classes, method, rates, known, isSample: sample !== undefined }, job);
  if (countRows(X) > 0) estimator.add(await hear(X), by);
  const rows = answers.map(({ row }) => row);
  return estimator.finish({
    codes: codesAmong(
      classes,
      answers.map(({ label }) => label),
    ),
    groups: by && pick(by, rows),
  });
}

// Sets rows aside for a classifier that stops early.
import { pick } from "../data/arrays.ts";
import type { Input } from "../data/input.ts";
import { type Classes, encodeLabels, type Label, positionsIn } from "../data/labels.ts";
import { readWeights, weightByCode } from "../data/weights.ts";
import { type Dataset, holdOut } from "../split/subset.ts";
import type { FitCall } from "../step/classifier.ts";

export interface LabelledRows<In = Input> {
  readonly X: In;
  /** By the classes of all rows, some of which these may lack. */
  readonly labels: Classes;
  readonly weights: Float64Array | undefined;
}

interface HoldingOptions {
  readonly earlyStopping: boolean;
  readonly validationFraction: number;
  readonly seed: number;
}

/** In a pipeline the rows were set aside already, before any sampler saw them. */
export function trainingAndHeldOut<In extends Input>({
  X,
  y,
  labels,
  weights,
  options,
  job,
}: FitCall<HoldingOptions, In>): { training: LabelledRows<In>; heldOut?: LabelledRows<In> } {
  const read = (data: Dataset) => labelledRows<In>(data, labels.classes);
  const { heldOut, groups } = job.run;
  if (heldOut || !options.earlyStopping) return { training: { X, labels, weights }, heldOut: heldOut && read(heldOut) };
  const parts = holdOut({ X, y, sampleWeight: weights, groups }, options.validationFraction, options.seed).map(read);
  return { training: parts[0], heldOut: parts[1] };
}

function labelledRows<In>({ X, y, sampleWeight }: Dataset, classes: readonly Label[]): LabelledRows<In> {
  const own = encodeLabels(y);
  const codes = pick(positionsIn(classes, own.classes), own.codes);
  const counts = Int32Array.from(weightByCode(codes, classes.length, undefined));
  return { X: X as In, labels: { classes, codes, counts }, weights: readWeights(sampleWeight, y.length) };
}

/** Gives each class its `totals` of training. Otherwise the lean that was asked for would count as overfitting. */
export function weighedLike({ labels: { codes }, weights }: LabelledRows, totals: Float64Array): Float64Array {
  const found = weightByCode(codes, totals.length, weights);
  return Float64Array.from(codes, (code, row) => ((weights?.[row] ?? 1) * totals[code]) / (found[code] || 1));
}

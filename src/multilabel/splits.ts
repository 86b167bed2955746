import { listOf } from "../data/arrays.ts";
import { showAll } from "../data/errors.ts";
import { type Data, type Input, readInput } from "../data/input.ts";
import { randomStream } from "../data/random.ts";
import { takeInput } from "../data/take.ts";
import {
  checkFoldCount,
  foldOf,
  type Folds,
  K_FOLD_OPTIONS,
  type KFoldOptions,
  type Split,
  testShare,
} from "../split/splits.ts";
import { findUnits, refuseResampled, SPLIT_OPTIONS, type SplitOptions } from "../split/units.ts";
import type { Note } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import {
  type LabelSets,
  type MultiLabels,
  type NamesOption,
  namesOption,
  readLabelSets,
  takeLists,
  writeLabels,
} from "./label-sets.ts";
import { stratifyIteratively } from "./stratify.ts";

export interface MultiLabelKFoldOptions extends KFoldOptions, NamesOption {}

export interface MultiLabelSplitOptions extends SplitOptions, NamesOption {
  /** The share of rows to test on, or from 1 up their number. Labels come first, so it is met only nearly. Default 0.25. */
  readonly testSize: number;
}

const FOLD_OPTIONS: Schema<MultiLabelKFoldOptions> = { ...K_FOLD_OPTIONS, names: namesOption };
const TRAIN_TEST_OPTIONS: Schema<MultiLabelSplitOptions> = {
  ...SPLIT_OPTIONS,
  testSize: option.positive(0.25),
  names: namesOption,
};

/**
 * Divides rows into folds that have the same share of every label, by iterative stratification. Identical rows and
 * groups stay together, and resampled data is refused.
 *
 * @example for (const { train, test } of multiLabelKFold(texts, Y, { folds: 5 }).indices) { ... }
 */
export function multiLabelKFold(X: Input, Y: MultiLabels, given?: Partial<MultiLabelKFoldOptions>): Folds {
  const name = "multiLabelKFold";
  const options = readOptions(name, FOLD_OPTIONS, given);
  const { folds } = options;
  const { data, sets } = readSplitInput(name, X, Y, options);
  checkFoldCount(name, folds, data.rows);
  const { parts, crossUnitSources, notes, lacking } = divide(
    data,
    sets,
    listOf(folds, () => 1 / folds),
    options,
  );
  if (lacking.length > 0) {
    notes.push({
      code: "LABEL_NOT_IN_EVERY_FOLD",
      message: `Some labels are not in all ${folds} folds, so scores for them will be rough: ${showAll(lacking)}.`,
    });
  }
  return { indices: listOf(folds, (fold) => foldOf(name, parts, fold, crossUnitSources)), notes };
}

/**
 * Sets rows aside for testing, with the same share of every label, by iterative stratification. Identical rows and
 * groups stay together, and resampled data is refused.
 *
 * @example const { train, test } = multiLabelTrainTestSplit(texts, Y, { testSize: 0.25 });
 */
export function multiLabelTrainTestSplit<X extends Input, Y extends MultiLabels>(
  X: X,
  Y: Y,
  given?: Partial<MultiLabelSplitOptions>,
): Split<X, Y> {
  const name = "multiLabelTrainTestSplit";
  const options = readOptions(name, TRAIN_TEST_OPTIONS, given);
  const { data, sets } = readSplitInput(name, X, Y, options);
  const share = testShare(name, options.testSize, data.rows);
  const { parts, crossUnitSources, notes, lacking } = divide(data, sets, [1 - share, share], options);
  if (lacking.length > 0)
    notes.push({ code: "LABEL_NOT_ON_BOTH_SIDES", message: `Some labels are not on both sides: ${showAll(lacking)}.` });
  const indices = foldOf(name, parts, 1, crossUnitSources);
  const [train, test] = [indices.train, indices.test].map((rows) => ({
    X: takeInput(X, data, rows),
    y: writeLabels(Y, [takeLists(sets, rows)]),
  }));
  return { train, test, indices, notes };
}

function readSplitInput(
  name: string,
  X: Input,
  Y: MultiLabels,
  options: SplitOptions & NamesOption,
): { data: Data; sets: LabelSets } {
  refuseResampled(name, X, Y, options);
  const data = readInput(X);
  return { data, sets: readLabelSets(name, Y, data.rows, options) };
}

/** Each row's part, and the names of the labels that some part lacks. */
function divide(
  data: Data,
  sets: LabelSets,
  shares: readonly number[],
  options: SplitOptions,
): { parts: Int32Array; crossUnitSources?: Int32Array; notes: Note[]; lacking: LabelSets["names"] } {
  const { unitOf, crossUnitSources, notes } = findUnits(data, options, shares);
  const random = (purpose: string | number) => randomStream(options.seed, "labels", purpose);
  const { parts, filled } = stratifyIteratively(sets, unitOf, shares, random);
  const isLacking = (label: number) => filled.subarray(label * shares.length, (label + 1) * shares.length).includes(0);
  return {
    parts,
    crossUnitSources,
    notes,
    lacking: sets.names.filter((_, label) => label !== sets.none && isLacking(label)),
  };
}

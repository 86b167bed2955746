// Gets data ready for a contest between classifiers: the columns that they may see, and the folds that they share.
import { itemsExcept, listOf, pick, range, sum } from "../data/arrays.ts";
import { counted, RarefitError, show } from "../data/errors.ts";
import { type Data, type Input, readInput } from "../data/input.ts";
import { checkLength, type Classes, encodeTrainingLabels, type Label, type Labels } from "../data/labels.ts";
import { cellOf, type Column, columnNamed, isNumeric } from "../data/table.ts";
import { takeRows } from "../data/take.ts";
import { type Fold, makeFolds } from "../split/splits.ts";
import { type Dataset, subsetsOf } from "../split/subset.ts";
import { timeFolds } from "../split/time-folds.ts";
import { refuseResampled } from "../split/units.ts";
import { Job } from "../step/job.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { readTrainingData } from "../step/training-data.ts";
import { CROSS_VALIDATE_OPTIONS, type CrossValidateOptions, type FoldPlan } from "../validate/cross-validate.ts";
import { rareClasses } from "../validate/evaluate.ts";
import type { Comparison } from "./comparison.ts";
import { detectResampling } from "./resampling-signs.ts";
import { SCREEN_OPTIONS, screenColumns, type ScreenOptions } from "./screen.ts";
import { workloadOf } from "./workload.ts";

export interface ArenaOptions extends CrossValidateOptions, ScreenOptions {
  /** A column, such as the customer, whose rows stay on one side of every split. It is no feature. */
  readonly group?: string;
  /** A column of dates or numbers, or one number for each row. Models are tested on rows later than those they train on. */
  readonly time?: string | ArrayLike<number>;
}

/** Dividing the rows anew narrows the intervals, where that is quickly done. */
const [FEW_ROWS, TINY_WORKLOAD, LIGHT_WORKLOAD] = [1000, 30_000, 200_000];

const isString = (value: unknown) => typeof value === "string";

export const ARENA_OPTIONS: Schema<ArenaOptions> = {
  ...CROSS_VALIDATE_OPTIONS,
  group: option.custom(undefined, "a column's name", isString),
  time: option.custom(
    undefined,
    "a column's name, or an array of numbers",
    (value) => isString(value) || option.list().accepts(value),
  ),
  ...SCREEN_OPTIONS,
};

export interface Arena<L extends Label = Label> extends Omit<FoldPlan<L>, "indices"> {
  readonly data: Dataset<L> & { readonly X: Data };
  /** For each row of `data`, its index in the input. Rows that earlier resampling added are excluded. */
  readonly inputRows: Int32Array;
  /** The names of the columns that are no features. */
  readonly leftOut: readonly string[];
  /** The columns of `leftOut` that were excluded as target leakage. */
  readonly leakingColumns: readonly string[];
  readonly split: Comparison["split"];
  /** The folds of each repeat. */
  readonly repeats: readonly (readonly Fold[])[];
  readonly workload: number;
  /** How many rows a fold tests on for each that it trains on. */
  readonly overlap: number;
}

/** The input with all that is per row. */
interface Sample<L extends Label> extends Dataset<L> {
  readonly X: Data;
  readonly sampleWeight: Float64Array | undefined;
  readonly times: ArrayLike<number> | undefined;
}

export async function openArena<L extends Label>(
  name: string,
  given: Input,
  givenLabels: Labels<L>,
  options: ArenaOptions & { readonly repeats?: number },
  job: Job,
): Promise<Arena<L>> {
  refuseResampled(name, given, givenLabels, options);
  const all = readInput(given);
  const screenSample = (sample: Sample<L>) => {
    const labels = encodeTrainingLabels(sample.y, sample.X.rows, name);
    const screening = new Job(job.control);
    const { X, leftOut: excludedColumns } =
      sample.X.kind === "table" ? screenColumns(sample.X, labels, options, screening) : { X: sample.X, leftOut: [] };
    return { ...sample, X, labels, excludedColumns, notes: screening.notes };
  };
  const { weights, keptIndices } = readTrainingData(name, all, givenLabels, job);
  const unfiltered = readSample(all, givenLabels, options, job);
  const input = { ...(keptIndices ? takeSample(unfiltered, keptIndices) : unfiltered), sampleWeight: weights };
  const screened = screenSample(input);
  const inputRows = options.allowResampled
    ? range(input.X.rows)
    : await selectOriginalRows(screened.X, screened.labels, job);
  // Added rows can hide a row number or a leak, so the columns are screened again without them.
  const { X, y, sampleWeight, groups, times, labels, excludedColumns, notes } =
    inputRows.length === input.X.rows ? screened : screenSample(takeSample(input, inputRows));
  job.adopt(notes);

  const workload = workloadOf(X, labels);
  const count =
    options.repeats ?? (X.rows <= FEW_ROWS || workload <= TINY_WORKLOAD ? 3 : workload <= LIGHT_WORKLOAD ? 2 : 1);
  const divisions = times
    ? [timeFolds(name, X, y, times, { ...options, groups })]
    : listOf(count, (repeat) => makeFolds(name, X, y, { ...options, groups, seed: options.seed + repeat }));
  job.adopt(divisions[0].notes);
  const repeats = divisions.map(({ indices }) => indices);
  const data = { X, y, sampleWeight, groups };
  const used = new Set(namesOf(X));
  return {
    data,
    labels,
    sampleWeight,
    inputRows: keptIndices ? pick(keptIndices, inputRows) : inputRows,
    rare: rareClasses(labels, options.positive),
    subset: subsetsOf(data),
    leftOut: namesOf(all).filter((column) => !used.has(column)),
    leakingColumns: excludedColumns.filter(({ reason }) => reason === "gives-label-away").map((column) => column.name),
    split: times ? "time" : groups ? "group" : "stratified",
    repeats,
    workload,
    overlap: sum(repeats[0].map(({ train, test }) => test.length / train.length)) / repeats[0].length,
  };
}

/** The group and time columns are no features, and are moved out of `X`. The caller adds the weights. */
function readSample<L extends Label>(all: Data, y: Labels<L>, options: ArenaOptions, job: Job): Sample<L> {
  const { group, time } = options;
  const groups = group === undefined ? (options.groups ?? job.run.groups) : groupsOf(columnOf(all, group, "group"));
  const times = typeof time === "string" ? timesOf(columnOf(all, time, "time")) : time;
  if (groups) checkLength(groups, "groups", all.rows);
  if (times) checkLength(times, "times", all.rows);
  const X =
    all.kind === "table" ? { ...all, columns: all.columns.filter(({ name }) => name !== group && name !== time) } : all;
  return { X, y, sampleWeight: undefined, groups, times };
}

function takeSample<L extends Label>({ X, y, sampleWeight, groups, times }: Sample<L>, rows: Int32Array): Sample<L> {
  return {
    X: takeRows(X, rows),
    y: pick(y, rows),
    sampleWeight: sampleWeight && pick(sampleWeight, rows),
    groups: groups && pick(groups, rows),
    times: times && pick(times, rows),
  };
}

/** Returns the rows that no earlier resampling or augmentation added, with a note if there are others. */
async function selectOriginalRows(X: Data, labels: Classes, job: Job): Promise<Int32Array> {
  const { signs, findAddedRows } = await detectResampling(X, labels, job);
  if (signs.length === 0) return range(X.rows);
  const addedRows = await findAddedRows();
  job.note(
    "LOOKS_RESAMPLED",
    `The data looks resampled or augmented already. ${signs[0].message} Excluded ${counted(addedRows.length, "row")} derived from others, which would inflate every score. Prefer the data that it was made from.`,
  );
  return itemsExcept(range(X.rows), addedRows, X.rows);
}

function namesOf(X: Data): string[] {
  return X.kind === "table" ? X.columns.map(({ name }) => name) : [];
}

function columnOf(X: Data, name: string, purpose: string): Column {
  if (X.kind === "table") return columnNamed(X, name);
  throw new RarefitError("INVALID_OPTION", `${purpose} names the column ${show(name)}, but a matrix has no names.`);
}

/** A row with an empty cell is a group of its own. */
function groupsOf(column: Column): string[] {
  return listOf(column.values.length, (row) => {
    const cell = isNumeric(column) && !Number.isNaN(column.values[row]) ? column.values[row] : cellOf(column, row);
    return cell === null ? `row ${row}` : `group ${String(cell)}`;
  });
}

function timesOf(column: Column): ArrayLike<number> {
  // A running number may have been read as an id.
  const times = isNumeric(column)
    ? column.values
    : Float64Array.from(column.values as ArrayLike<unknown>, (_, row) => Number(cellOf(column, row) ?? NaN));
  const row = times.findIndex((time) => !Number.isFinite(time));
  if (row < 0) return times;
  const cell = cellOf(column, row);
  throw new RarefitError(
    "INVALID_INPUT",
    `To split by ${show(column.name)}, every row needs a date or a number there, but row ${row + 1} has ${cell === null ? "none" : show(cell)}.`,
  );
}

// What a model file says of the rows that its model was trained on.
import { isRecord } from "../../data/errors.ts";
import { type Input, isTexts, readInput } from "../../data/input.ts";
import { hashNames } from "../../data/match-names.ts";
import { type Column, COLUMN_KINDS, type ColumnKind } from "../../data/table.ts";
import { damaged } from "./container.ts";
import { type Fingerprint, fingerprintOf } from "./fingerprint.ts";

export interface TrainedColumn {
  readonly name: string;
  readonly kind: ColumnKind;
  /** Its place in the file, from 0. */
  readonly position?: number;
  /** Which came first in 01/02/2024, if its dates were written so. */
  readonly dateOrder?: "day" | "month";
  /** The first of the hundred years that its two-digit years stood for, unless that was 1950. */
  readonly firstYear?: number;
  /** Its decimal mark, if that was not the file's. */
  readonly decimal?: "." | ",";
  /** The `hashNames` of its categories, which identify also those that the model does not store. */
  readonly categoryHashes?: Uint32Array;
}

/** How the training file was written. */
export interface TrainedFile {
  readonly label: { readonly name: string; readonly position: number };
  /** How many columns it had, with the label and the unused ones. */
  readonly width: number;
  readonly hasHeader: boolean;
  readonly delimiter: string;
  readonly decimal: "." | ",";
}

export interface TrainingRecord {
  readonly form: "table" | "texts" | "matrix";
  readonly rows: number;
  /** The used columns of a table. A matrix has only `cols`. */
  readonly columns: readonly TrainedColumn[];
  readonly cols: number;
  readonly fingerprint: Fingerprint;
  readonly file?: TrainedFile;
}

export function recordTraining(X: Input): TrainingRecord {
  const data = readInput(X, "trainedOn");
  const { rows } = data;
  if (data.kind !== "table")
    return { form: "matrix", rows, columns: [], cols: data.cols, fingerprint: fingerprintOf(data) };
  const used = data.columns.filter(({ kind }) => kind !== "id");
  return {
    form: isTexts(X) ? "texts" : "table",
    rows,
    columns: used.map(recordColumn),
    cols: used.length,
    fingerprint: fingerprintOf({ ...data, columns: used }),
  };
}

function recordColumn(column: Column): TrainedColumn {
  const { name, kind } = column;
  if (column.kind !== "category") return { name, kind };
  const usedLevels = [...new Set(column.values)].filter((code) => code >= 0).map((code) => column.levels[code]);
  return { name, kind, categoryHashes: hashNames(usedLevels) };
}

export function checkTraining(training: unknown): TrainingRecord | undefined {
  if (training === undefined) return undefined;
  const { form, columns, cols, fingerprint, file } = (training ?? {}) as TrainingRecord;
  const isNamed = (column: unknown) => isRecord(column) && typeof column.name === "string";
  const isValid =
    ["table", "texts", "matrix"].includes(form) &&
    Number.isInteger(cols) &&
    fingerprint instanceof Uint32Array &&
    Array.isArray(columns) &&
    columns.every((column: TrainedColumn) => isNamed(column) && COLUMN_KINDS.includes(column.kind)) &&
    columns.every(({ categoryHashes }: TrainedColumn) => !categoryHashes || categoryHashes instanceof Uint32Array) &&
    (file === undefined || (isRecord(file) && isNamed(file.label)));
  if (!isValid) throw damaged("its record of training is not valid");
  return training as TrainingRecord;
}

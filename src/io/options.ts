import { RarefitError, show, showAll } from "../data/errors.ts";
import type { ColumnKind } from "../data/table.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { type DecimalMark, findColumn, getNames, type Schema as FileSchema } from "./batch/schema.ts";
import type { DateOrder } from "./infer/dates.ts";
import { findLabellingColumns } from "./labelling-columns.ts";

/** Columns are given by header, or by position from 1. */
export interface ReadingOptions {
  /** Use only this column, as text, and those in `with`. */
  readonly text?: string;
  readonly with: readonly string[];
  /** Columns that are no features. They are carried along like ids. */
  readonly drop: readonly string[];
  /** Columns whose cells are names, even if they look like numbers. */
  readonly category: readonly string[];
  /** Whether the first row names the columns. By default it is told from the cells. */
  readonly header?: boolean;
  /** For columns in which no cell shows the decimal mark. */
  readonly decimal?: DecimalMark;
  /** Which comes first in 01/02/2024, for columns in which no date shows it. */
  readonly dateOrder?: DateOrder;
  /** False leaves X without columns, which is all that a random sampler needs. Default true. */
  readonly features: boolean;
}

export interface CsvOptions extends ReadingOptions {
  readonly label: string;
}

export interface FileOptions extends ReadingOptions {
  /** Can be left out for ARFF, KEEL and LIBSVM. */
  readonly label?: string;
  /** The file's name, whose extension tells the format where the content does not. */
  readonly name: string;
  /** A workbook's sheet, by name or by position from 1. */
  readonly sheet?: string;
  /** Of a text file, such as "windows-1251". By default it is detected. */
  readonly encoding?: string;
}

export interface MultiLabelCsvOptions extends ReadingOptions {
  /** A column of 0 and 1, true and false, or yes and no for each label. */
  readonly labels: readonly string[];
}

const isString = (value: unknown) => typeof value === "string";
const columnList = option.custom<readonly string[]>(
  [],
  "an array of column names",
  (value) => Array.isArray(value) && value.every(isString),
);

const READING_OPTIONS: Schema<ReadingOptions> = {
  text: option.custom(undefined, "a column's name or position, as a string", isString),
  with: columnList,
  drop: columnList,
  category: columnList,
  header: option.oneOf(undefined, [true, false]),
  decimal: option.oneOf(undefined, [".", ","]),
  dateOrder: option.oneOf(undefined, ["day", "month"]),
  features: option.flag(true),
};

export const CSV_OPTIONS: Schema<CsvOptions> = {
  label: option.custom("", "a column's name or position, as a string", isString),
  ...READING_OPTIONS,
};

export const FILE_OPTIONS: Schema<FileOptions> = {
  label: option.custom(undefined, "a column's name or position, as a string", isString),
  name: option.custom("", "a file's name", isString),
  sheet: option.custom(undefined, "a sheet's name or position, as a string", isString),
  encoding: option.custom(undefined, "the name of an encoding", isString),
  ...READING_OPTIONS,
};

export const MULTI_LABEL_CSV_OPTIONS: Schema<MultiLabelCsvOptions> = { labels: columnList, ...READING_OPTIONS };

export function withDefaults(options: Partial<ReadingOptions>): ReadingOptions {
  const { drop = [], category = [], features = true } = options;
  return { ...options, with: options.with ?? [], drop, category, features };
}

/** The requested column, or else the one that the format names. */
export function getLabelReference(schema: FileSchema, requested: string | undefined): string {
  const label = requested ?? schema.label;
  if (label !== undefined) return label;
  const message = `Name the column of classes with --label. The columns are ${showAll(getNames(schema))}.`;
  throw new RarefitError("INVALID_OPTION", message);
}

/** The kinds that the file declares or `options` impose, by column index. */
export function getDeclaredKinds(
  schema: FileSchema,
  labelColumns: readonly number[],
  options: ReadingOptions,
): Map<number, ColumnKind> {
  if (schema.format === "libsvm" && (options.text ?? options.drop[0] ?? options.category[0]) !== undefined)
    throw new RarefitError(
      "INVALID_OPTION",
      "All features of a LIBSVM file are used, as numbers. Leave out --text, --drop and --category.",
    );
  const names = getNames(schema);
  const [text, companions, dropped, categories] = [
    [options.text ?? []].flat(),
    options.with,
    options.drop,
    options.category,
  ].map((references) => references.map((reference) => findColumn(schema, reference)));
  const selected = [...text, ...companions];
  const labelColumn = selected.find((index) => labelColumns.includes(index));
  if (labelColumn !== undefined)
    throw new RarefitError(
      "INVALID_OPTION",
      `Column ${show(names[labelColumn])} is the label, so it cannot be a feature too.`,
    );
  if (text.length === 0 && companions.length > 0)
    throw new RarefitError(
      "INVALID_OPTION",
      "--with adds columns to --text. Without --text all columns are used, less those in --drop.",
    );
  const unselected = text.length === 0 ? [] : [...names.keys()].filter((index) => !selected.includes(index));
  const withKind = (indices: readonly number[], kind: ColumnKind) => indices.map((index) => [index, kind] as const);
  return new Map([
    ...schema.fields.flatMap(({ kind }, index) =>
      kind && !labelColumns.includes(index) ? withKind([index], kind) : [],
    ),
    ...withKind(categories, "category"),
    ...withKind(text, "text"),
    ...withKind([...unselected, ...dropped, ...findLabellingColumns(names, labelColumns)], "id"),
  ]);
}

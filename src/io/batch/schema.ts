import { RarefitError, show, suggest } from "../../data/errors.ts";
import type { ColumnKind } from "../../data/table.ts";

/** "csv" is text with any delimiter. "tsv" is only an output format. */
export type Format = "csv" | "tsv" | "xlsx" | "json" | "jsonl" | "parquet" | "arrow" | "arff" | "keel" | "libsvm";

/** The cells of an `untyped` column are trimmed strings, as in CSV. In an `any` column each cell has its own type. */
export type DataType = "untyped" | "any" | "string" | "boolean" | "json" | "binary" | NumericType | TemporalType;
type NumericType = "integer" | "float32" | "float64" | "decimal";
type TemporalType = "date" | "timestamp" | "duration";

export type DecimalMark = "." | ",";

/** How a column of text writes its numbers, as far as the first rows show. */
export interface DecimalEvidence {
  readonly mark: DecimalMark;
  /** False if `mark` was taken from other columns or is the default. */
  readonly isFromColumn?: boolean;
  /** A cell that can be read in two ways, if nothing settles which. */
  readonly ambiguity?: { readonly cell: string; readonly mayBeList: boolean };
}

export interface FieldType {
  readonly type: DataType;
  /** The digits after the point: of a decimal, or of the seconds of a timestamp or duration. */
  readonly scale?: number;
  /** The maximum digit count of a decimal. */
  readonly precision?: number;
  /** Whether a timestamp is an instant, and not a local time. */
  readonly isUtc?: boolean;
  /** Whether an integer has 64 bits and no sign, so that it may exceed 2^63. */
  readonly isUnsigned?: boolean;
}

export interface Field extends FieldType {
  /** Unique. A column without a header is "column 3". */
  readonly name: string;
  /** As the file has it. It may be empty or repeated. */
  readonly header: string;
  /** Set where the format declares it, as for a nominal attribute or a stored index. */
  readonly kind?: ColumnKind;
  readonly decimal?: DecimalEvidence;
  /** The declaration in the terms of `Schema.format`, for a writer of the same format. */
  readonly native?: unknown;
}

export interface Syntax {
  readonly delimiter: string;
  /** False for tab-separated files in which a quote is an ordinary character. */
  readonly hasQuotes: boolean;
}

export interface Dialect extends Syntax {
  /** The delimiter, followed by a space if the file pads its cells. */
  readonly separator: string;
  readonly newline: string;
  /** The mark that most columns use. */
  readonly decimal: DecimalMark;
  /** As the file has it, without the line break. */
  readonly headerLine?: string;
  readonly hasByteOrderMark?: boolean;
}

export interface Schema {
  readonly format: Format;
  readonly fields: readonly Field[];
  readonly hasHeader: boolean;
  /** The name of the column of classes: the format's own in a reader's schema, and the one in use in a writer's. */
  readonly label?: string;
  /** For CSV. */
  readonly dialect?: Dialect;
  /** File-level data in the terms of `format`, for a writer of the same format. */
  readonly native?: unknown;
}

export const isTemporal = ({ type }: FieldType): boolean => ["date", "timestamp", "duration"].includes(type);
export const isNumericType = ({ type }: FieldType): boolean =>
  ["integer", "float32", "float64", "decimal"].includes(type);

/** Gives each column a unique name. */
export function nameFields(columns: readonly Omit<Field, "name">[]): Field[] {
  const takenNames = new Set<string>();
  return columns.map((column, index) => {
    let name = column.header.trim() || `column ${index + 1}`;
    while (takenNames.has(name)) name = `${name} (column ${index + 1})`;
    takenNames.add(name);
    return { ...column, name };
  });
}

export const getNames = ({ fields }: Schema): string[] => fields.map(({ name }) => name);

/** Column names match whatever their case and spacing. */
export const foldName = (name: string): string =>
  name
    .normalize("NFC")
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, " ");

/** The index of the column with the header `reference`, or at that position from 1. */
export function findColumn(schema: Schema, reference: string): number {
  const { fields, hasHeader } = schema;
  const headers = fields.map(({ name, header }) => (hasHeader ? header.trim() : name));
  const findAll = (matches: (header: string) => boolean) =>
    headers.flatMap((header, index) => (matches(header) ? [index] : []));
  const exactMatches = findAll((header) => header === reference);
  const matches = exactMatches.length > 0 ? exactMatches : findAll((each) => foldName(each) === foldName(reference));
  if (matches.length === 1) return matches[0];
  if (matches.length === 0 && /^[1-9]\d*$/.test(reference) && Number(reference) <= headers.length)
    return Number(reference) - 1;

  const isList = reference.split(",").every((part) => headers.some((header) => foldName(header) === foldName(part)));
  const advice =
    matches.length > 1
      ? `Columns ${matches.map((index) => index + 1).join(" and ")} share that name: give a position.`
      : isList
        ? "Name one column. Only the multi-label methods of resample, such as --method ml-smote, take several labels."
        : hasHeader && !/^\d+$/.test(reference)
          ? suggest(reference, getNames(schema))
          : `Give a position from 1 to ${headers.length}${hasHeader ? "" : ", or --header if the first row holds names"}.`;
  throw new RarefitError(
    "UNKNOWN_COLUMN",
    `${matches.length > 1 ? "There is more than one" : "There is no"} column ${show(reference)}. ${advice}`,
  );
}

/** How an option names a column: by its header, or by its position where that is missing or repeated. */
export function getReference({ fields }: Schema, index: number): string {
  const { name } = fields[index];
  const isUnique = fields.every(({ header }, other) => (header.trim() === name) === (other === index));
  return isUnique ? name : String(index + 1);
}

/** `rowNumber` comes from `RowBatch.getRowNumber`. */
export function createRowError({ format }: Pick<Schema, "format">, rowNumber: number, problem: string): RarefitError {
  return new RarefitError("INVALID_FILE", `${format === "csv" ? "Line" : "Row"} ${rowNumber} ${problem}`);
}

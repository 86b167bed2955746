import { listOf } from "../../../data/arrays.ts";
import { isProse, kindOfStrings } from "../../../data/column.ts";
import { show } from "../../../data/errors.ts";
import type { RowBatch } from "../../batch/batch.ts";
import { type Cell, toText } from "../../batch/cell.ts";
import { type Field, getNames, isNumericType, type Schema } from "../../batch/schema.ts";
import { CellVector, mapCells, type Vector } from "../../batch/vector.ts";
import { toNumberVector } from "../../infer/cast.ts";
import { parseIsoTime } from "../../infer/dates.ts";
import { checkBytes, invalidFile } from "../../limits.ts";
import { formatRows } from "../format-rows.ts";
import type { BatchWriter } from "../format.ts";
import { type Attribute, quote, type Relation } from "./syntax.ts";

/** Beyond this, an ARFF column is a string attribute. */
const MAX_LEVEL_COUNT = 1e6;

interface ColumnWriter {
  /** Notes what the declaration needs, and returns the vector to write. */
  readonly add: (vector: Vector) => Vector;
  readonly declare: () => string;
  readonly omitsZeros?: boolean;
}

const formatCell = (cell: Cell) => (cell === null ? "?" : quote(toText(cell)));

function createNumberWriter(field: Field, attribute: Attribute | undefined, isKeel: boolean): ColumnWriter {
  const { declaration = "numeric" } = attribute ?? {};
  const keelType = field.type === "integer" && !/^real/i.test(declaration) ? "integer" : "real";
  let min = Infinity;
  let max = -Infinity;
  return {
    add(vector) {
      for (const value of isKeel ? toNumberVector(vector, field).readNumbers().values : []) {
        if (value < min) min = value;
        if (value > max) max = value;
      }
      return vector;
    },
    declare: () => (isKeel ? `${keelType} [${min > max ? "0, 0" : `${min}, ${max}`}]` : declaration),
    omitsZeros: true,
  };
}

/** Chooses between nominal, string and date, unless `isNominal`. */
function createTextWriter(field: Field, attribute: Attribute | undefined, isNominal: boolean): ColumnWriter {
  const levels = new Set(attribute?.levels);
  const dateShapes = new Set<string>();
  const isDate = !isNominal && (field.type === "date" || field.type === "timestamp");
  let count = 0;
  function add(vector: Vector): Vector {
    const { cells, indices } = vector.readCells();
    for (const index of indices) count += cells[index] === null ? 0 : 1;
    for (const text of cells.filter((cell) => cell !== null).map(toText)) {
      if (isDate) dateShapes.add(text.replace(/\d/g, "0"));
      else if (levels.size < MAX_LEVEL_COUNT) levels.add(text);
      else if (isNominal && !levels.has(text))
        throw invalidFile(`Column ${show(field.name)} has more than the limit of ${MAX_LEVEL_COUNT} nominal values.`);
    }
    return new CellVector({ cells, indices });
  }
  function declare(): string {
    if (isDate) return declareDate([...dateShapes]);
    const distinct = [...levels];
    const getKind = () =>
      distinct.every((text) => !Number.isNaN(parseIsoTime(text)))
        ? "date"
        : kindOfStrings(field.name, { count, distinct: levels.size, prose: distinct.filter(isProse).length });
    const isCategory =
      isNominal || (count > 0 && levels.size < MAX_LEVEL_COUNT && (field.kind ?? getKind()) === "category");
    return isCategory ? `{${distinct.map(quote).join(", ")}}` : "string";
  }
  return { add, declare };
}

/** An attribute has one pattern, to the millisecond at most. Other dates are strings. */
function declareDate([shape = "", ...otherShapes]: readonly string[]): string {
  const [, clock = "", zone] = /^0000-00-00([T ]00:00(?::00(?:\.000)?)?)?(Z?)$/.exec(shape) ?? [];
  if (zone === undefined || otherShapes.length > 0) return "string";
  const pattern =
    "yyyy-MM-dd" +
    (clock[0] === "T" ? "'T'" : clock.slice(0, 1)) +
    "HH:mm:ss.SSS".slice(0, Math.max(0, clock.length - 1));
  return `date "${pattern}${zone && "X"}"`;
}

function createColumnWriter(field: Field, isLabel: boolean, isKeel: boolean): ColumnWriter {
  const attribute = field.native as Attribute | undefined;
  if (!isLabel && (attribute?.isNumeric ?? isNumericType(field))) return createNumberWriter(field, attribute, isKeel);
  const isNominal = isLabel || isKeel || attribute?.levels !== undefined;
  if (isNominal || !attribute) return createTextWriter(field, attribute, isNominal);
  const { declaration, datePattern } = attribute;
  const formatDate = (cell: Cell) => cell && datePattern!.format(parseIsoTime(toText(cell)));
  return { add: (vector) => (datePattern ? mapCells(vector, formatDate) : vector), declare: () => declaration };
}

/** The header needs all levels and ranges, so the rows are buffered until `finish`. */
export function createArffWriter(schema: Schema, isKeel: boolean): BatchWriter {
  const { format } = schema;
  const relation = format === "arff" || format === "keel" ? (schema.native as Relation) : undefined;
  const fields = relation ? schema.fields : schema.fields.map((field) => ({ ...field, native: undefined }));
  const label = (getNames(schema).indexOf(schema.label ?? "") + fields.length) % fields.length;
  const features = [...fields.keys()].filter((column) => column !== label);
  // Readers take the last attribute for the class, but Weka needs a test file to match its training file.
  const keepsOrder =
    format === "arff" && fields[label].name === relation!.label && fields.every(({ native }) => native);
  const order = keepsOrder ? [...fields.keys()] : [...features, label];
  const writers = order.map((column) => createColumnWriter(fields[column], column === label, isKeel));
  const chunks: Uint8Array[] = [];
  let byteCount = 0;

  function formatSparseRows(vectors: readonly Vector[], rowCount: number): Uint8Array {
    const rows = listOf(rowCount, (): string[] => []);
    for (const [index, vector] of vectors.entries()) {
      const { cells, indices } = vector.readCells();
      const isOmitted = (cell: Cell) => writers[index].omitsZeros && Number(formatCell(cell)) === 0;
      const entries = cells.map((cell) => (isOmitted(cell) ? "" : `${index} ${formatCell(cell)}`));
      for (let row = 0; row < rowCount; row++) if (entries[indices[row]]) rows[row].push(entries[indices[row]]);
    }
    return new TextEncoder().encode(rows.map((entries) => `{${entries.join(",")}}\n`).join(""));
  }
  function write({ getColumn, rowCount }: RowBatch): Uint8Array[] {
    const vectors = order.map((column, index) => writers[index].add(getColumn(column)));
    const parts = vectors.flatMap((vector) => [isKeel ? ", " : ",", { vector, formatCell }]).slice(1);
    const bytes =
      relation?.isSparse && !isKeel ? formatSparseRows(vectors, rowCount) : formatRows(rowCount, [...parts, "\n"]);
    checkBytes((byteCount += bytes.length), "The output");
    chunks.push(bytes);
    return [];
  }
  function finish(): Uint8Array[] {
    const getName = (column: number) => quote(fields[column].name);
    const inputs = features.filter((column) => format !== "keel" || fields[column].kind !== "id");
    const lines = [
      `@relation ${quote(relation?.name ?? "data")}`,
      ...order.map((column, index) => `@attribute ${getName(column)} ${writers[index].declare()}`),
      ...(isKeel ? [`@inputs ${inputs.map(getName).join(", ")}`, `@outputs ${getName(label)}`] : []),
    ];
    return [new TextEncoder().encode(`${lines.join("\n")}\n@data\n`), ...chunks];
  }
  return { write, finish };
}

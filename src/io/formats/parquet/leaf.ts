// How Parquet's physical and logical types map to field types, and back.
import type { SchemaElement, SchemaTree } from "hyparquet";
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from "hyparquet/src/schema.js";
import type { Field, FieldType } from "../../batch/schema.ts";
import { getTicksPerSecond } from "../../batch/time.ts";
import { type ColumnLayout, getIntegerRange, type Range } from "../binary.ts";

/** A physical column. A flat field has one, and a list, map or struct has one or more. */
export interface Leaf extends ColumnLayout {
  readonly element: SchemaElement;
  readonly path: string[];
  /** The logical type, or else the deprecated converted type. */
  readonly annotation?: string;
  /** Refined by the reader where the element leaves it open. */
  fieldType: FieldType;
  readonly isNested: boolean;
  /** Of a value in PLAIN encoding. 0 for BOOLEAN and BYTE_ARRAY. */
  readonly byteWidth: number;
  readonly maxDefinition: number;
  readonly maxRepetition: number;
  /** The levels of a categorical column, whose order pandas takes from the first dictionary page. */
  categories?: readonly string[];
}

const BYTE_WIDTHS: Record<string, number> = { INT32: 4, INT64: 8, INT96: 12, FLOAT: 4, DOUBLE: 8 };
const SCALES: Record<string, number> = { MILLIS: 3, MICROS: 6, NANOS: 9 };
const MAX_DECIMAL_DIGITS = 38;

/** `ancestors` start with the root. */
export function listLeaves(node: SchemaTree, ancestors: SchemaTree[]): Leaf[] {
  const { element, path } = node;
  const nodes = [...ancestors, node];
  if (typeof element.name !== "string") throw new Error("a column has no name");
  if (node.children.length > 0) return node.children.flatMap((child) => listLeaves(child, nodes));
  const { type, logical_type: logical, converted_type: converted } = element;
  const byteWidth = type === "FIXED_LEN_BYTE_ARRAY" ? element.type_length! : (BYTE_WIDTHS[type!] ?? 0);
  if (!type || (type === "FIXED_LEN_BYTE_ARRAY" && !(byteWidth > 0))) throw new Error(`${path.join(".")} has no type`);
  const annotation = logical?.type ?? converted;
  const isUnsigned = logical?.type === "INTEGER" ? !logical.isSigned : Boolean(converted?.startsWith("UINT"));
  const maxDefinition = getMaxDefinitionLevel(nodes);
  if (maxDefinition > 255) throw new Error(`${path[0]} is nested more than 255 levels deep`);
  // Some writers mark the root as REPEATED.
  const maxRepetition = getMaxRepetitionLevel(nodes.slice(1));
  const isNested = path.length > 1 || maxRepetition > 0;
  const fieldType = getFieldType(element, annotation ?? "", isUnsigned);
  const layout = { fieldType, byteWidth, isUnsigned, range: getRange(element, fieldType, isUnsigned) };
  return [{ ...layout, element, path, annotation, isNested, maxDefinition, maxRepetition }];
}

/** For a time of day, and for an integer that is narrower than its INT32. */
function getRange(element: SchemaElement, { type, scale = 0 }: FieldType, isUnsigned: boolean): Range | undefined {
  if (type === "duration") return [0n, 86_400n * getTicksPerSecond(scale)];
  const { logical_type: logical, converted_type: converted } = element;
  const bitWidth = logical?.type === "INTEGER" ? logical.bitWidth : Number(converted?.split("INT_")[1]);
  return bitWidth === 8 || bitWidth === 16 ? getIntegerRange(bitWidth, isUnsigned) : undefined;
}

function getFieldType(element: SchemaElement, annotation: string, isUnsigned: boolean): FieldType {
  const { type, logical_type: logical, type_length: length } = element;
  if (annotation === "NULL") return { type: "string" };
  if (type === "BOOLEAN") return { type: "boolean" };
  if (type === "DOUBLE") return { type: "float64" };
  if (type === "FLOAT" || (annotation === "FLOAT16" && length === 2)) return { type: "float32" };
  if (type === "INT96") return { type: "timestamp", scale: 9, isUtc: false };
  if (annotation === "DECIMAL") {
    const { scale = 0, precision = MAX_DECIMAL_DIGITS } = logical?.type === "DECIMAL" ? logical : element;
    if (scale >= 0 && scale <= precision && precision <= 300) return { type: "decimal", scale, precision };
    throw new Error(`${element.name} has the invalid type DECIMAL(${precision}, ${scale})`);
  }
  if (type !== "INT32" && type !== "INT64") {
    const isString =
      /^(?:STRING|UTF8|ENUM)$/.test(annotation) || /^(?:UUID 16|INTERVAL 12)$/.test(`${annotation} ${length}`);
    return { type: isString ? "string" : annotation === "JSON" ? "json" : "binary" };
  }
  if (annotation === "DATE" && type === "INT32") return { type: "date" };
  if (!annotation.startsWith("TIME")) return { type: "integer", isUnsigned: isUnsigned && type === "INT64" };
  const time = logical && "unit" in logical ? logical : { unit: annotation.split("_")[1], isAdjustedToUTC: true };
  if (!annotation.startsWith("TIMESTAMP")) return { type: "duration", scale: SCALES[time.unit] };
  return { type: "timestamp", scale: SCALES[time.unit], isUtc: time.isAdjustedToUTC };
}

/** For a field that does not come from Parquet. */
export function createLeaf(field: Field): Leaf {
  const element: SchemaElement = { name: field.name, repetition_type: "OPTIONAL", ...getStorage(field) };
  const node = { element, children: [], path: [field.name], count: 1 };
  const [leaf] = listLeaves(node, [node]);
  // Parquet's TIME ends at 24 hours. As in pyarrow, a duration is an INT64 that the Arrow schema annotates.
  if (field.type === "duration") leaf.fieldType = { type: "duration", scale: field.scale! > 6 ? 9 : 6 };
  return leaf;
}

function getStorage(field: Field): Omit<SchemaElement, "name"> {
  const { type, scale = 0, precision = MAX_DECIMAL_DIGITS, isUtc = false, isUnsigned } = field;
  if (type === "boolean") return { type: "BOOLEAN" };
  if (type === "integer" || type === "duration")
    return { type: "INT64", converted_type: isUnsigned ? "UINT_64" : undefined };
  if (type === "float32" || type === "float64") return { type: type === "float32" ? "FLOAT" : "DOUBLE" };
  if (type === "date") return { type: "INT32", converted_type: "DATE" };
  const unit = scale > 6 ? "NANOS" : "MICROS";
  if (type === "timestamp") return { type: "INT64", logical_type: { type: "TIMESTAMP", isAdjustedToUTC: isUtc, unit } };
  const digitCount = Math.max(precision, scale, precision - scale);
  // Polars and DuckDB have no longer decimal, so those are strings.
  if (type === "decimal" && digitCount <= MAX_DECIMAL_DIGITS) {
    const decimal = { converted_type: "DECIMAL", precision: digitCount, scale: Math.max(scale, 0) } as const;
    return digitCount <= 18
      ? { type: "INT64", ...decimal }
      : { type: "FIXED_LEN_BYTE_ARRAY", type_length: 16, ...decimal };
  }
  return { type: "BYTE_ARRAY", converted_type: type === "binary" ? undefined : type === "json" ? "JSON" : "UTF8" };
}

// How Arrow's types map to field types, and back.
import * as arrow from "@uwdata/flechette";
import { show } from "../../../data/errors.ts";
import { type ArrowNumberType, getNumberLayout } from "../../../preprocess/arrow-table.ts";
import type { FieldType } from "../../batch/schema.ts";
import { invalidFile } from "../../limits.ts";

const { Type } = arrow;

type BufferType = Uint8ArrayConstructor;

/** The members of flechette's types. Each type has some of them. */
export interface ArrowType extends ArrowNumberType {
  readonly children: readonly ArrowField[];
  readonly values: BufferType;
  readonly offsets: BufferType;
  readonly stride: number;
  readonly id: number;
  readonly indices: ArrowType;
  readonly dictionary: ArrowType;
}
export type ArrowField = { readonly name: string; readonly type: ArrowType; readonly nullable: boolean };
export type ArrowSchema = { readonly fields: readonly ArrowField[]; readonly metadata?: Map<string, string> };

export const STRING_TYPES: number[] = [Type.Utf8, Type.LargeUtf8, Type.Utf8View];
const BINARY_TYPES: number[] = [Type.Binary, Type.LargeBinary, Type.BinaryView, Type.FixedSizeBinary];
const UNSUPPORTED_TYPES = ["NONE", "Union", "RunEndEncoded", "ListView", "LargeListView"] as const;

export const isView = ({ typeId }: ArrowType): boolean => typeId === Type.Utf8View || typeId === Type.BinaryView;

export function toFieldType(type: ArrowType): FieldType {
  const { typeId, dictionary } = type;
  if (dictionary) return toFieldType(dictionary);
  if (typeId === Type.Bool) return { type: "boolean" };
  if (typeId === Type.Null || STRING_TYPES.includes(typeId)) return { type: "string" };
  return getNumberLayout(type)?.fieldType ?? { type: BINARY_TYPES.includes(typeId) ? "binary" : "json" };
}

export function toArrowField(
  name: string,
  { type, precision = 38, scale = 0, isUtc, isUnsigned }: FieldType,
): ArrowField {
  const unit = Math.min(3, Math.ceil(scale / 3)) as arrow.TimeUnit_;
  const factories: Record<string, () => arrow.DataType> = {
    boolean: arrow.bool,
    binary: arrow.binary,
    integer: isUnsigned ? arrow.uint64 : arrow.int64,
    float32: arrow.float32,
    float64: arrow.float64,
    date: arrow.dateDay,
    decimal: () => arrow.decimal(precision, scale, precision > 38 ? 256 : 128),
    timestamp: () => arrow.timestamp(unit, isUtc ? "UTC" : null),
    duration: () => arrow.duration(unit),
  };
  return arrow.field(name, (factories[type] ?? arrow.utf8)()) as never;
}

/** A type of the same layout that flechette does not interpret. */
export function toStorageType(type: ArrowType): ArrowType {
  if (type.dictionary) return type.indices;
  if (type.typeId === Type.Decimal) return arrow.fixedSizeBinary(type.bitWidth! / 8) as never;
  if (type.typeId === Type.Interval) return arrow.fixedSizeBinary(4 << type.unit!) as never;
  return type.children ? { ...type, children: type.children.map(toStorageField) } : type;
}

export const toStorageField = (field: ArrowField): ArrowField => ({ ...field, type: toStorageType(field.type) });

/** The field's type and its descendants. */
export function listTypes({ type }: ArrowField): ArrowType[] {
  return [type, ...((type.dictionary ?? type).children ?? []).flatMap(listTypes)];
}

export function checkTypes(field: ArrowField): void {
  for (const type of listTypes(field)) {
    const { typeId, children, precision = 0, scale = 0 } = type.dictionary ?? type;
    const unsupported = UNSUPPORTED_TYPES.find((name) => Type[name] === typeId);
    if (unsupported)
      throw invalidFile(`Column ${show(field.name)} has the unsupported Arrow type ${unsupported}. Cast or drop it.`);
    if (typeId === Type.Map && children[0].type.children.length !== 2) throw new Error("a map has no key or value");
    if (typeId === Type.Decimal && (precision < 1 || precision > 76 || Math.abs(scale) > 300))
      throw new Error(`decimal(${precision}, ${scale}) is no valid type`);
  }
}

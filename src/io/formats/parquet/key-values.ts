// The footer's key-value metadata, where Arrow stores the types that Parquet lacks: durations, time zones, categories.
import type { KeyValue } from "hyparquet";
import { fromBytes } from "../../bytes/source.ts";
import type { ArrowSchema } from "../arrow/types.ts";
import type { Leaf } from "./leaf.ts";

const ARROW_KEY = "ARROW:schema";
/** Spark, Avro, Iceberg and Hugging Face read only the columns that their copy of the schema lists. */
const SCHEMA_COPY_KEY = /schema|row\.metadata|huggingface/i;

/** Undefined if there is none, or if it is invalid. Arrow's own reader ignores it then too. */
export async function readArrowSchema(
  keyValues: readonly KeyValue[],
  columnCount: number,
): Promise<ArrowSchema | undefined> {
  const base64 = keyValues.find(({ key }) => key === ARROW_KEY)?.value;
  if (!base64) return undefined;
  const { openMessages } = await import("../arrow/messages.ts");
  try {
    const { schema } = openMessages(await fromBytes(Uint8Array.fromBase64(base64)).open());
    return schema.fields.length === columnCount ? schema : undefined;
  } catch {
    return undefined;
  }
}

/** `keyValues` describe the first `columnCount` columns, and `addedLeaves` are the others. */
export async function extendKeyValues(
  keyValues: readonly KeyValue[],
  columnCount: number,
  addedLeaves: readonly Leaf[],
): Promise<readonly KeyValue[]> {
  if (addedLeaves.length === 0) return keyValues;
  const kept = keyValues.filter(({ key }) => !SCHEMA_COPY_KEY.test(key));
  const needsSchema = columnCount === 0 && addedLeaves.some(({ fieldType }) => fieldType.type === "duration");
  const schema = needsSchema ? { fields: [] } : await readArrowSchema(keyValues, columnCount);
  if (!schema) return kept;
  const { encodeTable } = await import("../arrow/messages.ts");
  const { toArrowField } = await import("../arrow/types.ts");
  const fields = [...schema.fields, ...addedLeaves.map(({ path, fieldType }) => toArrowField(path[0], fieldType))];
  const metadata = new Map(kept.map(({ key, value = "" }) => [key, value]));
  return [...kept, { key: ARROW_KEY, value: encodeTable({ ...schema, fields, metadata }, "stream").toBase64() }];
}

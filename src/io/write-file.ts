// Writes typed batches in the format that an output's name asks for.
import { RarefitError, show } from "../data/errors.ts";
import type { RowBatch } from "./batch/batch.ts";
import type { Field, Format, Schema } from "./batch/schema.ts";
import { mapCells, type Vector } from "./batch/vector.ts";
import { gzipChunks } from "./bytes/gzip.ts";
import type { BatchReader, FileFormat } from "./formats/format.ts";
import { expandFeatures } from "./formats/libsvm.ts";
import { FORMATS, getExtension, getNamedFormat, isBinary, isDelimited, isGzipName } from "./formats/registry.ts";
import { TypeSurvey } from "./infer/cast.ts";
import { isHandWritten } from "./infer/classes.ts";
import type { Survey } from "./infer/survey.ts";

export type Batches = AsyncIterable<RowBatch> | Iterable<RowBatch>;

export interface OutputOptions {
  readonly name: string;
  /** Their columns are appended to each batch. */
  readonly appendedFields?: readonly Field[];
  /** Columns of classes or categories, whose spelling must not change. */
  readonly nominalColumns?: readonly number[];
  /** With it, the label is marked, each class has one spelling in typed formats, and LIBSVM pairs become columns. */
  readonly survey?: Survey;
}

export interface Output {
  readonly format: Format;
  /** `keepsAllRows` is as in `OutputSchema`. */
  readonly encode: (batches: Batches, keepsAllRows?: boolean) => AsyncIterable<Uint8Array>;
}

type Conversion = (vector: Vector) => Vector;

const NOT_WRITTEN = /^(?:xls[mb]?|ods|zip|bz2|xz|zst|7z|tar|tgz|pdf|xml)$/;

/** A name that asks for no format keeps the input's, if that is text. */
export function getOutputFormat(name: string, input?: Schema): Format {
  if (NOT_WRITTEN.test(getExtension(name))) {
    throw new RarefitError(
      "INVALID_OPTION",
      `Cannot write ${show(name)}. End the name in .csv, .tsv, .xlsx, .json, .jsonl, .parquet, .arrow, .arff, .dat or .libsvm, and add .gz to pack it.`,
    );
  }
  const inputFormat = input?.dialect?.delimiter === "\t" ? "tsv" : (input?.format ?? "csv");
  return getNamedFormat(name) ?? (isBinary(inputFormat) ? "csv" : inputFormat);
}

function convertColumns(batch: RowBatch, conversions: ReadonlyMap<number, Conversion>): RowBatch {
  if (conversions.size === 0) return batch;
  const columns: Vector[] = [];
  const getColumn = (index: number) =>
    (columns[index] ??= conversions.get(index)?.(batch.getColumn(index)) ?? batch.getColumn(index));
  return { ...batch, lines: undefined, native: undefined, getColumn };
}

/** Reads the input once more for each of these that the output needs: to type its columns, and to check its cells. */
export async function prepareOutput(reader: BatchReader, options: OutputOptions): Promise<Output> {
  const { name, appendedFields = [], survey } = options;
  const format = getOutputFormat(name, reader.schema);
  const fileFormat = await FORMATS[format].load();
  const { fields, conversions } = isDelimited(format)
    ? { fields: reader.schema.fields, conversions: new Map() }
    : await resolveTypes(reader, fileFormat, options);
  const label = survey ? fields[survey.labelColumns[0]].name : reader.schema.label;

  function createPipeline(extraFields: readonly Field[]): { schema: Schema; convert: (batch: RowBatch) => RowBatch } {
    const typedSchema = { ...reader.schema, label, fields: [...fields, ...extraFields] };
    const expansion =
      survey && typedSchema.format === "libsvm" && format !== "libsvm"
        ? expandFeatures(typedSchema, fileFormat.needsColumnTypes ? "float64" : "any")
        : undefined;
    const schema = expansion?.schema ?? typedSchema;
    let rowCount = 0;
    function convert(batch: RowBatch): RowBatch {
      const typedBatch = convertColumns(batch, conversions);
      const converted = expansion?.expandBatch(typedBatch) ?? typedBatch;
      fileFormat.checkBatch?.(schema, converted, rowCount);
      rowCount += batch.rowCount;
      return converted;
    }
    return { schema, convert };
  }
  const { convert: check } = createPipeline([]);
  if (survey && fileFormat.checkBatch && format !== reader.schema.format)
    for await (const batch of reader.readBatches()) check(batch);

  async function* encode(batches: Batches, keepsAllRows?: boolean): AsyncGenerator<Uint8Array> {
    const { schema, convert } = createPipeline(appendedFields);
    const writer = fileFormat.createWriter({ ...schema, keepsAllRows });
    for await (const batch of batches) yield* writer.write(convert(batch));
    yield* await writer.finish();
  }
  return {
    format,
    encode: (...parameters) => (isGzipName(name) ? gzipChunks(encode(...parameters)) : encode(...parameters)),
  };
}

async function resolveTypes(
  { schema, readBatches }: BatchReader,
  { needsColumnTypes }: FileFormat,
  { survey, nominalColumns = [] }: OutputOptions,
): Promise<{ fields: Field[]; conversions: Map<number, Conversion> }> {
  const conversions = new Map<number, Conversion>();
  if (survey?.classes && isHandWritten(schema.format)) {
    // A reader of a typed format merges no spellings, and takes no word for a missing label.
    const { classes, firstCells, getCode } = survey.classes;
    const cells = firstCells.map((cell, code) => (typeof cell === "string" ? classes[code] : cell));
    conversions.set(survey.labelColumns[0], (vector) => mapCells(vector, (cell) => cells[getCode(cell)] ?? null));
  }
  const isNominal = (index: number) =>
    nominalColumns.includes(index) ||
    (survey?.classes && survey.labelColumns[0] === index) ||
    survey?.declaredKinds.get(index) === "category";
  const surveys = schema.fields.map((field, index) =>
    field.type === "untyped" || (field.type === "any" && needsColumnTypes)
      ? new TypeSurvey(field, field.type === "untyped" && isNominal(index))
      : undefined,
  );
  for await (const batch of surveys.some(Boolean) ? readBatches() : []) {
    const { getColumn } = convertColumns(batch, conversions);
    for (const [index, typeSurvey] of surveys.entries()) typeSurvey?.add(getColumn(index));
  }
  const fields = schema.fields.map((field, index) => {
    if (!surveys[index]) return field;
    const [{ fieldType, cast }, normalize] = [surveys[index].finish(), conversions.get(index)];
    conversions.set(index, (vector) => cast(normalize?.(vector) ?? vector));
    return { ...field, ...fieldType };
  });
  return { fields, conversions };
}

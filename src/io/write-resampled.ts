import { concatenate } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import type { Sparse } from "../data/matrix.ts";
import type { Table } from "../data/table.ts";
import { OriginKind } from "../step/rows/plan.ts";
import type { Resampled } from "../step/sampler.ts";
import { createCsvWriter } from "./formats/csv/writer.ts";
import type { BatchReader } from "./formats/format.ts";
import { isDelimited } from "./formats/registry.ts";
import type { Survey } from "./infer/survey.ts";
import type { LabelledCsv } from "./labelled-file.ts";
import { ORIGIN_FIELDS } from "./origin-columns.ts";
import { type BatchOptions, createResampledBatches } from "./resampled-batches.ts";
import { getOutputFormat, type Output, prepareOutput } from "./write-file.ts";

export type ResampledOutput = Output & BatchOptions;

interface WriteOptions {
  readonly name: string;
  readonly origin?: boolean;
}

/** Throws if the output's format cannot hold the file's cells. */
export async function prepareResampledOutput(
  reader: BatchReader,
  survey: Survey,
  { name, origin = false }: WriteOptions,
): Promise<ResampledOutput> {
  const format = getOutputFormat(name, reader.schema);
  if (format === "libsvm" && origin)
    throw new RarefitError("INVALID_OPTION", "LIBSVM has no place for origin columns. Name the output .csv.");
  if (format === "libsvm" && survey.labelColumns.length > 1)
    throw new RarefitError("INVALID_OPTION", "LIBSVM is written with one label. Name the output .csv or .parquet.");
  const output = await prepareOutput(reader, { name, survey, appendedFields: getOriginFields(survey, origin) });
  return { ...output, hasOrigin: origin, isDelimited: isDelimited(format) };
}

/** A file that was under-sampled before has these names already. */
function getOriginFields({ schema }: Survey, origin: boolean): typeof ORIGIN_FIELDS {
  if (!origin) return [];
  const taken = ORIGIN_FIELDS.find(({ name }) => schema.fields.some((field) => field.name === name));
  if (!taken) return ORIGIN_FIELDS;
  throw new RarefitError(
    "INVALID_OPTION",
    `The file has a column ${taken.name} already. Leave out --origin, or rename the column.`,
  );
}

export function encodeResampled<Label>(
  file: LabelledCsv<Label, Table | Sparse>,
  resampled: Resampled<Table | Sparse, Label[]>,
  output: ResampledOutput,
): AsyncIterable<Uint8Array> {
  const { kind, source } = resampled.origin;
  const keepsAllRows = file.y.every((_, row) => kind[row] === OriginKind.original && source[row] === row);
  return output.encode(createResampledBatches(file, resampled, output), keepsAllRows);
}

/**
 * The bytes of the resampled file, in the format that `name` ends in. Cells keep their types.
 *
 * @example const bytes = await writeResampledFile(file, await smote().resample(file.X, file.y), { name: "more.xlsx" });
 */
export async function writeResampledFile<Label>(
  file: LabelledCsv<Label, Table | Sparse>,
  resampled: Resampled<Table | Sparse, Label[]>,
  options: WriteOptions,
): Promise<Uint8Array> {
  if (typeof options?.name !== "string")
    throw new RarefitError("INVALID_OPTION", 'writeResampledFile needs { name }, such as "balanced.xlsx".');
  const output = await prepareResampledOutput(file.layout.sheet, file.layout.survey, options);
  return concatenate([new Uint8Array(0), ...(await Array.fromAsync(encodeResampled(file, resampled, output)))]);
}

/**
 * The text of the resampled file, in chunks. Original rows and their copies are written as they came, and new cells in
 * the form of their column. Rows with no label stay where they were.
 *
 * @example const text = [...writeResampledCsv(file, await smote().resample(file.X, file.y))].join("");
 */
export function* writeResampledCsv<Label>(
  file: LabelledCsv<Label>,
  resampled: Resampled<Table, Label[]>,
  options?: { readonly origin?: boolean },
): Generator<string> {
  const { survey } = file.layout;
  const hasOrigin = options?.origin ?? false;
  const writer = createCsvWriter({
    ...survey.schema,
    fields: [...survey.schema.fields, ...getOriginFields(survey, hasOrigin)],
  });
  for (const batch of createResampledBatches(file, resampled, { hasOrigin, isDelimited: true }))
    for (const chunk of writer.write(batch)) yield new TextDecoder().decode(chunk);
}

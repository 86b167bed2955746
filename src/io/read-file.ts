// Opens a file of any format as a reader of typed batches.
import { RarefitError } from "../data/errors.ts";
import type { RowBatch } from "./batch/batch.ts";
import { toText } from "./batch/cell.ts";
import type { Format } from "./batch/schema.ts";
import { listCells } from "./batch/vector.ts";
import { decodeSource } from "./bytes/encoding.ts";
import { gunzipSource, isGzip } from "./bytes/gzip.ts";
import { type ByteSource, fromBytes, iterateStream, readAll, readHead } from "./bytes/source.ts";
import { withWhitespace } from "./formats/csv/batch.ts";
import type { BatchReader, ReadOptions } from "./formats/format.ts";
import {
  detectBinaryFormat,
  detectTextFormat,
  FORMATS,
  getNamedFormat,
  isBinary,
  SIGNATURE_BYTES,
  TEXT_SAMPLE_BYTES,
} from "./formats/registry.ts";
import { checkBytes, checkShape } from "./limits.ts";

/** A whole file in memory. */
export interface Sheet extends BatchReader {
  readonly readBatches: () => readonly RowBatch[];
}

export type FileContent = Uint8Array | ArrayBuffer | Blob | ReadableStream<Uint8Array>;

const OPTION_FORMATS: readonly (readonly [keyof ReadOptions, string, readonly Format[]])[] = [
  ["sheet", "--sheet is for xlsx", ["xlsx"]],
  ["decimal", "--decimal is for CSV, TSV, xlsx and JSON", ["csv", "xlsx", "json"]],
  ["encoding", "--encoding is for text", ["csv", "json", "arff", "libsvm"]],
];

async function unpack(source: ByteSource): Promise<ByteSource> {
  return isGzip(await readHead(source, 2)) ? gunzipSource(source) : source;
}

export async function openFile(packed: ByteSource, options: ReadOptions): Promise<BatchReader> {
  return openUnpacked(await unpack(packed), options);
}

async function openUnpacked(source: ByteSource, options: ReadOptions): Promise<BatchReader> {
  const { name = "" } = options;
  const binaryFormat = detectBinaryFormat(await readHead(source, SIGNATURE_BYTES));
  const text = decodeSource(source, options.encoding);
  const format = binaryFormat ?? detectTextFormat(await readHead(text, TEXT_SAMPLE_BYTES), name);
  checkOptions(format, options);
  const reader = await (await FORMATS[format].load()).open(binaryFormat ? source : text, options);
  if (binaryFormat) return reader;

  const { schema } = reader;
  const namedFormat = getNamedFormat(name);
  const message = `The file is named as ${namedFormat}, but holds delimited text, and was read as that.`;
  const nameNotes =
    format === "csv" && namedFormat && isBinary(namedFormat) ? [{ code: "MISNAMED_FILE", message }] : [];
  return {
    ...reader,
    schema: { ...schema, dialect: schema.dialect && { ...schema.dialect, hasByteOrderMark: text.hasByteOrderMark() } },
    getNotes: () => [...text.getNotes(), ...nameNotes, ...reader.getNotes()],
  };
}

function checkOptions(format: Format, options: ReadOptions): void {
  const createError = (rule: string) =>
    new RarefitError("INVALID_OPTION", `${rule} files, but this one is ${format}. Leave it out.`);
  for (const [key, rule, formats] of OPTION_FORMATS)
    if (options[key] !== undefined && options[key] !== "." && !formats.includes(format)) throw createError(rule);
  if (options.header === false && format !== "csv" && format !== "xlsx")
    throw createError("--no-header is for CSV, TSV and xlsx");
}

/** Reads all batches of `source`, within the limits for a file in memory. */
export async function loadSheet(source: ByteSource, options: ReadOptions): Promise<Sheet> {
  const unpacked = await unpack(source);
  const bytes = await readAll(unpacked, unpacked === source ? "The file" : "Unpacked, the file");
  return collectBatches(await openUnpacked(fromBytes(bytes), options));
}

export async function collectBatches({
  schema,
  rowCount: declaredCount = 0,
  readBatches,
  getNotes,
}: BatchReader): Promise<Sheet> {
  const batches: RowBatch[] = [];
  let rowCount = 0;
  checkShape(declaredCount, schema.fields.length);
  for await (const batch of readBatches()) {
    // The bytes of a CSV file limit its cells.
    if (!batch.lines) checkShape((rowCount += batch.rowCount), batch.columnCount);
    batches.push(batch);
  }
  return { schema, readBatches: () => batches, getNotes };
}

/**
 * Reads a file of any format into memory, for `writeLabelsCsv`.
 *
 * @example const sheet = await readSheet(await file.bytes(), { name: file.name });
 */
export async function readSheet(content: FileContent, options: ReadOptions = {}): Promise<Sheet> {
  return loadSheet(fromBytes(await readContent(content)), options);
}

async function readContent(content: FileContent): Promise<Uint8Array> {
  if (content instanceof Uint8Array) return content;
  if (content instanceof ArrayBuffer) return new Uint8Array(content);
  if (content instanceof Blob) checkBytes(content.size, "The file");
  return readAll({ read: () => iterateStream(content instanceof Blob ? content.stream() : content) });
}

/** Each row's cell in a column, as text. Those of a CSV file keep the whitespace around them. */
export function readColumnTexts({ readBatches }: Sheet, column: number): string[] {
  return readBatches().flatMap((batch) => listCells(withWhitespace(batch.getColumn(column))).map(toText));
}

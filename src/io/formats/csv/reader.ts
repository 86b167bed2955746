import { concatenate } from "../../../data/arrays.ts";
import type { RowBatch } from "../../batch/batch.ts";
import type { Schema } from "../../batch/schema.ts";
import { type ByteSource, CHUNK_BYTES } from "../../bytes/source.ts";
import { MAX_ROW_BYTES } from "../../limits.ts";
import type { BatchReader, ReadOptions } from "../format.ts";
import { FooterTest } from "../layout.ts";
import { type CsvLayout, detectCsvLayout, LOOSE_QUOTE, NO_DELIMITER, SAMPLE_BYTES } from "./dialect.ts";
import { createLongRowError, CsvParser } from "./parser.ts";

const NO_BYTES = new Uint8Array(0);
const QUOTE = 34;

export async function openCsv(source: ByteSource, options: ReadOptions): Promise<BatchReader> {
  const layout = await readLayout(source, options);
  let parser = new CsvParser(layout, options);
  let footer: RowBatch | undefined;
  let hasFooter: boolean | undefined;

  async function* parse(each: CsvParser): AsyncGenerator<RowBatch> {
    for await (const chunk of source.read()) yield* each.push(chunk);
    yield* each.push(NO_BYTES, true);
  }
  async function testFooter(lastRow: RowBatch): Promise<boolean> {
    if (source.canReread?.() === false) return false;
    const test = new FooterTest(layout.fields, lastRow);
    for await (const batch of parse(new CsvParser(layout, options))) test.add(batch);
    return test.isFooter;
  }
  async function* readBatches(): AsyncGenerator<RowBatch> {
    yield* parse((parser = new CsvParser(layout, options)));
    const { lastRow } = parser;
    if (lastRow && (hasFooter ??= await testFooter(lastRow))) footer = lastRow;
    else if (lastRow) yield lastRow;
  }
  return { schema: createSchema(layout), readBatches, getNotes: () => parser.filter.getNotes(footer) };
}

/** For a file in memory, without a promise. */
export function parseCsv(bytes: Uint8Array, options: ReadOptions): BatchReader & { readBatches: () => RowBatch[] } {
  const layout = detectWholeLayout(bytes, options);
  const parser = new CsvParser(layout, options);
  const batches = [...parser.push(bytes, true)];
  const test = parser.lastRow && new FooterTest(layout.fields, parser.lastRow);
  for (const batch of batches) test?.add(batch);
  if (test && !test.isFooter) batches.push(parser.lastRow!);
  const notes = parser.filter.getNotes(test?.isFooter ? parser.lastRow : undefined);
  return { schema: createSchema(layout), readBatches: () => batches, getNotes: () => notes };
}

async function readLayout(source: ByteSource, options: ReadOptions): Promise<CsvLayout> {
  let [chunks, byteCount, minByteCount] = [[NO_BYTES] as Uint8Array[], 0, SAMPLE_BYTES];
  for await (const chunk of source.read()) {
    chunks.push(chunk);
    if ((byteCount += chunk.length) <= minByteCount) continue;
    const head = concatenate(chunks);
    let dependsOnQuotes = false;
    const layout = detectCsvLayout(head, false, options, () => ((dependsOnQuotes = true), false));
    // Whether a tab-separated file has quotes at all may show only far down.
    if (layout && dependsOnQuotes && !source.prefersOnePass && (await hasLooseQuotes(source)))
      return detectCsvLayout(head, false, options, () => true)!;
    if (layout) return layout;
    if (byteCount > 3 * MAX_ROW_BYTES || (byteCount > MAX_ROW_BYTES && !head.includes(10))) throw createLongRowError(1);
    [chunks, minByteCount] = [[head], Math.min(2 * byteCount, byteCount + 32 * CHUNK_BYTES)];
  }
  return detectWholeLayout(concatenate(chunks), options);
}

const containsLooseQuote = (bytes: Uint8Array) =>
  bytes.includes(QUOTE) && LOOSE_QUOTE.test(new TextDecoder().decode(bytes));

function detectWholeLayout(bytes: Uint8Array, options: ReadOptions): CsvLayout {
  return detectCsvLayout(bytes, true, options, () => containsLooseQuote(bytes))!;
}

async function hasLooseQuotes(source: ByteSource): Promise<boolean> {
  let rest: Uint8Array = NO_BYTES;
  for await (const chunk of source.read()) {
    const bytes = concatenate([rest, chunk]);
    const end = Math.max(bytes.lastIndexOf(10), bytes.lastIndexOf(13)) + 1;
    if (containsLooseQuote(bytes.subarray(0, end))) return true;
    rest = bytes.subarray(end);
    // The pass that reads the rows will refuse this one, by its line.
    if (rest.length > MAX_ROW_BYTES) return false;
  }
  return containsLooseQuote(rest);
}

function createSchema({ fields, hasHeader, syntax, separator, headerLine }: CsvLayout): Schema {
  const marks = fields.flatMap(({ decimal }) => (decimal?.isFromColumn ? decimal.mark : []));
  const hasCommas =
    marks.length > 0
      ? 2 * marks.filter((mark) => mark === ",").length > marks.length
      : fields.every(({ decimal }) => decimal?.mark === ",");
  const commas = syntax.delimiter === NO_DELIMITER && { delimiter: ",", separator: "," };
  return {
    format: "csv",
    fields,
    hasHeader,
    dialect: { ...syntax, separator, ...commas, decimal: hasCommas ? "," : ".", headerLine },
  };
}

import { textColumn } from "../augment/text-column.ts";
import { indicesWhere } from "../data/arrays.ts";
import type { Table } from "../data/table.ts";
import { createBatch } from "../io/batch/batch.ts";
import type { Cell } from "../io/batch/cell.ts";
import { nameFields, type Schema } from "../io/batch/schema.ts";
import { toVector } from "../io/batch/vector.ts";
import type { LabelledCsv } from "../io/labelled-file.ts";
import { prepareOutput } from "../io/write-file.ts";
import { OriginKind } from "../step/rows/plan.ts";
import type { Resampled } from "../step/sampler.ts";

const SCHEMA: Schema = {
  format: "csv",
  fields: nameFields(["row", "label", "source", "variant"].map((header) => ({ header, type: "any" }))),
  hasHeader: true,
  // The mark makes Excel read the review as UTF-8.
  dialect: { delimiter: ",", separator: ",", hasQuotes: true, newline: "\n", decimal: ".", hasByteOrderMark: true },
};
const BATCH_ROW_COUNT = 10_000;

/** The file `name`, with each new text beside its source, whose row is counted from 1 among the input's rows of data. */
export async function* encodeReview(
  name: string,
  file: LabelledCsv,
  { X, y, origin }: Resampled<Table, string[]>,
): AsyncGenerator<Uint8Array> {
  const [sources, variants] = [file.X, X].map((table) => textColumn(table, undefined).texts);
  const newRows = indicesWhere(y.length, (row) => origin.kind[row] === OriginKind.synthetic);
  const columns: ((row: number) => Cell)[] = [
    (row) => file.layout.labelledRows[origin.source[row]] + 1,
    (row) => y[row],
    (row) => sources[origin.source[row]],
    (row) => variants[row],
  ];
  function* readBatches() {
    for (let start = 0; start < newRows.length; start += BATCH_ROW_COUNT) {
      const rows = [...newRows.subarray(start, start + BATCH_ROW_COUNT)];
      yield createBatch(
        columns.map((getCell) => toVector(rows.map(getCell))),
        rows.length,
      );
    }
  }
  yield* (await prepareOutput({ schema: SCHEMA, readBatches, getNotes: () => [] }, { name })).encode(readBatches());
}

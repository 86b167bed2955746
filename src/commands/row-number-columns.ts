import { argMax, concatenate, indicesWhere, range } from "../data/arrays.ts";
import { showAll } from "../data/errors.ts";
import { findColumn } from "../io/batch/schema.ts";
import type { BatchReader } from "../io/formats/format.ts";
import { type FeatureColumn, readClassCodes, type Survey } from "../io/infer/survey.ts";
import { numbersRows, spanOfWholeNumbers } from "../workflow/row-numbers.ts";

const SAMPLE_ROW_COUNT = 10_000;

/** Makes ids of the columns whose first rows show that they only number the rows, as `inspect` does, except those in `keep`. */
export async function withRowNumbersAsIds(
  reader: BatchReader,
  survey: Survey,
  keep: readonly string[] = [],
): Promise<Survey> {
  const keptIndices = keep.map((reference) => findColumn(survey.schema, reference));
  const candidates = survey.columns.filter(({ kind, index }) => kind === "integer" && !keptIndices.includes(index));
  if (candidates.length === 0) return survey;
  const [valueChunks, codeChunks] = [candidates.map((): Float64Array[] => []), [] as Int32Array[]];
  let rowCount = 0;
  for await (const batch of reader.readBatches()) {
    for (const [position, { index, toValues }] of candidates.entries())
      valueChunks[position].push(toValues!(batch.getColumn(index)));
    if (survey.classes) codeChunks.push(readClassCodes(survey, batch));
    if ((rowCount += batch.rowCount) >= SAMPLE_ROW_COUNT) break;
  }
  rowCount = Math.min(rowCount, SAMPLE_ROW_COUNT);
  const [codes, largestClass] = survey.classes ? [concatenate(codeChunks), argMax(survey.classes.counts)] : [];
  const rows = codes ? indicesWhere(rowCount, (row) => codes[row] === largestClass) : range(rowCount);
  const rowNumbers = candidates.filter((_, position) => {
    const values = concatenate(valueChunks[position]).subarray(0, rowCount);
    const span = spanOfWholeNumbers(values);
    return span && numbersRows(values, span, rows);
  });
  const isFeature = (column: FeatureColumn) =>
    column.kind !== "id" && column.kind !== "text" && !rowNumbers.includes(column);
  if (rowNumbers.length === 0 || !survey.columns.some(isFeature)) return survey;
  const message = `Treated ${showAll(rowNumbers.map(({ name }) => name))} as an id, since it only numbers the rows. To use it, name it in --keep.`;
  return {
    ...survey,
    columns: survey.columns.map((column) =>
      rowNumbers.includes(column) ? { index: column.index, name: column.name, kind: "id" } : column,
    ),
    notes: [...survey.notes, { code: "IDS_LEFT_OUT", message }],
  };
}

// A LIBSVM file is a table of the label, the qid if any row has one, and the row's index:value pairs as written.
import { allocate, listOf, range, sum } from "../../data/arrays.ts";
import { counted, show } from "../../data/errors.ts";
import type { Sparse } from "../../data/matrix.ts";
import { createBatch, getBatchRowCount, listColumns, type RowBatch } from "../batch/batch.ts";
import { type Cell, JSON_NUMBER, toNumberCell, toText } from "../batch/cell.ts";
import { POWERS_OF_TEN } from "../batch/number-form.ts";
import { type Field, getNames, isTemporal, type Schema } from "../batch/schema.ts";
import { CellVector, listCells, mapCells, NumberVector, toVector } from "../batch/vector.ts";
import type { ByteSource } from "../bytes/source.ts";
import { parseNumber } from "../infer/numbers.ts";
import { checkShape } from "../limits.ts";
import { createCellCheck } from "./check-cells.ts";
import { formatRows } from "./format-rows.ts";
import type { BatchReader, BatchWriter, FileFormat } from "./format.ts";
import { checkCellLength, checkRowCount, createLineError, iterateLines, readText } from "./text-lines.ts";

/** `Schema.native`. `first` is 0 if the file uses that index, and otherwise 1. */
type IndexRange = { first: number; last: number };

const MAX_INDEX = 50_000_000;
const LINE_START = /^([^\s:]+(?!\S))?\s*(?:qid:(-?\d+)(?!\S)\s*)?/;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const [SPACE, MINUS, POINT, ZERO, COLON] = [32, 45, 46, 48, 58];

const createField = (name: string): Field => ({ name, header: name, type: "any" });
const findFeatures = (schema: Schema) => (schema.format === "libsvm" ? getNames(schema).indexOf("features") : -1);

/** Returns the offset of the first token that is no pair, or -1. */
function scanPairs(pairs: string, visit: (index: number, value: number) => void): number {
  const { length } = pairs;
  for (let offset = 0; offset < length; offset++) {
    const start = offset;
    let code = pairs.charCodeAt(offset);
    if (code <= SPACE) continue;
    let index = 0;
    for (; (code - ZERO) >>> 0 < 10 && ++offset < length; code = pairs.charCodeAt(offset))
      index = 10 * index + code - ZERO;
    if (code !== COLON || offset === start || ++offset === length) return start;
    const valueStart = offset;
    const sign = pairs.charCodeAt(offset) === MINUS ? -1 : 1;
    let digits = 0;
    let pointOffset = -1;
    for (offset += sign < 0 ? 1 : 0; offset < length && (code = pairs.charCodeAt(offset)) > SPACE; offset++) {
      if ((code - ZERO) >>> 0 < 10) digits = 10 * digits + code - ZERO;
      else if (code === POINT && pointOffset < 0) pointOffset = offset;
      else digits = NaN;
    }
    const digitCount = offset - valueStart - (sign < 0 ? 1 : 0) - (pointOffset < 0 ? 0 : 1);
    // Up to 15 digits and their power of ten are exact, so the quotient is correctly rounded.
    if (digits >= 0 && digitCount > 0 && digitCount < 16) {
      visit(index, (sign * digits) / POWERS_OF_TEN[pointOffset < 0 ? 0 : offset - pointOffset - 1]);
      continue;
    }
    const text = pairs.slice(valueStart, offset);
    if (!(digits > 0 || DECIMAL.test(text))) return start;
    visit(index, Number(text));
  }
  return -1;
}

async function openLibsvm(source: ByteSource): Promise<BatchReader> {
  const content = await readText(source);
  checkRowCount(content, "#", 3);
  const labels: string[] = [];
  const qids: string[] = [];
  const features: string[] = [];
  const native: IndexRange = { first: 1, last: 0 };
  for (const [text, lineNumber] of iterateLines(content, "#")) {
    const line = checkCellLength(text.split("#", 1)[0].trimEnd(), lineNumber);
    const [prefix, label = "", qid = ""] = LINE_START.exec(line)!;
    const fail = (problem: string) => createLineError(lineNumber, problem);
    if (label && !DECIMAL.test(label)) throw fail(`starts with ${show(label)}, but a LIBSVM label is one number`);
    const pairs = line.slice(prefix.length);
    let previous = -1;
    const errorOffset = scanPairs(pairs, (index) => {
      if (index <= previous) throw fail(`has index ${index} after ${previous}, but LIBSVM indices must rise`);
      if (index > MAX_INDEX) throw fail(`has index ${index}, but the limit is ${counted(MAX_INDEX, "column")}`);
      if ((previous = index) === 0) native.first = 0;
    });
    const token = errorOffset >= 0 && pairs.slice(errorOffset).split(/[ \t]/, 1)[0];
    if (token) throw fail(`has ${show(token)} where LIBSVM has an index, a colon and a number`);
    native.last = Math.max(native.last, previous);
    labels.push(label);
    qids.push(qid);
    features.push(pairs);
  }
  const hasQid = qids.some(Boolean);
  const fields: Field[] = [createField("label"), { ...createField("features"), type: "string", kind: "id" }];
  if (hasQid) fields.splice(1, 0, { ...createField("qid"), kind: "id" });
  function* readBatches(): Generator<RowBatch> {
    const step = getBatchRowCount(native.last + fields.length);
    for (let start = 0; start < labels.length; start += step) {
      const cells = features.slice(start, start + step);
      const numbers = (hasQid ? [labels, qids] : [labels]).map((texts) =>
        mapCells(toVector(texts.slice(start, start + step)), (text) => (text ? toNumberCell(toText(text)) : null)),
      );
      yield createBatch([...numbers, new CellVector({ cells, indices: range(cells.length) })], cells.length, start);
    }
  }
  const schema: Schema = { format: "libsvm", fields, hasHeader: true, label: "label", native };
  return { schema, readBatches, getNotes: () => [] };
}

/**
 * Index 3 is always column 3, so that files agree whether or not they use index 0. Indices from `columnCount` on are
 * omitted, as are zeros.
 */
export function readSparse(schema: Schema, batches: readonly RowBatch[], columnCount?: number): Sparse {
  const cols = columnCount ?? (schema.native as IndexRange).last + 1;
  const lines = batches.flatMap((batch) => listCells(batch.getColumn(findFeatures(schema))).map(toText));
  // A pair and its separator have at least four characters. Pages that are never written cost no memory.
  const capacity = sum(lines.map(({ length }) => (length + 1) >> 2));
  const data = allocate(Float64Array, capacity);
  const indices = allocate(Int32Array, capacity);
  const indptr = allocate(Int32Array, lines.length + 1);
  let count = 0;
  const addEntry = (index: number, value: number) => {
    if (index >= cols || value === 0) return;
    indices[count] = index;
    data[count++] = value;
  };
  for (let row = 0; row < lines.length; row++) {
    scanPairs(lines[row], addEntry);
    indptr[row + 1] = count;
  }
  const rows = lines.length;
  return { kind: "sparse", rows, cols, data: data.slice(0, count), indices: indices.slice(0, count), indptr };
}

/** The `features` cells of the rows from `start` to before `end`. */
export function formatSparseRows({ data, indices, indptr }: Sparse, start: number, end: number): string[] {
  return listOf(end - start, (row) => {
    const first = indptr[start + row];
    const formatPair = (entry: number) => `${indices[first + entry]}:${data[first + entry]}`;
    return listOf(indptr[start + row + 1] - first, formatPair).join(" ");
  });
}

/** Gives each index a column of its own. The cell limit holds for the total of all batches that are expanded. */
export function expandFeatures(
  schema: Schema,
  type: "any" | "float64",
): { schema: Schema; expandBatch(batch: RowBatch): RowBatch } {
  const column = findFeatures(schema);
  const subject = "In any format but LIBSVM, the output";
  if (column < 0) return { schema, expandBatch: (batch) => batch };
  const { first, last } = schema.native as IndexRange;
  const width = last + 1 - first;
  checkShape(0, width, subject);
  const removePlus = (cell: Cell) => (toText(cell).startsWith("+") ? toNumberCell(toText(cell).slice(1)) : cell);
  let totalRowCount = 0;
  function expandBatch(batch: RowBatch): RowBatch {
    checkShape((totalRowCount += batch.rowCount), width, subject);
    const { rows, data, indices, indptr } = readSparse(schema, [batch]);
    const values = allocate(Float64Array, rows * width);
    for (let row = 0; row < rows; row++)
      for (let entry = indptr[row]; entry < indptr[row + 1]; entry++)
        values[(indices[entry] - first) * rows + row] = data[entry];
    const getValues = (index: number) => values.subarray(index * rows, (index + 1) * rows);
    const features = listOf(width, (index) => new NumberVector({ type }, getValues(index)));
    const columns = listColumns(batch);
    if (column > 0) columns[0] = mapCells(columns[0], removePlus);
    const expanded = createBatch([...columns.slice(0, column), ...features, ...columns.slice(column + 1)], rows);
    return { ...expanded, getRowNumber: batch.getRowNumber };
  }
  const featureFields = listOf(width, (index) => ({ ...createField(`f${first + index}`), type }));
  const fields = [...schema.fields.slice(0, column), ...featureFields, ...schema.fields.slice(column + 1)];
  return { schema: { ...schema, fields }, expandBatch };
}

/** Undefined if `cell` is no number. */
function formatValue(cell: Cell): string | undefined {
  const text = typeof cell === "boolean" ? String(Number(cell)) : toText(cell).replace(/^'(.+)'$/, "$1");
  if (JSON_NUMBER.test(text)) return text;
  const value = parseNumber(text, ".");
  return Number.isFinite(value) ? String(value) : undefined;
}

const checkNumbers = createCellCheck(
  "LIBSVM holds only numbers",
  (cell) => (formatValue(cell) ? undefined : toText(cell) ? show(toText(cell)) : "an empty cell"),
  ({ fieldType, values }) => !isTemporal(fieldType) && values.every(Number.isFinite),
);

function checkBatch(schema: Schema, batch: RowBatch, firstRow: number): void {
  if (findFeatures(schema) !== batch.columnCount - 1) checkNumbers(schema, batch, firstRow);
}

function createWriter(schema: Schema): BatchWriter {
  const labelIndex = getNames(schema).indexOf(schema.label ?? "");
  function writeLines(batch: RowBatch): Uint8Array {
    const columns = listColumns(batch).map((vector) => listCells(vector).map(toText));
    if (columns.length === 3) columns[1] = columns[1].map((qid) => qid && `qid:${qid}`);
    const listTokens = (row: number) => columns.map((texts) => texts[row]).filter(Boolean);
    const lines = listOf(batch.rowCount, (row) => listTokens(row).join(" "));
    return new TextEncoder().encode(`${lines.join("\n")}\n`);
  }
  function writeTable(batch: RowBatch): Uint8Array {
    const columns = listColumns(batch);
    const [label] = columns.splice(labelIndex, 1);
    const pairs = columns.map((vector, index) =>
      mapCells(vector, (cell) => {
        const text = formatValue(cell);
        return Number(text) === 0 ? "" : ` ${index + 1}:${text}`;
      }),
    );
    const vectors = [mapCells(label, (cell) => formatValue(cell)!), ...pairs];
    const parts = vectors.map((vector) => ({ vector, formatCell: toText }));
    return formatRows(batch.rowCount, [...parts, "\n"]);
  }
  const write = findFeatures(schema) === schema.fields.length - 1 ? writeLines : writeTable;
  return { write: (batch) => [write(batch)], finish: () => [] };
}

export const libsvmFormat: FileFormat = { open: openLibsvm, createWriter, checkBatch };

// Checks every row, counts the classes and infers the columns' kinds, with nothing kept for each row.
import { counted, showAll } from "../../data/errors.ts";
import type { ColumnKind } from "../../data/table.ts";
import type { Job, Note } from "../../step/job.ts";
import { getByteCount, type RowBatch } from "../batch/batch.ts";
import type { Cell } from "../batch/cell.ts";
import { findColumn, type Schema } from "../batch/schema.ts";
import type { BatchReader } from "../formats/format.ts";
import { invalidFile, MAX_STREAMED_ROWS } from "../limits.ts";
import { getDeclaredKinds, type ReadingOptions, withDefaults } from "../options.ts";
import { checkNoAddedRows } from "../origin-columns.ts";
import type { Sheet } from "../read-file.ts";
import { ClassCounter, type FileClasses } from "./classes.ts";
import type { ColumnContext, ColumnSurvey, Inference } from "./column.ts";
import { surveyTimes } from "./date-column.ts";
import { createBudget } from "./distinct.ts";
import { surveyNumbers } from "./number-column.ts";
import { surveyDeclared, surveyText } from "./text-column.ts";

export interface FeatureColumn extends Inference {
  /** In the file. */
  readonly index: number;
  readonly name: string;
}

export interface SurveyOptions extends Partial<ReadingOptions> {
  /** The column of classes. */
  readonly label?: string;
  /** Other columns that are no features because they are labels. */
  readonly labels?: readonly string[];
  /** Columns of integers that are features even if they look like ids. */
  readonly keep?: readonly string[];
  readonly allowsAddedRows?: boolean;
}

export interface Survey {
  readonly schema: Schema;
  /** With a label or not. */
  readonly rowCount: number;
  readonly byteCount: number;
  readonly labelColumns: readonly number[];
  /** If there is a `label`. */
  readonly classes?: FileClasses;
  readonly columns: readonly FeatureColumn[];
  /** By the file or by options. */
  readonly declaredKinds: ReadonlyMap<number, ColumnKind>;
  readonly notes: readonly Note[];
}

/** Each value is called with all batches, in one pass. */
type Passes<Result> = Generator<(batch: RowBatch) => void, Result>;

export function surveySheet(sheet: Sheet, options: SurveyOptions): Survey {
  for (const passes = planPasses(sheet, options); ;) {
    const { done, value } = passes.next();
    if (done) return value;
    for (const batch of sheet.readBatches()) value(batch);
  }
}

export async function surveyFile(reader: BatchReader, options: SurveyOptions, job: Job): Promise<Survey> {
  for (const passes = planPasses(reader, options); ;) {
    const { done, value } = passes.next();
    if (done) return value;
    for await (const batch of reader.readBatches()) {
      value(batch);
      await job.pause();
    }
  }
}

function startSurvey(context: ColumnContext, declaredKind: ColumnKind | undefined): ColumnSurvey {
  const { type } = context.field;
  if (declaredKind || type === "json" || type === "binary") return surveyDeclared(context, declaredKind ?? "id");
  if (type === "date" || type === "timestamp") return surveyTimes(context);
  return type === "string" || type === "boolean"
    ? surveyText(context)
    : surveyNumbers(context, () => surveyText(context));
}

function* planPasses({ schema, getNotes }: BatchReader, requested: SurveyOptions): Passes<Survey> {
  const { label, labels = [], keep = [], allowsAddedRows } = requested;
  const { fields, hasHeader } = schema;
  const options = withDefaults(requested);
  const labelColumns = [...new Set([label ?? [], labels].flat().map((reference) => findColumn(schema, reference)))];
  const declaredKinds = getDeclaredKinds(schema, labelColumns, options);
  const indices = options.features ? [...fields.keys()].filter((index) => !labelColumns.includes(index)) : [];
  function startSurveys(): Map<number, ColumnSurvey> {
    const common = { schema, dateOrder: options.dateOrder, budget: createBudget() };
    const createContext = (index: number) => ({
      ...common,
      index,
      field: fields[index],
      isKept: keep.some((reference) => findColumn(schema, reference) === index),
      header: hasHeader ? fields[index].header : fields[index].name,
    });
    return new Map(indices.map((index) => [index, startSurvey(createContext(index), declaredKinds.get(index))]));
  }

  let [surveys, restarted] = [startSurveys(), new Map<number, ColumnSurvey>()];
  const counter = label === undefined ? undefined : new ClassCounter(fields[labelColumns[0]], schema.format);
  let isUnlabelled = counter?.isUnlabelled;
  let [rowCount, byteCount] = [0, 0];
  function addToColumns(batch: RowBatch): void {
    const unlabelledFlags =
      isUnlabelled && surveys.size > 0 ? flagRows(batch, labelColumns[0], isUnlabelled) : undefined;
    for (const [index, survey] of surveys) {
      const next = survey.add(batch, unlabelledFlags);
      if (next && rowCount === 0) surveys.set(index, next).get(index)!.add(batch, unlabelledFlags);
      else if (next && surveys.delete(index)) restarted.set(index, next);
    }
  }
  yield (batch) => {
    if (!allowsAddedRows) checkNoAddedRows(schema, batch);
    counter?.add(batch.getColumn(labelColumns[0]).readCells());
    addToColumns(batch);
    byteCount += getByteCount(batch);
    if ((rowCount += batch.rowCount) > MAX_STREAMED_ROWS)
      throw invalidFile(`The file has over ${counted(MAX_STREAMED_ROWS, "row")}, the limit.`);
  };
  if (rowCount === 0) throw invalidFile("The file has a header but no rows.");
  const classes = counter?.finish();
  // That "NA" is a class shows only now, and its rows belong in the columns' extents.
  if (classes?.firstCells.some(isUnlabelled!))
    [surveys, restarted, isUnlabelled] = [new Map(), startSurveys(), (cell) => classes.getCode(cell) < 0];

  const inferences: Inference[] = [];
  const unfinished: ColumnSurvey[] = [];
  for (;;) {
    for (const [index, survey] of surveys) unfinished[index] = survey;
    // Columns finish together and in order, so that the first error does not depend on the batch size.
    for (const index of restarted.size > 0 ? [] : indices.filter((each) => !inferences[each])) {
      const result = unfinished[index].finish();
      if ("kind" in result) inferences[index] = result;
      else restarted.set(index, result);
    }
    if (restarted.size === 0) break;
    [surveys, restarted] = [restarted, new Map()];
    yield addToColumns;
  }
  const columns = indices.map((index) => ({ ...inferences[index], index, name: fields[index].name }));
  const nestedNames = fields
    .filter(({ type }, index) => type === "json" && declaredKinds.get(index) === "id")
    .map(({ name }) => name);
  const message = `The lists and objects in ${showAll(nestedNames)} are carried along, but are no features.`;
  const nestedNotes = nestedNames.length > 0 ? [{ code: "NESTED_COLUMNS", message }] : [];
  const notes = [
    ...getNotes(),
    ...nestedNotes,
    ...(classes?.notes ?? []),
    ...columns.flatMap((column) => column.notes ?? []),
  ];
  return { schema, rowCount, byteCount, labelColumns, classes, columns, declaredKinds, notes };
}

/** Undefined if no cell passes `test`. */
function flagRows(batch: RowBatch, column: number, test: (cell: Cell) => boolean): Uint8Array | undefined {
  const { cells, indices } = batch.getColumn(column).readCells();
  const flags = cells.map((cell) => Number(test(cell)));
  return flags.includes(1) ? Uint8Array.from(indices, (index) => flags[index]) : undefined;
}

/** Each row's class, or -1 if it has no label. */
export function readClassCodes({ labelColumns, classes }: Survey, batch: RowBatch): Int32Array {
  const { cells, indices } = batch.getColumn(labelColumns[0]).readCells();
  const [cellCodes, codes] = [Int32Array.from(cells, classes!.getCode), new Int32Array(indices.length)];
  for (let row = 0; row < codes.length; row++) codes[row] = cellCodes[indices[row]];
  return codes;
}

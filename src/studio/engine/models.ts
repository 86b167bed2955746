// A model lives in the page as its file, so what is tried here is what is downloaded.
import { answerHere } from "../../commands/answers.ts";
import { type Batch, type NewRowOptions, openNewRows, toNewRows } from "../../commands/new-rows.ts";
import { preparePredictions } from "../../commands/predict-file.ts";
import { indicesWhere, sum } from "../../data/arrays.ts";
import { RarefitError } from "../../data/errors.ts";
import type { Label } from "../../data/labels.ts";
import { takeRows } from "../../data/take.ts";
import { concatBatches, createBatch, type RowBatch } from "../../io/batch/batch.ts";
import { nameFields } from "../../io/batch/schema.ts";
import { toVector } from "../../io/batch/vector.ts";
import { fromBytes } from "../../io/bytes/source.ts";
import type { BatchReader } from "../../io/formats/format.ts";
import { withDecimalMarks } from "../../io/infer/decimal-marks.ts";
import { applyCalibration, type Scores } from "../../step/calibration.ts";
import type { Decider, Decision } from "../../step/decision.ts";
import type { Note } from "../../step/job.ts";
import { answerer } from "../../workflow/evaluate.ts";
import { openModel } from "../../workflow/large-steps.ts";
import { type ExpectedColumn, type ExpectedRows, expectedRows } from "../../workflow/model-file/expected.ts";
import type { LoadedModel } from "../../workflow/model-file/load.ts";
import { saveModel } from "../../workflow/model-file/save.ts";
import type { Tested } from "../../workflow/tested.ts";
import { bytesOf, type Data, sheetOf } from "./data.ts";
import { fileOf, rememberLast, shared, stemOf, uniqueId } from "./run.ts";

export interface ModelFile {
  readonly file: File;
  readonly id: number;
}

export interface ModelCard extends Decider {
  readonly saved: ModelFile;
  readonly columns: readonly ExpectedColumn[];
  readonly trainingRows?: number;
}

export interface PredictedFile {
  readonly file: File;
  readonly rowCount: number;
  readonly notes: readonly Note[];
}

const restore = rememberLast(async ({ file }: ModelFile) => openModel(await bytesOf(file)));

/** A file's scores and error rates were measured under its own decision, and do not hold for another. */
async function deciding(saved: ModelFile, decision: Decision | undefined): Promise<LoadedModel> {
  const model = await restore(saved);
  return decision ? { ...model, decision, facts: undefined, rates: undefined } : model;
}

export async function openModelFile(file: File): Promise<ModelCard> {
  const saved = { file, id: uniqueId() };
  const model = await restore(saved);
  const { classes, decision, calibration, training } = model;
  if (!classes)
    throw new RarefitError("UNSUPPORTED_INPUT", 'This model gives a row several labels. Use "rarefit predict" for it.');
  return { saved, classes, decision, calibration, columns: expectedRows(model).columns, trainingRows: training?.rows };
}

export async function saveModelFile(saved: ModelFile, decision?: Decision): Promise<File> {
  return decision ? fileOf(saved.file.name, await saveModel(await deciding(saved, decision))) : saved.file;
}

/** `cells` are in the order of the model's columns, and are read as those of a file would be. */
export async function predictRow(saved: ModelFile, cells: string[]): Promise<Record<"scores" | "chances", Scores>> {
  const model = await restore(saved);
  const expected = { ...expectedRows(model), file: undefined };
  const columns = nameFields(expected.columns.map(({ name }) => ({ header: name, type: "untyped" })));
  const schema = {
    format: "csv",
    fields: withDecimalMarks(columns, [cells], { decimal: "." }),
    hasHeader: true,
  } as const;
  const row = createBatch(
    cells.map((cell) => toVector([cell.trim()])),
    1,
  );
  const scores = await model.predictScores((await readOneBatch({ schema, getNotes: () => [] }, row, expected, {})).X);
  return { scores, chances: applyCalibration(scores, model.calibration) };
}

export async function predictFile(
  saved: ModelFile,
  decision: Decision | undefined,
  file: File,
): Promise<PredictedFile> {
  const model = await deciding(saved, decision);
  const rows = await openNewRows(fromBytes(await bytesOf(file)), expectedRows(model), { name: file.name });
  const name = `${stemOf(file)}-predicted.csv`;
  const { encode, counts } = await preparePredictions(model, rows, name);
  const chunks = await Array.fromAsync(encode(answerHere(model, shared.run)));
  return { file: fileOf(name, ...chunks), rowCount: sum([...counts.values()]), notes: rows.getNotes() };
}

/** Scores the rows that are of the model's classes, and that it did not train on. */
export async function testModel(saved: ModelFile, data: Data): Promise<Tested & { notes: readonly Note[] }> {
  const model = await restore(saved);
  const options = { label: data.flags.label, dateOrder: data.flags.dateOrder, labelled: true };
  const sheet = await sheetOf(data);
  const { X, labels, explain, notes } = await readOneBatch(
    sheet,
    concatBatches(sheet.readBatches()),
    expectedRows(model),
    options,
  );
  const { scores, isTrained } = await answerer(model)(X, shared.run).catch(explain);
  const classes = new Map(model.classes.map((label) => [String(label), label]));
  const rows = indicesWhere(labels.length, (row) => classes.has(labels[row]) && !isTrained?.[row]);
  const truth: Label[] = Array.from(rows, (row) => classes.get(labels[row])!);
  if (new Set(truth).size > 1) return { truth, scores: takeRows(scores, rows), notes };
  throw new RarefitError(
    "TOO_FEW_ROWS",
    `A threshold needs rows of two of the model's classes that it did not train on, but ${data.file.name} lacks them. Open other labelled rows.`,
  );
}

async function readOneBatch(
  reader: Omit<BatchReader, "readBatches">,
  rows: RowBatch,
  expected: ExpectedRows,
  options: NewRowOptions,
): Promise<Batch & { notes: Note[] }> {
  const { batches, getNotes } = toNewRows({ ...reader, readBatches: () => [rows] }, expected, options);
  const [batch] = await Array.fromAsync(batches);
  return { ...batch, notes: getNotes() };
}

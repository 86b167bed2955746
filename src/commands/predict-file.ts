// Writes a file's rows again, each followed by its prediction and probabilities.
import { RarefitError } from "../data/errors.ts";
import { appendColumns, type RowBatch } from "../io/batch/batch.ts";
import { createNumberForm } from "../io/batch/number-form.ts";
import { type Field, foldName, getNames, type Schema } from "../io/batch/schema.ts";
import { CellVector, type Dictionary, NumberVector, toVector } from "../io/batch/vector.ts";
import { isDelimited } from "../io/formats/registry.ts";
import { TypeSurvey } from "../io/infer/cast.ts";
import { NO_LABEL } from "../io/infer/classes.ts";
import { getOutputFormat, prepareOutput } from "../io/write-file.ts";
import type { PerLabelModel } from "../multilabel/per-label-model.ts";
import type { Model } from "../step/classifier.ts";
import { expectedRows } from "../workflow/model-file/expected.ts";
import { type AnswerAll, getClassNames } from "./answers.ts";
import type { NewRows } from "./new-rows.ts";

export interface PredictionOutput {
  readonly encode: (answerAll: AnswerAll) => AsyncIterable<Uint8Array>;
  /** How often each prediction was made, once all are encoded. */
  readonly counts: ReadonlyMap<string, number>;
}

/** Rare classes have small probabilities, which should still rank rows. */
const PROBABILITY_DECIMALS = 9;

export function checkPredictionFormat(name: string): void {
  if (getOutputFormat(name) === "libsvm")
    throw new RarefitError("INVALID_OPTION", "LIBSVM has no place for probabilities. Name the output .csv.");
}

export async function preparePredictions(
  model: Model | PerLabelModel,
  { reader, batches }: NewRows,
  name: string,
): Promise<PredictionOutput> {
  // The pairs of a LIBSVM row stay one cell.
  const schema: Schema =
    reader.schema.format === "libsvm" ? { ...reader.schema, format: "csv", native: undefined } : reader.schema;
  const classes = getClassNames(model);
  const isText = isDelimited(getOutputFormat(name, schema));
  const [predictionName, ...probabilityNames] = findFreeNames(getNames(schema), classes);
  const { fieldType, cast } = typePredictions(
    classes,
    !isText && "classes" in model && !classes.some((label) => NO_LABEL.test(label)),
  );
  const appendedFields: Field[] = [
    { name: predictionName, header: predictionName, ...fieldType },
    ...probabilityNames.map((header) => ({ name: header, header, type: "float64" as const })),
  ];
  const { columns, file } = expectedRows(model);
  const nominalNames = new Set([
    file?.label.name,
    ...columns.filter(({ kind }) => kind === "category").map((column) => column.name),
  ]);
  const nominalColumns = [...schema.fields.keys()].filter((index) => nominalNames.has(schema.fields[index].name));
  const output = await prepareOutput({ ...reader, schema }, { name, appendedFields, nominalColumns });
  const form = createNumberForm(schema.dialect?.decimal, PROBABILITY_DECIMALS);
  const counts = new Map<string, number>();

  async function* appendAnswers(answerAll: AnswerAll): AsyncGenerator<RowBatch> {
    for await (const { rows, answer } of answerAll(batches)) {
      countCells(answer.predictions, counts);
      const probabilities = classes.map(
        (_, code) =>
          new NumberVector(
            { type: isText ? "untyped" : "float64" },
            takeColumn(answer.probabilities, classes.length, code),
            { form },
          ),
      );
      yield appendColumns(rows, [cast(new CellVector(answer.predictions)), ...probabilities]);
    }
  }
  return { counts, encode: (answerAll) => output.encode(appendAnswers(answerAll), true) };
}

/** With `infersType`, classes such as 0 and 1 become numbers, as they do in a label column from CSV. */
function typePredictions(classes: readonly string[], infersType: boolean): ReturnType<TypeSurvey["finish"]> {
  if (!infersType) return { fieldType: { type: "string" }, cast: (vector) => vector };
  const survey = new TypeSurvey({ name: "", header: "", type: "untyped" }, true);
  survey.add(toVector(classes));
  return survey.finish();
}

function takeColumn(data: ArrayLike<number>, columnCount: number, column: number): Float64Array {
  const values = new Float64Array(data.length / columnCount);
  for (let row = 0; row < values.length; row++) values[row] = data[row * columnCount + column];
  return values;
}

function countCells({ cells, indices }: Dictionary, counts: Map<string, number>): void {
  const rowCounts = new Int32Array(cells.length);
  for (let row = 0; row < indices.length; row++) rowCounts[indices[row]]++;
  for (const [index, cell] of (cells as string[]).entries())
    counts.set(cell, (counts.get(cell) ?? 0) + rowCounts[index]);
}

/** All get one suffix if any is taken, as in a file that was predicted before. */
function findFreeNames(existingNames: readonly string[], classes: readonly string[]): string[] {
  const takenNames = new Set(existingNames.map(foldName));
  for (let copy = 1; ; copy++) {
    const names = ["prediction", ...classes.map((name) => `p_${name}`)].map((name) =>
      copy > 1 ? `${name}_${copy}` : name,
    );
    if (!names.some((name) => takenNames.has(foldName(name)))) return names;
  }
}

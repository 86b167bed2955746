// For classifiers that learn their own vocabulary or a mean for each class, which no option of theirs restricts.
import { listOf } from "../../data/arrays.ts";
import { type Data, type Input, readInput, type Texts } from "../../data/input.ts";
import type { Label, Labels } from "../../data/labels.ts";
import { rowStart } from "../../data/matrix.ts";
import { isResampled, markResampled } from "../../data/resampled.ts";
import { isNumeric, type StringColumn } from "../../data/table.ts";
import { columnMoments } from "../../preprocess/moments.ts";
import { Job, type Run } from "../../step/job.ts";
import { restorable, restorerOf } from "../../step/restore.ts";
import { defineTransformer, type Transformer } from "../../step/transformer.ts";
import { encodeWords, learnWords, sequencesOf } from "../../text/sequences.ts";
import { decodeTerms } from "../../text/terms.ts";
import { getOriginalRows, MIN_ROW_COUNT } from "./original-rows.ts";

const createIdentity = defineTransformer<object, Input, Input, null>({
  name: "redactTrainingRows",
  options: {},
  fit: () => ({ state: null }),
  transform: ({ X }) => X,
});

/**
 * Removes from the training rows each word, and the numbers of each class, that fewer than `MIN_ROW_COUNT` original rows
 * have. New rows pass unchanged, so the Bi-LSTM still reads a word that only its pretrained vectors have.
 */
export const redactTrainingRows = restorable((): Transformer => {
  const identity = createIdentity();
  return {
    ...identity,
    async fitTransform(X, y, run) {
      const redacted = await redactRows(X, y!, run);
      if (isResampled(X)) markResampled(redacted);
      return { fitted: await identity.fit(X, y, run), X: redacted };
    },
  };
}, restorerOf(createIdentity)!);

async function redactRows(X: Input, y: Labels, run: Run | undefined): Promise<Input> {
  const job = new Job(run).quiet();
  const original = getOriginalRows({ X, y, run });
  const hasWeight = (row: number) => original.run?.sampleWeight?.[row] !== 0;
  const rowCounts = new Map<Label, number>();
  for (let row = 0; row < original.y!.length; row++)
    if (hasWeight(row)) rowCounts.set(original.y![row], (rowCounts.get(original.y![row]) ?? 0) + 1);
  const singletonRows = listOf(y.length, (row) => row).filter((row) => (rowCounts.get(y[row]) ?? 0) < MIN_ROW_COUNT);

  const [data, originalData] = [eraseNumbers(readInput(X), singletonRows), readInput(original.X)];
  if (data.kind !== "table" || originalData.kind !== "table") return data;
  const columns = [...data.columns];
  for (const [index, column] of columns.entries()) {
    if (column.kind !== "text") continue;
    const originalTexts = toTexts(originalData.columns[index] as StringColumn).filter((_, row) => hasWeight(row));
    const sharedWords = await findSharedWords(originalTexts, job);
    columns[index] = { ...column, values: await keepWords(toTexts(column), sharedWords, job) };
  }
  return Array.isArray(X) && typeof X[0] === "string" ? toTexts(columns[0] as StringColumn) : { ...data, columns };
}

/** The cells of `rows` become missing in a table, the column means in a dense matrix, and 0 in a sparse one. */
function eraseNumbers(data: Data, rows: readonly number[]): Data {
  if (rows.length === 0) return data;
  if (data.kind === "table") {
    const columns = data.columns.map((column) => {
      if (!isNumeric(column)) return column;
      const values = column.values.slice();
      for (const row of rows) values[row] = NaN;
      return { ...column, values };
    });
    return { ...data, columns };
  }
  const values = data.data.slice();
  const means = data.kind === "dense" ? columnMoments(data).means : undefined;
  for (const row of rows) {
    if (means) values.set(means, rowStart(data, row));
    else values.fill(0, rowStart(data, row), rowStart(data, row + 1));
  }
  return { ...data, data: values };
}

function toTexts({ values }: StringColumn): string[] {
  return values.map((text) => text ?? "");
}

async function findSharedWords(texts: Texts, job: Job): Promise<string[]> {
  const { words, counts, sequences } = await learnWords(texts, job);
  const rowCounts = new Int32Array(counts.length);
  for (let row = 0; row < texts.length; row++)
    for (const id of new Set(sequences.ids.subarray(sequences.starts[row], sequences.starts[row + 1]))) rowCounts[id]++;
  return decodeTerms(words).filter((_, id) => rowCounts[id] >= MIN_ROW_COUNT);
}

async function keepWords(texts: Texts, words: readonly string[], job: Job): Promise<string[]> {
  const { ids, starts } = await sequencesOf(encodeWords(words), texts, job);
  return listOf(texts.length, (row) =>
    [...ids.subarray(starts[row], starts[row + 1])].flatMap((id) => (id < 0 ? [] : words[id])).join(" "),
  );
}

// Inputs unlike those of the benchmark: skewed and tied values, gaps, many classes, and texts in other scripts.
import { type Dense, type Sparse, type Table, tfidf } from "rarefit";
import { listOf } from "../../src/data/arrays.ts";
import { randomStream, scramble } from "../../src/data/random.ts";

export interface Labelled<X> {
  readonly X: X;
  readonly y: string[];
}
export type Maker<X> = (rows: number) => Labelled<X> | Promise<Labelled<X>>;

const ALPHABETS = ["абвгдежзиклмнопрстуя", "的一是不了人我在有他这中大来上国个到说们", "aàbcçdeéèfiïlmnñoöst"];
const [chance, noise] = [randomStream("growth", "classes"), randomStream("growth", "cells")];

/** The same maker, with 41 classes. */
export const many =
  <X>(make: (rows: number, classes: number) => ReturnType<Maker<X>>): Maker<X> =>
  (rows) =>
    make(rows, 41);

/** Shares fall with the class's number, and the first rows give each class six. */
function classOf(row: number, classes: number): number {
  if (row < 6 * classes) return row % classes;
  return Math.floor(classes * chance(row) ** (classes === 2 ? 9 : 2));
}

const labels = (rows: number, classes: number): string[] =>
  Array.from({ length: rows }, (_, row) => `class ${classOf(row, classes)}`);

/** Columns are in turn heavy-tailed, a few whole numbers, mostly zero, and even. */
function cell(row: number, column: number, code: number): number {
  const value = 0.6 * noise(row * 64 + column) + (0.4 * (scramble(code * 97 + column + 1) >>> 0)) / 2 ** 32;
  if (column % 4 === 0) return Math.exp(9 * value);
  if (column % 4 === 1) return Math.floor(5 * value);
  return column % 4 === 2 ? Math.max(0, value - 0.6) : value;
}

export function numbers(rows: number, classes = 2, cols = 13): Labelled<Dense> {
  const data = new Float64Array(rows * cols);
  for (let row = 0; row < rows; row++)
    for (let col = 0, code = classOf(row, classes); col < cols; col++) data[row * cols + col] = cell(row, col, code);
  return { X: { kind: "dense", rows, cols, data }, y: labels(rows, classes) };
}

/** Nearly every row has many exact copies. */
export function ties(rows: number): Labelled<Dense> {
  const { X, y } = numbers(rows, 2, 5);
  return { X: { ...X, data: X.data.map((value) => Math.floor(Math.log1p(value) / 1.3)) }, y };
}

export function word(rank: number, script = rank % ALPHABETS.length): string {
  let letters = "";
  for (let rest = rank + 20; rest > 0; rest = Math.floor(rest / 20)) letters += ALPHABETS[script][rest % 20];
  return letters;
}

/** Words follow Zipf's law over a million ranks, so the vocabulary keeps growing. Chinese has no spaces. */
function text(row: number, classes: number, length = 4 + Math.floor(40 * noise(row) ** 3)): string {
  const script = row % ALPHABETS.length;
  const words = Array.from({ length }, (_, place) => {
    const draw = noise(row * 64 + place);
    const rank = place % 5 === 1 ? 50 + 3 * classOf(row, classes) + 9 * draw : Math.exp(14 * draw);
    return word(Math.floor(rank), script) + (place % 9 === 8 ? [".", "。", "!"][script] : "");
  });
  return words.join(script === 1 ? "" : " ");
}

export const texts = (rows: number, classes = 2): Labelled<string[]> => ({
  X: Array.from({ length: rows }, (_, row) => text(row, classes)),
  y: labels(rows, classes),
});

/** Always 19 texts, which grow longer. */
export const longTexts = (words: number): Labelled<string[]> => ({
  X: Array.from({ length: 19 }, (_, row) => text(row, 2, words)),
  y: labels(19, 2),
});

export async function terms(rows: number, classes = 2): Promise<Labelled<Sparse>> {
  const { X, y } = texts(rows, classes);
  return { X: (await tfidf().fitTransform(X, y, { threads: 1 })).X, y };
}

/** A tenth of the cells are missing, and the towns grow in number with the rows. */
export function table(rows: number, classes = 2): Labelled<Table> {
  const isMissing = (row: number, column: number) => noise(row * 64 + 32 + column) < 0.1;
  const measured = (column: number, change = (value: number) => value) =>
    new Float64Array(rows).map((_, row) =>
      isMissing(row, column) ? NaN : change(cell(row, column, classOf(row, classes))),
    );
  const category = (column: number, count: number) => ({
    kind: "category" as const,
    levels: Array.from({ length: count }, (_, level) => word(level)),
    values: new Int32Array(rows).map((_, row) =>
      isMissing(row, column) ? -1 : count * cell(row, column, classOf(row, classes)) ** 2,
    ),
  });
  const columns: Table["columns"] = [
    { name: "amount", kind: "number", values: measured(0) },
    { name: "visits", kind: "integer", values: measured(1) },
    { name: "debt", kind: "number", values: measured(2) },
    { name: "day", kind: "date", values: measured(3, (value) => 864e5 * Math.floor(19_000 + 900 * value)) },
    { name: "plan", ...category(7, 5) },
    { name: "town", ...category(11, Math.ceil(rows / 23)) },
  ];
  return { X: { kind: "table", rows, columns }, y: labels(rows, classes) };
}

export const labelSets = (rows: number): number[][] =>
  listOf(rows, (row) => listOf(17, (label) => Number(noise(row * 64 + label) < 0.6 / (1 + label))));

/** Probabilities with many ties, which favour the true class. */
export function scores(rows: number, classes = 2): Labelled<Dense> {
  const data = new Float64Array(rows * classes);
  const y = Array.from({ length: rows }, (_, row) => `class ${String(classOf(row, classes)).padStart(2, "0")}`);
  for (let row = 0; row < rows; row++) {
    const own = data.subarray(row * classes, (row + 1) * classes);
    for (let code = 0; code < classes; code++) own[code] = Math.ceil(200 * noise(row * 64 + code) ** 3);
    own[classOf(row, classes)] += 60;
    const total = own.reduce((sum, value) => sum + value);
    for (let code = 0; code < classes; code++) own[code] /= total;
  }
  return { X: { kind: "dense", rows, cols: classes, data }, y };
}

/** The same rows as a CSV file, whose labels are in the column "label". */
export function csv({ X, y }: Labelled<Table | string[]>): string {
  const columns = Array.isArray(X) ? [{ name: "text", kind: "text" as const, values: X }] : X.columns;
  const show = (column: Table["columns"][number], row: number) => {
    if (column.kind === "category") return column.levels[column.values[row]] ?? "";
    const value = column.values[row];
    if (Number.isNaN(value)) return "";
    return column.kind === "date" ? new Date(value!).toISOString().slice(0, 10) : value;
  };
  const lines = y.map((label, row) => [...columns.map((column) => show(column, row)), label].join());
  return [[...columns.map(({ name }) => name), "label"].join(), ...lines, ""].join("\n");
}

import { existsSync, readFileSync } from "node:fs";
import Papa from "papaparse";
import { type Dense, readWordVectors, type Sparse, tfidf, toDense, type WordVectors } from "rarefit";
import { encodeLabels } from "../src/data/labels.ts";
import { randomStream } from "../src/data/random.ts";

export const DATA_FOLDER = process.env.RAREFIT_DATA ?? "../shared/data";
export const hasData = existsSync(DATA_FOLDER);

/** The jobs, or none where the real data sets are missing. */
export const withData = <T>(jobs: T[]): T[] => (hasData ? jobs : []);

export interface Labelled<X> {
  readonly X: X;
  readonly y: Int32Array;
}

export function normals(length: number, seed: string): Float64Array {
  const random = randomStream(seed);
  return new Float64Array(length).map(
    (_, index) => Math.sqrt(-2 * Math.log(1 - random(2 * index))) * Math.cos(2 * Math.PI * random(2 * index + 1)),
  );
}

/** Standard normal rows. Every tenth is rare, and lies two deviations off along the first column. */
export function gaussian(rows: number, cols: number): Labelled<Dense<Float64Array>> {
  const data = normals(rows * cols, `${rows} x ${cols}`);
  const y = new Int32Array(rows).map((_, row) => Number(row % 10 === 3));
  for (let row = 0; row < rows; row++) data[row * cols] += 2 * y[row];
  return { X: { kind: "dense", rows, cols, data }, y };
}

export function readCells(file: string, delimiter = ","): string[][] {
  return Papa.parse<string[]>(readFileSync(`${DATA_FOLDER}/${file}`, "utf8"), {
    delimiter,
    skipEmptyLines: true,
    fastMode: delimiter === "\t" || undefined,
  }).data;
}

/** The real tables of numbers, whose last column is the label. */
export const TABLES: Record<string, () => Labelled<Dense>> = {
  mammography: () => numbers(readCells("mammography.csv")),
  phoneme: () => numbers(readCells("phoneme.csv")),
  pima: () => numbers(readCells("pima.csv")),
  "oil spill": () => numbers(readCells("oil-spill.csv")),
  satimage: () => numbers(readCells("satimage.trn", " ")),
  "credit card": () =>
    numbers(
      readCells("creditcard-sample.csv")
        .slice(1)
        .map((cells) => cells.slice(1)),
    ),
  "adult's numbers": () =>
    numbers(readCells("adult.csv").map((cells) => [0, 2, 4, 10, 11, 12, 14].map((col) => cells[col]))),
};

function numbers(rows: string[][]): Labelled<Dense> {
  return {
    X: toDense(rows.map((cells) => cells.slice(0, -1).map(Number))),
    y: encodeLabels(rows.map((cells) => cells.at(-1)!)).codes,
  };
}

export const TEXTS: Record<string, () => Labelled<string[]>> = {
  Jigsaw: () => texts(readCells("jigsaw.csv").slice(1), 1, 8),
  banking77: () => texts(readCells("banking77-train.csv").slice(1), 0, 1),
  GermEval: () => texts(readCells("germeval.tsv", "\t"), 0, 2),
};

export const SAFETY = (): Labelled<string[]> => texts(readCells("industrial-safety.csv").slice(1), 10, 6);

export const glove = (): Promise<WordVectors> => readWordVectors(readFileSync(`${DATA_FOLDER}/glove-100d.txt`));

function texts(rows: string[][], text: number, label: number): Labelled<string[]> {
  return { X: rows.map((cells) => cells[text]), y: encodeLabels(rows.map((cells) => cells[label])).codes };
}

export async function tfidfOf(name: string): Promise<Labelled<Sparse>> {
  const { X, y } = TEXTS[name]();
  return { X: (await tfidf().fitTransform(X)).X, y };
}

export const shape = (rows: number, cols: number): string => `${rows.toLocaleString("en")} x ${cols}`;

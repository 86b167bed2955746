// Data on which a classifier has something to learn, at the sizes that the benchmarks share.
import { type Dense, type Matrix, type Sparse, tfidf, trainTestSplit } from "rarefit";
import { listOf } from "../src/data/arrays.ts";
import { randomStream } from "../src/data/random.ts";
import { type Labelled, normals, TABLES, tfidfOf, withData } from "./data.ts";

export interface Task {
  readonly train: Labelled<Matrix>;
  readonly test: Labelled<Matrix>;
}

/** Standard normal rows, of which about one in twelve is rare, by a noisy rule with a product and a square in it. */
function curved(rows: number, cols: number): Labelled<Dense> {
  const [data, noise] = [normals(rows * cols, "curved"), normals(rows, "noise")];
  const y = new Int32Array(rows).map((_, row) => {
    const [a, b, c, d, e] = data.subarray(row * cols);
    return Number(a + b * c + 0.5 * d * d - Math.abs(e) + 0.5 * noise[row] > 2.2);
  });
  return { X: { kind: "dense", rows, cols, data }, y };
}

/** TF-IDF of 30 words a text, from 20,000 by Zipf's law. Every tenth text is rare, and favours 200 words of its own. */
async function zipf(rows: number): Promise<Labelled<Sparse>> {
  const random = randomStream("zipf");
  const y = new Int32Array(rows).map((_, row) => Number(row % 10 === 3));
  const word = (draw: number, isRare: number) =>
    isRare && random(-1 - draw) < 0.1 ? 50 + Math.floor(200 * random(draw) ** 2) : Math.floor(20_000 ** random(draw));
  const texts = listOf(rows, (row) => listOf(30, (place) => `w${word(30 * row + place, y[row])}`).join(" "));
  return { X: (await tfidf().fitTransform(texts)).X, y };
}

function halves({ X, y }: Labelled<Matrix>): Task {
  return trainTestSplit(X, y, { testSize: 0.5 });
}

/** Each trains on the named number of rows, or half a real set, and predicts as many others. */
export const TASKS: readonly { name: string; isLarge?: boolean; make: () => Promise<Task> }[] = [
  { name: "5,000 x 32", make: async () => halves(curved(10_000, 32)) },
  { name: "100,000 x 32", isLarge: true, make: async () => halves(curved(200_000, 32)) },
  { name: "5,000 sparse", make: async () => halves(await zipf(10_000)) },
  { name: "100,000 sparse", isLarge: true, make: async () => halves(await zipf(200_000)) },
  ...withData([
    { name: "mammography", make: async () => halves(TABLES.mammography()) },
    { name: "Jigsaw", make: async () => halves(await tfidfOf("Jigsaw")) },
  ]),
];

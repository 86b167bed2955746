import { type Matrix, nearestNeighbors } from "rarefit";
import { gaussian, shape, TABLES, tfidfOf, withData } from "../data.ts";
import { assertClose, contest, type Group, type Job } from "../job.ts";

function job(name: string, make: () => Matrix | Promise<Matrix>, tolerance = 1e-6): Job {
  return {
    name,
    async prepare() {
      const X = await make();
      return contest({
        peer: "neighbors",
        inputs: { X, k: 5 },
        run: () => nearestNeighbors(X, { k: 5 }),
        check: ({ distances }, theirs) => assertClose(distances, theirs, tolerance),
      });
    },
  };
}

const plain = ([rows, cols]: number[]) => job(shape(rows, cols), () => gaussian(rows, cols).X);

// scikit-learn's brute force loses digits on large values, hence the tolerance.
function spoiled(name: string, spoil: (value: number, row: number, col: number) => number): Job {
  const make = () => {
    const { X } = gaussian(10_000, 32);
    return { ...X, data: X.data.map((value, cell) => spoil(value, Math.floor(cell / 32), cell % 32)) };
  };
  return job(`10,000 x 32, ${name}`, make, 1e-3);
}

export const neighbors: Group[] = [
  {
    name: "5 neighbours",
    meanGoal: 4,
    eachGoal: 2,
    jobs: [
      [10_000, 8],
      [10_000, 32],
      [5000, 128],
      [2000, 384],
    ].map(plain),
  },
  {
    name: "5 neighbours, other data",
    meanGoal: 4,
    eachGoal: 2,
    jobs: [
      ...[
        [500, 20],
        [100_000, 3],
        [30_000, 12],
        [30_000, 128],
        [3000, 768],
      ].map(plain),
      spoiled("whole numbers", (value) => Math.round(value / 1.5)),
      spoiled("outliers", (value, row) => (row % 500 === 7 ? value * 1e5 : value)),
      spoiled("one huge column", (value, _, col) => (col === 5 ? value * 1e5 : value)),
      spoiled("two far clusters", (value, row, col) => (col === 5 ? value + 1e5 * (row % 2) : value)),
      ...withData(Object.entries(TABLES).map(([name, load]) => job(name, () => load().X, 1e-3))),
      ...withData(
        ["banking77", "GermEval"].map((name) => job(`${name}'s TF-IDF`, async () => (await tfidfOf(name)).X)),
      ),
    ],
  },
];

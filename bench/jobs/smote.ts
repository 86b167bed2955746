import assert from "node:assert/strict";
import { type Matrix, smote, toTable } from "rarefit";
import { encodeLabels } from "../../src/data/labels.ts";
import { writeAnew } from "../bare.ts";
import { gaussian, type Labelled, readCells, shape, TABLES, tfidfOf, withData } from "../data.ts";
import { contest, type Group, type Job } from "../job.ts";

export function sameCounts({ y }: { y: Int32Array }, theirs: number[]): void {
  assert.deepEqual([...encodeLabels(y).counts], theirs);
}

function job(name: string, make: () => Labelled<Matrix> | Promise<Labelled<Matrix>>): Job {
  return {
    name,
    async prepare() {
      const { X, y } = await make();
      return contest({
        peer: "smote",
        inputs: { X, y },
        run: () => smote().resample(X, y),
        bare: writeAnew,
        check: sameCounts,
      });
    },
  };
}

const plain = ([rows, cols]: number[]) => job(shape(rows, cols), () => gaussian(rows, cols));

const adult: Job = {
  name: "adult, with categories",
  prepare() {
    const rows = readCells("adult.csv");
    const X = toTable(
      rows.map((cells) =>
        Object.fromEntries(
          cells.slice(0, -1).map((cell, col) => [`c${col}`, Number.isNaN(Number(cell)) ? cell : Number(cell)]),
        ),
      ),
    );
    const y = encodeLabels(rows.map((cells) => cells.at(-1)!)).codes;
    return contest({
      peer: "smote_table",
      inputs: { columns: X.columns, y },
      run: () => smote().resample(X, y),
      check: sameCounts,
    });
  },
};

export const smoteGroups: Group[] = [
  {
    name: "smote, 10% rare",
    meanGoal: 3,
    eachGoal: 1.2,
    jobs: [
      [100_000, 8],
      [100_000, 32],
      [50_000, 128],
      [20_000, 384],
    ].map(plain),
  },
  { name: "smote, small", eachGoal: 3, jobs: [plain([1000, 10])] },
  {
    name: "smote, sparse",
    eachGoal: 2,
    jobs: withData(["Jigsaw", "banking77", "GermEval"].map((name) => job(`${name}'s TF-IDF`, () => tfidfOf(name)))),
  },
  {
    name: "smote, real tables",
    meanGoal: 3,
    eachGoal: 1.2,
    jobs: withData([...Object.entries(TABLES).map(([name, load]) => job(name, load)), adult]),
  },
];

// Reruns table 3 of Chawla, Bowyer, Hall and Kegelmeyer (2002), "SMOTE: Synthetic Minority Over-sampling Technique".
import {
  crossValidate,
  decisionTree,
  type Dense,
  pipeline,
  recall,
  smoteUnderSampler,
  specificity,
  toDense,
} from "rarefit";
import { pick, sum } from "../src/data/arrays.ts";
import { DATA_FOLDER, hasData, type Labelled, readCells, TABLES } from "./data.ts";
import { printRow } from "./print-row.ts";

const UNDER_PERCENTS = [10, 15, 25, 50, 75, 100, 125, 150, 175, 200, 300, 400, 500, 600, 700, 800, 1000, 2000];
const SMOTE_PERCENTS = [50, 100, 200, 300, 400, 500];
/** So low that every common row stays. */
const NO_UNDER_SAMPLING = 1e-9;

/** The published areas are for under-sampling alone, and for the best amount of SMOTE with it. */
const SETS: Record<string, { read: () => Labelled<Dense>; published: readonly number[] }> = {
  Pima: { read: TABLES.pima, published: [0.7242, 0.7307] },
  Phoneme: { read: TABLES.phoneme, published: [0.8622, 0.8661] },
  Satimage: { read: satimage, published: [0.89, 0.8979] },
  Oil: { read: TABLES["oil spill"], published: [0.8524, 0.8537] },
  Mammography: { read: TABLES.mammography, published: [0.926, 0.933] },
};

/** Both files, with the smallest class against the rest. */
function satimage(): Labelled<Dense> {
  const rows = ["trn", "tst"].flatMap((part) => readCells(`satimage.${part}`, " ")).map((cells) => cells.map(Number));
  return {
    X: toDense(rows.map((row) => row.slice(0, -1))),
    y: Int32Array.from(rows, (row) => Number(row.at(-1) === 4)),
  };
}

type Point = readonly [falsePositiveRate: number, truePositiveRate: number];

/** The mean rates of ten folds, of which only the training rows are resampled. */
async function pointOf({ X, y }: Labelled<Dense>, overPercent: number, underPercent: number): Promise<Point> {
  const sampler = smoteUnderSampler({ overPercent, underPercent });
  // C4.5 also wants two rows in a branch.
  const classifier = pipeline(sampler, decisionTree({ minSamplesLeaf: 2 }), { calibrate: false });
  const { predictions, indices } = await crossValidate(classifier, X, y, { folds: 10, duplicates: "ignore" });
  const mean = (metric: typeof recall) =>
    sum(indices.map(({ test }) => metric(pick(y, test), pick(predictions, test)))) / indices.length;
  return [1 - mean(specificity), mean(recall)];
}

/** By trapezoids, from the tree on the raw data to (1, 1). The paper's curves do not start at (0, 0). */
async function areaOf(data: Labelled<Dense>, overPercent: number): Promise<number> {
  const points: Point[] = [await pointOf(data, 0, NO_UNDER_SAMPLING), [1, 1]];
  for (const underPercent of UNDER_PERCENTS) points.push(await pointOf(data, overPercent, underPercent));
  points.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return sum(points.slice(1).map(([right, high], left) => ((right - points[left][0]) * (high + points[left][1])) / 2));
}

if (!hasData) throw new Error(`This needs the five data sets in ${DATA_FOLDER}. Set RAREFIT_DATA.`);
const header = [
  "published, under",
  "published, best SMOTE",
  "under",
  ...SMOTE_PERCENTS.map((percent) => `SMOTE ${percent}%`),
];
printRow("area under the curve", ...header);
printRow("---", ...header.map(() => "---:"));
for (const [name, { read, published }] of Object.entries(SETS)) {
  const data = read();
  const areas = [...published];
  for (const percent of [0, ...SMOTE_PERCENTS]) areas.push(await areaOf(data, percent));
  printRow(name, ...areas.map((area) => area.toFixed(4)));
}

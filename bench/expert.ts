// Sets `train` with no options against a tuned search in Python, on held-out rows. `npm run expert -- pima` runs what matches.
import { readFileSync } from "node:fs";
import { encodeTable, f1, type Table, stratifiedKFold, toDense } from "rarefit";
import { readLabelledFile } from "rarefit/io";
import { train } from "rarefit/workflow";
import { concatenate, listOf, pick, range, sum } from "../src/data/arrays.ts";
import { encodeLabels } from "../src/data/labels.ts";
import { randomBelow, randomStream } from "../src/data/random.ts";
import { type Dataset, subsetsOf } from "../src/split/subset.ts";
import { DATA_FOLDER, hasData } from "./data.ts";
import { startPeer } from "./peer.ts";

if (!hasData) throw new Error(`There is no ${DATA_FOLDER}. Set RAREFIT_DATA.`);

const SETS: Record<string, { label?: string; text?: string; drop?: string[] }> = {
  "pima.csv": { label: "9" },
  "oil-spill.csv": { label: "50", drop: ["1"] },
  "credit-g.arff": {},
  "yeast4.dat": {},
  "creditcard-sample.csv": { label: "Class" },
  "bank-additional.csv": { label: "y" },
  "abalone19.dat": {},
  "satimage.trn": { label: "37" },
  "phoneme.csv": { label: "6" },
  "mammography.csv": { label: "7" },
  "adult.csv": { label: "15" },
  "industrial-safety.csv": { label: "Accident Level", text: "Description" },
  "sms-spam.csv": { label: "v1", text: "v2" },
  "germeval.tsv": { label: "3", text: "1" },
  "jigsaw.csv": { label: "bad", text: "comment_text" },
  "banking77-train.csv": { label: "category", text: "text" },
};
const DRAWS = 300;
/** Each third of a set is held out in turn, but of a larger one than this only the first. */
const MANY_ROWS = 6000;

const macroF1 = (truth: Int32Array, said: Int32Array, rows = range(truth.length)) =>
  f1(pick(truth, rows), pick(said, rows), { average: "macro" });
const textsOf = ({ columns }: Table) => columns.find(({ kind }) => kind === "text")!.values;

/** Of the difference between two models' scores on the same rows, by the bootstrap. */
function standardError(truth: Int32Array, one: Int32Array, other: Int32Array): number {
  const leads = listOf(DRAWS, (draw) => {
    const random = randomStream(draw);
    const rows = range(truth.length).map((place) => randomBelow(random, place, truth.length));
    return macroF1(truth, one, rows) - macroF1(truth, other, rows);
  });
  const mean = sum(leads) / DRAWS;
  return Math.sqrt(sum(leads.map((lead) => (lead - mean) ** 2)) / (DRAWS - 1));
}

const wanted = new RegExp(process.argv.slice(2).join("|"), "i");
const peer = await startPeer("classic");

/** The truth, both sides' predictions, and the score that `train` expected. */
async function contest(known: Dataset, test: Dataset, isText: boolean): Promise<[Int32Array[], number]> {
  const [knownX, testX] = [known.X, test.X] as Table[];
  const { model, score } = await train(knownX, known.y);
  const encoder = isText ? undefined : await encodeTable().fit(knownX);
  const form = async (X: Table) => (encoder ? toDense(await encoder.transform(X)) : textsOf(X));
  const { summary } = await peer.time("expert", { train: await form(knownX), y: known.y, test: await form(testX) }, 0);
  return [[test.y, await model.predict(testX), summary].map((codes) => Int32Array.from(codes as number[])), score.mean];
}

const leads: number[] = [];
console.log("| data | expected | held out | Python | lead |\n| --- | ---: | ---: | ---: | ---: |");
for (const [name, options] of Object.entries(SETS).filter(([file]) => wanted.test(file))) {
  const { X, y } = await readLabelledFile(readFileSync(`${DATA_FOLDER}/${name}`), { name, ...options });
  const subset = subsetsOf({ X, y: encodeLabels(y).codes });
  const folds = stratifiedKFold(X, y, { folds: 3 }).indices.slice(0, X.rows > MANY_ROWS ? 1 : 3);
  const results: Awaited<ReturnType<typeof contest>>[] = [];
  for (const fold of folds) results.push(await contest(subset(fold.train), subset(fold.test), "text" in options));
  const [truth, ours, theirs] = listOf(3, (side) => concatenate(results.map(([said]) => said[side])));
  const scores = [sum(results.map(([, score]) => score)) / folds.length, macroF1(truth, ours), macroF1(truth, theirs)];
  leads.push(scores[1] - scores[2]);
  const lead = `${leads.at(-1)!.toFixed(3)} ± ${standardError(truth, ours, theirs).toFixed(3)}`;
  console.log(`| ${name} | ${scores.map((value) => value.toFixed(3)).join(" | ")} | ${lead} |`);
}
console.log(`| mean | | | | ${(sum(leads) / leads.length).toFixed(3)} |`);
peer.stop();

// Reruns Vidya Sagar and Venkata Siva, "Handling Imbalanced Data using UP-Sampling and Data Augmentation for NLP".
import {
  accuracy,
  augment,
  chain,
  f1,
  pipeline,
  randomOverSampler,
  type Sampler,
  smote,
  type Texts,
  trainTestSplit,
  wordShuffle,
} from "rarefit";
import { cleanEnglish } from "rarefit/english";
import { biLstm, type BiLstmOptions } from "rarefit/neural";
import { argMax, listOf, sum } from "../src/data/arrays.ts";
import { encodeLabels } from "../src/data/labels.ts";
import { DATA_FOLDER, glove, hasData, readCells } from "./data.ts";

const [SEEDS, TRAINING_ROWS, TEST_SHARE] = [5, 360, 64 / 424];
const LABELS = ["Potential Accident Level", "Accident Level"];

interface Remedy {
  readonly name: string;
  /** Accuracy in percent, with GloVe and with Word2Vec. */
  readonly published?: readonly [number, number];
  readonly texts?: (seed: number) => Sampler<Texts>;
  readonly sequences?: (seed: number) => BiLstmOptions["sampler"];
}

const shuffled = (seed: number) => augment(wordShuffle({ protect: false }), { perText: 1, seed });
const REMEDIES: Remedy[] = [
  { name: "original", published: [56.25, 45.31] },
  { name: "SMOTE", published: [45.31, 46.88], sequences: (seed) => smote({ seed }) },
  { name: "up-sampled", published: [93.75, 93.75], texts: (seed) => randomOverSampler({ seed }) },
  { name: "word-shuffled", published: [96.88, 95.31], texts: shuffled },
  { name: "up-sampled and shuffled", texts: (seed) => chain(randomOverSampler({ seed }), shuffled(seed)) },
];

interface Part {
  readonly X: Texts;
  readonly y: readonly string[];
}

const scoresOf = (truth: Part["y"], said: Part["y"]) => [accuracy(truth, said), f1(truth, said, { average: "macro" })];

/** The mean and standard deviation, over seeds, of accuracy and of macro-F1. */
async function overSeeds(trial: (seed: number) => Promise<number[]>): Promise<string[]> {
  const runs: number[][] = [];
  for (let seed = 0; seed < SEEDS; seed++) runs.push(await trial(seed));
  return listOf(2, (metric) => {
    const values = runs.map((scores) => 100 * scores[metric]);
    const mean = sum(values) / SEEDS;
    return `${mean.toFixed(1)} ± ${Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / (SEEDS - 1)).toFixed(1)}`;
  });
}

async function honestly(
  train: Part,
  test: Part,
  remedy: Remedy,
  vectors: BiLstmOptions["vectors"],
  seed: number,
): Promise<number[]> {
  const network = biLstm({ vectors, seed, sampler: remedy.sequences?.(seed) });
  const classifier = remedy.texts
    ? pipeline(remedy.texts(seed), network, { calibrate: false })
    : pipeline(network, { calibrate: false });
  return scoresOf(test.y, await (await classifier.fit(train.X, train.y)).predict(test.X));
}

async function leakily(
  all: Part,
  sampler: Sampler<Texts>,
  vectors: BiLstmOptions["vectors"],
  seed: number,
): Promise<number[]> {
  const { X, y } = await sampler.resample(all.X, all.y);
  const { train, test } = trainTestSplit(X, y, {
    testSize: TEST_SHARE,
    seed,
    allowResampled: true,
    duplicates: "ignore",
  });
  return scoresOf(
    test.y,
    await (await biLstm({ vectors, seed, calibrate: false }).fit(train.X, train.y)).predict(test.X),
  );
}

if (!hasData)
  throw new Error(`This needs industrial-safety.csv and glove-100d.txt in ${DATA_FOLDER}. Set RAREFIT_DATA.`);
const [header, ...reports] = readCells("industrial-safety.csv");
const cell = (report: string[], column: string) => report[header.indexOf(column)];
// The paper's row counts leave out the one report of level VI.
const used = reports.filter((report) => cell(report, LABELS[0]) !== "VI");
const cleaning = cleanEnglish({ removeDigits: true, stopWords: true, lemmas: true });
const { X } = await cleaning.fitTransform(used.map((report) => cell(report, "Description")));
const VECTORS = [
  ["GloVe", await glove()],
  ["Word2Vec", "word2vec"],
] as const;
const print = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);

console.log(`Percent, as the mean ± standard deviation of ${SEEDS} seeds.`);
console.log(
  "LEAKY columns resample before the split. They test on copies of training texts, and say nothing about new ones.",
);
for (const label of LABELS) {
  const y = used.map((report) => cell(report, label));
  const train = { X: X.slice(0, TRAINING_ROWS), y: y.slice(0, TRAINING_ROWS) };
  const test = { X: X.slice(TRAINING_ROWS), y: y.slice(TRAINING_ROWS) };
  console.log();
  print(label, "published accuracy", "accuracy", "macro-F1", "LEAKY accuracy", "LEAKY macro-F1");
  print("---", ...listOf(5, () => "---:"));
  const { classes, counts } = encodeLabels(train.y);
  const guessed = scoresOf(
    test.y,
    test.y.map(() => classes[argMax(counts)]),
  );
  print("always the majority", "", ...guessed.map((score) => (100 * score).toFixed(1)), "", "");

  for (const [place, [name, vectors]] of VECTORS.entries()) {
    for (const remedy of REMEDIES) {
      const { texts, published } = remedy;
      const honest = await overSeeds((seed) => honestly(train, test, remedy, vectors, seed));
      const leaky = texts ? await overSeeds((seed) => leakily({ X, y }, texts(seed), vectors, seed)) : ["", ""];
      print(`${name}, ${remedy.name}`, published?.[place].toFixed(2) ?? "", ...honest, ...leaky);
    }
  }
}

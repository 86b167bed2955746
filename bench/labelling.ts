// On Jigsaw's identity_hate: how many rare rows the learner finds from weak keywords, and its learning curve beside modAL's.
import {
  type ActiveLearner,
  activeLearner,
  averagePrecision,
  logisticRegression,
  tfidf,
  trainTestSplit,
} from "rarefit";
import { listOf, pick, sum } from "../src/data/arrays.ts";
import { takeRows } from "../src/data/take.ts";
import { DATA_FOLDER, hasData, readCells } from "./data.ts";
import { startPeer } from "./peer.ts";
import { printRow } from "./print-row.ts";

const KEYWORDS = ["hate", "racist", "religion"];
const [ANSWERS, BATCH, LEAST_START] = [500, 10, 20];
const [FINDING_SEEDS, CURVE_SEEDS] = [20, 10];
const POINTS = [100, 200, 300, 400, 500];
const PEERS: readonly (readonly [strategy: string, weights: "balanced" | null])[] = [
  ["least confidence", "balanced"],
  ["margin", "balanced"],
  ["entropy", "balanced"],
  ["margin", null],
  ["ranked batch", "balanced"],
  ["vote entropy", "balanced"],
  ["consensus entropy", "balanced"],
  ["KL divergence", "balanced"],
];

const mean = (values: readonly number[]) => sum(values) / values.length;

/** The mean, and its standard error. */
function withError(values: readonly number[], digits: number): string {
  const variance = sum(values.map((value) => (value - mean(values)) ** 2)) / (values.length - 1);
  return `${mean(values).toFixed(digits)} ± ${Math.sqrt(variance / values.length).toFixed(digits)}`;
}

/** Answers until the learner has `total` answers, and returns their rows. */
async function answer(learner: ActiveLearner, y: Int32Array, total: number, batch: number): Promise<Int32Array> {
  for (let left; (left = total - learner.counts.answered) > 0;)
    for (const { row } of await learner.query(Math.min(batch, left))) learner.teach(row, y[row]);
  return learner.labelled().rows;
}

if (!hasData) throw new Error(`This needs jigsaw.csv in ${DATA_FOLDER}. Set RAREFIT_DATA.`);
const [header, ...cells] = readCells("jigsaw.csv");
const texts = cells.map((row) => row[header.indexOf("comment_text")]);
const labels = Int32Array.from(cells, (row) => Number(row[header.indexOf("identity_hate")]));

const finds: number[] = [];
for (let seed = 0; seed < FINDING_SEEDS; seed++)
  finds.push(
    sum(pick(labels, await answer(await activeLearner(texts, { keywords: KEYWORDS, seed }), labels, ANSWERS, 1))),
  );
const atRandom = (ANSWERS * sum(labels)) / labels.length;
const gains = finds.map((found) => found / atRandom);
console.log(
  `${ANSWERS} answers find ${withError(finds, 1)} of ${sum(labels)} rare rows, and ${atRandom.toFixed(1)} at random:`,
);
console.log(
  `${withError(gains, 1)} times as many, from ${Math.min(...gains).toFixed(1)} to ${Math.max(...gains).toFixed(1)}.\n`,
);

const sessions = new Map<string, { curve: number[]; found: number }[]>();
const peer = await startPeer("classic");
try {
  for (let seed = 0; seed < CURVE_SEEDS; seed++) {
    const { train, test } = trainTestSplit(texts, labels, { testSize: 0.3, seed });
    const { fitted, X } = await tfidf({ sublinearTf: true }).fitTransform(train.X);
    const [{ y }, testX] = [train, await fitted.transform(test.X)];
    const score = async (rows: Int32Array) => {
      if (sum(pick(y, rows)) === 0) return sum(test.y) / test.y.length;
      const model = await logisticRegression({ classWeight: "balanced" }).fit(takeRows(X, rows), pick(y, rows), {
        scoresOnly: true,
      });
      return averagePrecision(test.y, await model.predictScores(testX), { classes: model.classes });
    };
    const record = async (name: string, rows: Int32Array) => {
      const curve = await Promise.all(POINTS.map((count) => score(rows.subarray(0, count))));
      sessions.set(name, [...(sessions.get(name) ?? []), { curve, found: sum(pick(y, rows)) }]);
    };

    // modAL cannot start without both classes, so all get the keywords' answers up to the first rare row.
    const starter = await activeLearner(train.X, { keywords: KEYWORDS, auditShare: 0, seed });
    let start = await answer(starter, y, LEAST_START, 1);
    while (sum(pick(y, start)) === 0) start = await answer(starter, y, start.length + 1, 1);
    const known = listOf(y.length, (row) => (start.includes(row) ? y[row] : null));

    const ours = {
      "rarefit, default": {},
      "rarefit, no audit sample": { auditShare: 0 },
      random: { strategy: "random" },
    } as const;
    for (const [name, options] of Object.entries(ours))
      await record(name, await answer(await activeLearner(X, { labels: known, seed, ...options }), y, ANSWERS, BATCH));
    for (const [strategy, weights] of PEERS) {
      const inputs = { X, y, start, strategy, weights, answers: ANSWERS, batch: BATCH, seed };
      const { summary } = await peer.time("labelling_session", inputs, 0);
      await record(`modAL, ${strategy}${weights ? "" : ", no class weights"}`, Int32Array.from(summary));
    }
  }
} finally {
  peer.stop();
}

const columns = [...POINTS.map(String), "mean", "less the default's", "rare rows found"];
printRow("average precision after", ...columns);
printRow("---", ...columns.map(() => "---:"));
const [usual] = sessions.values();
for (const [name, runs] of sessions) {
  const curve = POINTS.map((_, point) => mean(runs.map((run) => run.curve[point])));
  const lead = withError(
    runs.map((run, seed) => mean(run.curve) - mean(usual[seed].curve)),
    3,
  );
  printRow(
    name,
    ...[...curve, mean(curve)].map((value) => value.toFixed(3)),
    runs === usual ? "" : lead,
    mean(runs.map(({ found }) => found)).toFixed(1),
  );
}

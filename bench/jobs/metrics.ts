import { averagePrecision, classificationReport, rocAuc } from "rarefit";
import { gaussian } from "../data.ts";
import { assertClose, contest, type Group, type Job } from "../job.ts";

function scored(rows: number, round = (score: number) => score): { yTrue: Int32Array; scores: Float64Array } {
  const { X, y } = gaussian(rows, 1);
  return { yTrue: y, scores: X.data.map((value) => round(1 / (1 + Math.exp(4 - 2 * value)))) };
}

const report = (rows: number): Job => ({
  name: `${rows.toLocaleString("en")} rows`,
  prepare() {
    const { yTrue, scores } = scored(rows);
    const yPred = Int32Array.from(scores, (score) => Number(score > 0.5));
    return contest({
      peer: "report",
      inputs: { yTrue, yPred },
      run: () => classificationReport(yTrue, yPred),
      check: ({ macro }, theirs) => assertClose([macro.f1], theirs, 1e-12),
    });
  },
});

function ranking(name: string, ours: typeof rocAuc, metric: string): Group {
  const job = (title: string, make: () => ReturnType<typeof scored>): Job => ({
    name: title,
    prepare() {
      const { yTrue, scores } = make();
      return contest({
        peer: "ranking",
        inputs: { metric, yTrue, scores },
        run: () => ours(yTrue, scores),
        check: (area, theirs) => assertClose([area], theirs, 1e-10),
      });
    },
  });
  const tied = () => scored(1_000_000, (score) => Math.round(100 * score) / 100);
  return {
    name,
    eachGoal: 4,
    jobs: [
      job("1,000,000 rows", () => scored(1_000_000)),
      job("1,000,000 rows, 101 distinct scores", tied),
      job("5,000 rows", () => scored(5000)),
    ],
  };
}

export const metrics: Group[] = [
  { name: "classificationReport", eachGoal: 10, jobs: [1_000_000, 5000].map(report) },
  ranking("rocAuc", rocAuc, "roc_auc_score"),
  ranking("averagePrecision", averagePrecision, "average_precision_score"),
];

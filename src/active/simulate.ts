import { alignColumns } from "../data/align.ts";
import { argMax, argMin, listOf, pick, sum } from "../data/arrays.ts";
import type { Input } from "../data/input.ts";
import { encodeTrainingLabels, type Label, type Labels, positiveLabel } from "../data/labels.ts";
import { f1 } from "../metrics/by-class.ts";
import { averagePrecision } from "../metrics/ranking.ts";
import { trainTestSplit } from "../split/splits.ts";
import { Job, type Note, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { settingsOf } from "./active-learner.ts";
import { findLeads } from "./leads.ts";
import { ActiveLearner, LARGEST_BATCH } from "./learner.ts";
import type { Answer, Answered } from "./ledger.ts";
import { type ActiveLearnerOptions, LEARNING } from "./options.ts";
import { preparePool } from "./pool.ts";
import { STATE_FORMAT } from "./state.ts";
import { studentOf } from "./student.ts";

export interface SimulateOptions<L extends Label = Label> extends Omit<ActiveLearnerOptions<L>, "labels" | "state"> {
  /** How many rows each session labels. Default 500. */
  readonly answers: number;
  /** How many are asked at a time. Default 10. */
  readonly batch: number;
  /** How many sessions are averaged, each with its own seed and test rows. Default 3. */
  readonly repeats: number;
  /** The share of rows that are never asked, and score the models. Default 0.3. */
  readonly testSize: number;
}

/** Means over the sessions, at each of `answers`. The scores are those of a model of all answers, on the test rows. */
export interface LearningCurve {
  /** The answers of the sought class. */
  readonly found: number[];
  /** Of the sought class. */
  readonly averagePrecision: number[];
  readonly macroF1: number[];
}

export interface Simulation<L extends Label = Label> {
  readonly positive: L;
  readonly answers: number[];
  readonly active: LearningCurve;
  readonly random: LearningCurve;
  readonly notes: readonly Note[];
  /** Both curves as a table. */
  toString(): string;
}

const OPTIONS: Schema<SimulateOptions> = {
  ...LEARNING,
  answers: option.integer(500),
  batch: option.integerUpTo(10, LARGEST_BATCH),
  repeats: option.integer(3),
  testSize: option.properShare(0.3),
};
const POINTS = 10;
const MEASURES = ["found", "averagePrecision", "macroF1"] as const;

/**
 * Replays labelling on rows whose labels are known, beside labelling at random, to show what a strategy would save.
 *
 * @example console.log(String(await simulate(texts, labels, { keywords: ["refund"], answers: 200 })));
 */
export async function simulate<L extends Label>(
  X: Input,
  y: Labels<L>,
  given?: Partial<SimulateOptions<NoInfer<L>>>,
  run?: Run,
): Promise<Simulation<L>> {
  const job = new Job(run);
  const options = readOptions("simulate", OPTIONS, given);
  const pool = await preparePool(X, options.classifier, job);
  const { rows } = pool.data;
  const { classes, counts } = encodeTrainingLabels(y, rows, "simulate");
  const positive = positiveLabel(classes, options.positive ?? classes[argMin(counts)], "simulate") as L;
  const splits = listOf(
    options.repeats,
    (repeat) => trainTestSplit(X, y, { testSize: options.testSize, seed: options.seed + repeat }).indices,
  );
  const total = Math.min(options.answers, ...splits.map(({ train }) => train.length));
  const answers = [...new Set(listOf(POINTS, (point) => Math.ceil((total * (point + 1)) / POINTS)))];
  const judge = studentOf(pool);

  async function measure(lessons: readonly Answer[], test: Int32Array): Promise<number[]> {
    const { classes: known, scores } = (await judge(lessons, job.quiet(), true)) ?? { classes: [lessons[0].label] };
    const [truth, code] = [pick(y, test), known.indexOf(positive)];
    const isSought = Array.from(truth, (label) => label === positive);
    const ranks = Array.from(test, (row) => (scores && code >= 0 ? scores.data[row * scores.cols + code] : 0));
    const said = Array.from(test, (row) => known[scores ? argMax(scores.data, row * scores.cols, scores.cols) : 0]);
    const found = lessons.filter(({ label }) => label === positive).length;
    return [found, averagePrecision(isSought, ranks), f1<Label>(truth, said, { average: "macro" })];
  }

  let done = 0;
  async function curveOf(strategy: SimulateOptions["strategy"]): Promise<LearningCurve> {
    const sessions: number[][][] = [];
    for (const [repeat, { train, test }] of splits.entries()) {
      // Test rows start out skipped. The audit's draws that fall on them are lost, so it gets that many more.
      const events = Array.from(test, (row): Answered => ({ kind: "answered", row, label: null }));
      const auditShare = options.auditShare / (options.auditShare + ((1 - options.auditShare) * train.length) / rows);
      const settings = settingsOf({ ...options, strategy, auditShare, seed: options.seed + repeat });
      const leads = strategy === "random" ? [] : await findLeads(pool, { ...options, ...settings }, job.quiet());
      const state = { format: STATE_FORMAT, rows, fingerprint: "", settings, given: events.length, events };
      const learner = new ActiveLearner(pool, leads, state, job.notes);
      for (let asked = 0; asked < total;) {
        const queries = await learner.query(Math.min(options.batch, total - asked), job.quiet().control);
        for (const { row } of queries) learner.teach(row, y[row]);
        asked += queries.length;
        await job.checkpoint("simulating", (done += queries.length), 2 * splits.length * total);
      }
      const points: number[][] = [];
      for (const count of answers) points.push(await measure(learner.answers.slice(0, count), test));
      sessions.push(points);
    }
    const means = (place: number) =>
      answers.map((_, point) => sum(sessions.map((points) => points[point][place])) / sessions.length);
    return { found: means(0), averagePrecision: means(1), macroF1: means(2) };
  }

  const [active, random] = [await curveOf(options.strategy), await curveOf("random")];
  const toString = () =>
    alignColumns(
      [
        ["answers", "found", "at random", "average precision", "at random", "macro F1", "at random"],
        ...answers.map((count, point) => [
          String(count),
          ...MEASURES.flatMap((name) =>
            [active, random].map((curve) => curve[name][point].toFixed(name === "found" ? 1 : 3)),
          ),
        ]),
      ],
      0,
    );
  return { positive, answers, active, random, notes: job.notes, toString };
}

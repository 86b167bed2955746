import assert from "node:assert/strict";
import type { Matrix } from "rarefit";
import { samplerNamed } from "rarefit/workflow";
import { pick } from "../../src/data/arrays.ts";
import { encodeLabels } from "../../src/data/labels.ts";
import { spreadRows, takeRows } from "../../src/data/take.ts";
import { writeAnew } from "../bare.ts";
import { gaussian, type Labelled, shape, TABLES, tfidfOf, withData } from "../data.ts";
import { contest, type Group, type Job } from "../job.ts";

interface Pairing {
  readonly method: string;
  readonly options?: Record<string, unknown>;
  readonly peer: string;
  readonly arguments?: object;
  /** The peer takes no sparse matrix, or fills it beyond memory. */
  readonly isDenseOnly?: boolean;
  /** Counts cannot be compared: they hang on one random row, or the peer misses its target. */
  readonly isErratic?: boolean;
}

const PAIRINGS: Pairing[] = [
  { method: "borderline-smote", peer: "BorderlineSMOTE" },
  {
    method: "borderline-smote",
    options: { kind: "borderline-2" },
    peer: "BorderlineSMOTE",
    arguments: { kind: "borderline-2" },
  },
  { method: "svm-smote", peer: "SVMSMOTE", isErratic: true },
  // At its default threshold, the peer finds no cluster and throws.
  {
    method: "k-means-smote",
    options: { clusterBalanceThreshold: 0.01 },
    peer: "KMeansSMOTE",
    arguments: { cluster_balance_threshold: 0.01 },
  },
  { method: "adasyn", peer: "ADASYN" },
  { method: "smoothed-bootstrap", peer: "RandomOverSampler", arguments: { shrinkage: 1 }, isDenseOnly: true },
  { method: "msmote", peer: "MSMOTE", isDenseOnly: true },
  { method: "pro-w-syn", peer: "ProWSyn", isDenseOnly: true },
  { method: "polynom-fit-smote", peer: "polynom_fit_SMOTE_star", isDenseOnly: true, isErratic: true },
  { method: "tomek-links", peer: "TomekLinks" },
  { method: "edited-nearest-neighbors", peer: "EditedNearestNeighbours" },
  { method: "repeated-edited-nearest-neighbors", peer: "RepeatedEditedNearestNeighbours" },
  { method: "all-knn", peer: "AllKNN" },
  { method: "near-miss", peer: "NearMiss" },
  { method: "near-miss", options: { version: 2 }, peer: "NearMiss", arguments: { version: 2 } },
  { method: "near-miss", options: { version: 3 }, peer: "NearMiss", arguments: { version: 3 }, isErratic: true },
  { method: "condensed-nearest-neighbor", peer: "CondensedNearestNeighbour", isErratic: true },
  { method: "one-sided-selection", peer: "OneSidedSelection", isErratic: true },
  { method: "neighborhood-cleaning-rule", peer: "NeighbourhoodCleaningRule" },
  { method: "cluster-centroids", peer: "ClusterCentroids" },
  { method: "instance-hardness-threshold", peer: "InstanceHardnessThreshold" },
  { method: "smote-enn", peer: "SMOTEENN" },
  { method: "smote-tomek", peer: "SMOTETomek" },
];

const COPYING: Pairing[] = [
  { method: "random-over-sampler", peer: "RandomOverSampler" },
  { method: "random-under-sampler", peer: "RandomUnderSampler" },
];

type DataSet = [name: string, load: () => Labelled<Matrix> | Promise<Labelled<Matrix>>];

async function someComments(rows: number): Promise<Labelled<Matrix>> {
  const { X, y } = await tfidfOf("Jigsaw");
  const taken = spreadRows(X.rows, rows);
  return { X: takeRows(X, taken), y: pick(y, taken) };
}

const DATA: DataSet[] = [
  ...[2000, 50_000].flatMap((rows) => [8, 128].map((cols): DataSet => [shape(rows, cols), () => gaussian(rows, cols)])),
  ...withData<DataSet>([
    ["TF-IDF, 2,000", () => someComments(2000)],
    ["TF-IDF, 24,000", () => tfidfOf("Jigsaw")],
    ...["mammography", "credit card", "adult's numbers"].map((name): DataSet => [name, TABLES[name]]),
  ]),
];

function job({ method, options, peer, isErratic, ...pairing }: Pairing, [data, load]: DataSet): Job {
  const variant = options?.kind ? " 2" : options?.version ? ` ${options.version as number}` : "";
  return {
    name: `${method}${variant}: ${data}`,
    async prepare() {
      const { X, y } = await load();
      return contest({
        peer: "sampler",
        inputs: { name: peer, arguments: pairing.arguments ?? {}, X, y },
        run: () => samplerNamed(method, options).resample(X, y),
        bare: writeAnew,
        check(result, theirs) {
          const ours = encodeLabels(result.y).counts;
          // Where cleaning all but wipes a class out, one row decides whether rarefit spares that class.
          const isSpared = result.notes.some(({ code }) => code === "CLASS_SPARED");
          const agree =
            isErratic || isSpared || ours.every((count, code) => Math.abs(count - theirs[code]) <= 0.1 * y.length);
          assert.ok(agree, `class counts are ${ours.join()}, and the peer's ${theirs.join()}`);
        },
      });
    },
  };
}

const jobsOf = (pairings: Pairing[]) =>
  pairings.flatMap((pairing) =>
    DATA.filter(([name]) => !(pairing.isDenseOnly && name.startsWith("TF-IDF"))).map((data) => job(pairing, data)),
  );

export const samplerGroups: Group[] = [
  { name: "other samplers", isGrid: true, meanGoal: 4, eachGoal: 1.5, jobs: jobsOf(PAIRINGS) },
  { name: "random samplers", isGrid: true, eachGoal: 0.9, jobs: jobsOf(COPYING) },
];

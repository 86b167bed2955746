// Whole commands against whole scripts: both sides pay for their start-up, and Polars writes every input.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { preparePython } from "../../scripts/python.ts";
import { sum } from "../../src/data/arrays.ts";
import { contest, type Group, type Job } from "../job.ts";
import { WORK_FOLDER } from "../peer.ts";

/** "rounded" and "numbers" have 30 columns, with 6 decimals and with all. "mixed" has 4 prices, 3 counts and 3 categories. */
type Kind = "rounded" | "numbers" | "mixed";

/** `resample` reports `after`, and `predict` reports `rows`. */
type Summary = { classes: { label: string; after: number; rows: number }[] };

const TRAINING_ROW_COUNT = 20_000;
const EXTENSIONS = ["csv", "tsv", "json", "jsonl", "parquet", "arrow", "xlsx", "arff", "dat", "libsvm"];
/** The row counts give about 100 MB. */
const LARGE_FILES: readonly (readonly [extension: string, Kind, rowCount: number])[] = [
  ["csv", "rounded", 355_000],
  ["csv", "mixed", 1_750_000],
  ["parquet", "numbers", 435_000],
  ["parquet", "mixed", 5_500_000],
];

let python: string | undefined;

function runScript(...parameters: (string | number)[]): void {
  execFileSync((python ??= preparePython()), ["bench/peers/file_script.py", ...parameters.map(String)]);
}

function runCommand(...parameters: string[]): Summary {
  return JSON.parse(
    execFileSync(process.execPath, ["dist/cli/main.js", ...parameters, "--json"], { encoding: "utf8", stdio: "pipe" }),
  ) as Summary;
}

const getPath = (stem: string, extension: string) => `${WORK_FOLDER}/${stem}.${extension}`;

function createResampleJob(extension: string, kind: Kind, rowCount: number): Job {
  const [path, output] = [getPath("in", extension), getPath("out", extension)];
  return {
    name: `${extension}, ${kind === "mixed" ? "mixed" : "numbers"}`,
    prepare() {
      runScript("generate", kind, rowCount, path);
      return contest({
        peer: "run_script",
        inputs: { way: `Polars and ${kind === "mixed" ? "SMOTENC" : "SMOTE"}`, arguments: ["resample", path, output] },
        run: () => runCommand("resample", path, "--label", "label", "-o", output),
        check: ({ classes }, expected) =>
          assert.deepEqual(
            classes.map(({ after }) => after),
            expected,
          ),
      });
    },
  };
}

function createPredictJob(extension: string, kind: Kind, rowCount: number): Job {
  // LIBSVM has no place for probabilities.
  const [path, output] = [getPath("in", extension), getPath("out", extension === "libsvm" ? "csv" : extension)];
  const [training, model, peerModel] = [
    getPath("training", extension),
    getPath("model", "rarefit"),
    getPath("model", "pickle"),
  ];
  return {
    name: `${extension}, ${kind === "mixed" ? "mixed" : "numbers"}`,
    prepare() {
      runScript("generate", kind, rowCount, path);
      runScript("generate", kind, Math.min(rowCount, TRAINING_ROW_COUNT), training);
      runScript("train", training, peerModel);
      runCommand(
        "train",
        training,
        "--label",
        "label",
        "--model",
        "logistic-regression",
        "--remedy",
        "none",
        "-o",
        model,
      );
      return contest({
        peer: "run_script",
        inputs: { way: "Polars and LogisticRegression", arguments: ["predict", path, output, peerModel] },
        run: () => runCommand("predict", model, path, "-o", output),
        check({ classes }, expected) {
          assert.equal(sum(classes.map(({ rows }) => rows)), sum(expected));
          // The decision thresholds differ.
          assert.ok(Math.abs(classes.find(({ label }) => label === "0")!.rows - expected[0]) < 0.02 * rowCount);
        },
      });
    },
  };
}

const getLargeJobs = (createJob: typeof createResampleJob, extension?: string) =>
  LARGE_FILES.filter(([each]) => each === (extension ?? each)).map((file) => createJob(...file));

export const formatGroups: readonly Group[] = [
  { name: "whole command: resample, CSV of 100 MB", eachGoal: 2, jobs: getLargeJobs(createResampleJob, "csv") },
  {
    name: "whole command: resample, Parquet of 100 MB",
    eachGoal: 1.5,
    jobs: getLargeJobs(createResampleJob, "parquet"),
  },
  { name: "whole command: predict, 100 MB", eachGoal: 2, jobs: getLargeJobs(createPredictJob) },
  {
    name: "whole command: resample, 1,000 rows",
    eachGoal: 5,
    jobs: EXTENSIONS.map((extension) => createResampleJob(extension, "rounded", 1000)),
  },
  {
    name: "whole command: predict, 1,000 rows",
    eachGoal: 5,
    jobs: EXTENSIONS.map((extension) => createPredictJob(extension, "rounded", 1000)),
  },
];

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { listOf } from "../../src/data/arrays.ts";
import { normals, shape } from "../data.ts";
import { contest, type Group, type Job } from "../job.ts";
import { WORK_FOLDER } from "../peer.ts";

/** The command pays for starting Node every time, while the peer's interpreter and imports are ready. */
function job(rows: number, cols: number, rareEvery: number, { method = "smote", isRounded = true } = {}): Job {
  const [path, output] = [`${WORK_FOLDER}/in.csv`, `${WORK_FOLDER}/out.csv`];
  const command = [
    "dist/cli/main.js",
    "resample",
    path,
    "--label",
    "label",
    "--method",
    method,
    "-o",
    output,
    "--json",
  ];
  return {
    name: `${method}, ${shape(rows, cols)}${isRounded ? "" : " of 17 digits"}, 1 in ${rareEvery} rare`,
    prepare() {
      const cells = normals(rows * cols, "file");
      const cell = (value: number) => (isRounded ? value.toFixed(6) : String(value));
      const line = (row: number) =>
        [...listOf(cols, (col) => cell(cells[row * cols + col])), Number(row % rareEvery === 0)].join();
      writeFileSync(path, [[...listOf(cols, (col) => `x${col}`), "label"].join(), ...listOf(rows, line)].join("\n"));
      return contest({
        peer: "resample_file",
        inputs: { path, label: "label", output, method },
        run: () =>
          JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" })) as { classes: { after: number }[] },
        check: ({ classes }, theirs) =>
          assert.deepEqual(
            classes.map(({ after }) => after),
            theirs,
          ),
      });
    },
  };
}

export const files: Group = {
  name: "rarefit resample, file to file",
  eachGoal: 2,
  jobs: [job(20_000, 20, 10), job(284_807, 30, 588), job(3_000_000, 3, 100, { method: "random-under-sampler" })],
};

export const largeFiles: Group = {
  name: "rarefit resample, large files",
  eachGoal: 5,
  jobs: [
    job(100_000, 100, 100),
    job(3_000_000, 3, 100),
    job(250_000, 30, 100, { isRounded: false }),
    job(3_000_000, 3, 100, { method: "random-over-sampler" }),
  ],
};

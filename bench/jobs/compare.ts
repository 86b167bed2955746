import { execFileSync } from "node:child_process";
import type { Comparison } from "rarefit/workflow";
import { DATA_FOLDER, withData } from "../data.ts";
import { assertClose, contest, type Group } from "../job.ts";

const inputs = { path: `${DATA_FOLDER}/jigsaw.csv`, label: "bad", text: "comment_text" };
const command = ["dist/cli/main.js", "compare", inputs.path, "--label", inputs.label, "--text", inputs.text, "--json"];

export const compareGroup: Group = {
  name: "rarefit compare, default grid",
  eachGoal: 3,
  jobs: withData([
    {
      name: "Jigsaw",
      prepare: () =>
        contest({
          peer: "compare_file",
          inputs,
          run: () =>
            JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8", stdio: "pipe" })) as Comparison,
          // The majority is no part of the peer's grid.
          check: ({ results }, theirs) => assertClose([results.length - 1, results[0].metrics.macroF1], theirs, 0.01),
        }),
    },
  ]),
};

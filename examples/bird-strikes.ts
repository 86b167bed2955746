// Runs both commands on 10,000 reports from the FAA's wildlife strike database. Few strikes damage the aircraft: which?
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import Papa from "papaparse";

const source = readFileSync("node_modules/vega-datasets/data/birdstrikes.csv", "utf8");
const reports = Papa.parse<Record<string, string>>(source, { header: true, skipEmptyLines: true }).data.map(
  // Costs are only known once there is damage, so a model must not see them.
  ({ "Effect Amount of damage": damage, ...report }) => ({
    ...Object.fromEntries(Object.entries(report).filter(([column]) => !column.startsWith("Cost"))),
    damaged: damage === "None" ? "no" : "yes",
  }),
);
const folder = mkdtempSync(join(tmpdir(), "rarefit-"));
writeFileSync(join(folder, "strikes.csv"), Papa.unparse(reports));

for (const command of ["resample strikes.csv --label damaged -o balanced.csv", "compare strikes.csv --label damaged"]) {
  console.log(`\n$ rarefit ${command}\n`);
  execFileSync(process.execPath, [resolve("dist/cli/main.js"), ...command.split(" ")], {
    cwd: folder,
    stdio: "inherit",
  });
}
console.log(`\nThe files are in ${folder}`);

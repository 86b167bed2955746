// The built command line, from file to file. Its costs include Node's start.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Table } from "rarefit";
import type { Cost, Growth, Need } from "./case.ts";
import { csv, type Labelled, table, texts } from "./inputs.ts";

type Command = readonly [words: string, need: Need, make: (rows: number) => Labelled<Table | string[]>, size: number];

const TRAIN = "train in.csv --label label -o model.rarefit";
export const COMMANDS: readonly Command[] = [
  ["inspect in.csv --label label", "n log n", table, 10_007],
  ["resample in.csv --label label -o out.csv", "quadratic", table, 5003],
  ["augment in.csv --label label --method random-swap -o out.csv", "linear", texts, 5003],
  ["compare in.csv --label label", "n log n", texts, 503],
  [TRAIN, "n log n", texts, 503],
  ["predict model.rarefit in.csv -o out.csv", "linear", texts, 10_007],
  ["evaluate model.rarefit in.csv --label label", "n log n", texts, 10_007],
  ["estimate model.rarefit in.csv", "linear", texts, 10_007],
  ["label in.csv --text text -o answers-SIZE.csv", "n log n", texts, 5003],
];

const REPORT_USAGE = `data:text/javascript,import { writeSync } from "node:fs";
  process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

function measure([words, , make]: Command, size: number, folder: string): Cost {
  writeFileSync(join(folder, "in.csv"), csv(make(size)));
  const given = [...words.replace("SIZE", String(size)).split(" "), "--threads", "1"];
  const { status, stderr, output } = spawnSync(
    process.execPath,
    ["--import", REPORT_USAGE, resolve("dist/cli/main.js"), ...given],
    { cwd: folder, input: "ynnnynnnnynn", encoding: "utf8", stdio: ["pipe", "ignore", "pipe", "pipe"] },
  );
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output[3]!) as NodeJS.ResourceUsage;
  return { milliseconds: (userCPUTime + systemCPUTime) / 1000, megabytes: (maxRSS * 1024) / 1e6 };
}

export function growthOfCommand(command: Command, folder: string): Growth {
  const [words, , , size] = command;
  if (words.includes("model.rarefit in.csv")) measure([TRAIN, "n log n", texts, 0], 307, folder);
  return { size, small: measure(command, size, folder), large: measure(command, 10 * size, folder) };
}

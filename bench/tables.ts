// Prints a group's timings as Markdown.
import type { Group } from "./job.ts";
import type { PeerResult } from "./peer.ts";

export interface Timing {
  readonly name: string;
  readonly ours: number;
  readonly theirs: PeerResult;
  /** What merely moving the bytes takes. */
  readonly bare?: number;
  /** Set if `ours` and `theirs` are on all cores. */
  readonly onOneCore?: number;
}

/** A limit beyond this ratio explains nothing. */
const NO_LIMIT = 5;

const milliseconds = (value: number) => `${value < 100 ? value.toPrecision(3) : Math.round(value)} ms`;
const line = (cells: readonly string[]) => `| ${cells.join(" | ")} |`;
const ratioOf = ({ ours, theirs }: Timing) => theirs.milliseconds / ours;
const against = (ratio: number, goal: number) =>
  `${ratio.toFixed(ratio < 20 ? 1 : 0)}x${ratio < goal ? ` (goal ${goal}x)` : ""}`;

function outcome(timing: Timing, goal: number): string {
  const { theirs, bare } = timing;
  if (theirs.ending === "failed") return "peer fails";
  const limit =
    bare === undefined || theirs.milliseconds > NO_LIMIT * bare ? "" : ` [${against(theirs.milliseconds / bare, 0)}]`;
  return `${theirs.ending === "stopped" ? "over " : ""}${against(ratioOf(timing), goal)}${limit}`;
}

export function timingLine(timing: Timing, { eachGoal }: Group): string {
  const { name, ours, theirs, onOneCore } = timing;
  const gain = onOneCore === undefined ? [] : [against(onOneCore / ours, 0)];
  return line([
    name,
    milliseconds(ours),
    milliseconds(theirs.milliseconds),
    theirs.way,
    outcome(timing, eachGoal),
    ...gain,
  ]);
}

export function table(group: Group, timings: readonly Timing[]): string {
  const isOnAllCores = timings.some(({ onOneCore }) => onOneCore !== undefined);
  const title = isOnAllCores ? `${group.name}, all cores` : group.name;
  const lines = group.isGrid
    ? grid(group, timings)
    : [
        line([title, "rarefit", "peer", "peer's fastest way", "ratio", ...(isOnAllCores ? ["against one core"] : [])]),
        line(["---", "---:", "---:", "---", "---:", ...(isOnAllCores ? ["---:"] : [])]),
        ...timings.map((timing) => timingLine(timing, group)),
      ];
  if (group.meanGoal) {
    const ratios = timings.filter(({ theirs }) => theirs.ending !== "failed").map(ratioOf);
    const mean = Math.exp(ratios.reduce((total, ratio) => total + Math.log(ratio), 0) / ratios.length);
    lines.push("", `Geometric mean: ${against(mean, group.meanGoal)}.`);
  }
  return lines.join("\n");
}

function grid(group: Group, timings: readonly Timing[]): string[] {
  const [rows, columns] = [0, 1].map((part) => [...new Set(timings.map(({ name }) => name.split(": ")[part]))]);
  const cell = (row: string, column: string) => {
    const timing = timings.find(({ name }) => name === `${row}: ${column}`);
    return timing ? outcome(timing, group.eachGoal) : "";
  };
  return [
    line([group.name, ...columns]),
    line(["---", ...columns.map(() => "---:")]),
    ...rows.map((row) => line([row, ...columns.map((column) => cell(row, column))])),
  ];
}

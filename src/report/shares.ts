import { alignColumns } from "../data/align.ts";
import { counted } from "../data/errors.ts";
import { METHOD_TITLES } from "../estimate/methods.ts";
import type { Share, Shares } from "../estimate/result.ts";
import { percent } from "./words.ts";

const HEADER = ["class", "share", "95% interval", "naive count"];

const cells = ({ label, share, low, high, naive }: Share) => [
  String(label),
  percent(share),
  `${percent(low)} to ${percent(high)}`,
  percent(naive),
];

/** `by` names the groups' column. */
export function formatShares({ method, assumes, rows, labelledRows, shares, groups }: Shares, by = "group"): string {
  const lines = groups?.flatMap((each) =>
    each.shares.map((share, place) => [
      ...(place === 0 ? [String(each.group) || "(empty)"] : [""]),
      ...cells(share),
      place === 0 ? String(each.rows) : "",
    ]),
  );
  return [
    alignColumns([HEADER, ...shares.map(cells)]),
    ...(lines ? [alignColumns([[by, ...HEADER, "rows"], ...lines], 2)] : []),
    `Shares among ${counted(rows, "row")}, by ${METHOD_TITLES[method]} (${method}), from ${counted(labelledRows, "labelled row")}.\nAssumed: ${assumes}`,
  ].join("\n\n");
}

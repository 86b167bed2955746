import { expect, test } from "vitest";
import { METHOD_NAMES } from "../../src/workflow/names.ts";
import { workplace } from "../support/command.ts";
import { blobs } from "../support/data.ts";

const { rows, y } = blobs([90, 30], 2);
const LINES = rows.map(([a, b], row) =>
  [
    1000 + 7 * row,
    row % 17 === 3 ? "NA" : `$${(50 + 10 * a).toFixed(2)}`,
    Math.round(10 + 2 * b),
    row === 5 ? "" : ["ok", "fraud"][y[row]],
    `${10 + (row % 18)}.0${1 + (row % 3)}.2024`,
    ["north", "south", "west"][row % 3],
    `note about ${1000 + 7 * row}`,
  ].join(),
);
const VISITS = LINES.map((line) => Number(line.split(",")[2]));
const HEADER = "user_id,price,visits,kind,day,region,remark";
const ROW = /^(1\d{3}),(?:NA|\$\d+\.\d\d),\d+,(?:ok|fraud|),\d\d\.0[123]\.2024,(?:north|south|west),note about \1$/;

test.each(METHOD_NAMES)("%s writes every kind of column in its form, and a true origin", (method) => {
  const [plain, traced] = ["", " --origin"].map((flag) =>
    workplace()
      .rarefit(`resample - --label kind --method ${method} -o -${flag}`, [HEADER, ...LINES].join("\n"))
      .stdout.trimEnd()
      .split("\n"),
  );
  expect(plain).toEqual(expect.arrayContaining([HEADER, LINES[5]]));
  expect(traced.map((line) => line.split(",").slice(0, -4).join())).toEqual(plain);

  for (const line of traced.slice(1)) {
    const cells = line.split(",");
    const [kind, source, partner, fraction] = cells.splice(-4);
    const [from, to] = [source, partner].map((row) => LINES[row - 1]?.split(","));
    expect(cells.join()).toMatch(ROW);
    expect(source === "").toBe(kind === "synthetic" && method === "cluster-centroids");
    if (!from) continue;
    const inherited = (all) => (kind === "synthetic" ? [all[0], all[3]] : all);
    expect(inherited(cells)).toEqual(inherited(from));
    if (!to) continue;
    const between = Number(from[2]) + fraction * (to[2] - from[2]);
    const confined = Math.min(Math.max(between, Math.min(...VISITS)), Math.max(...VISITS));
    expect(Math.abs(cells[2] - confined)).toBeLessThan(1);
  }
});

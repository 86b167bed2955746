import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { workplace } from "../support/command.ts";
import { times } from "../support/data.ts";

const CSV = `x,body,kind\n${times(12, (row) => `${row}.5,-the ${row} quick brown foxes,${row < 8 ? "ok" : "fraud"}\n`).join("")}`;

test("a workbook that resample wrote is read from standard input, and leaves as CSV with its strings guarded", () => {
  const { rarefit, path } = workplace();
  expect(rarefit("resample - --label kind -o out.xlsx", CSV).status).toBe(0);
  const { stdout } = rarefit("resample - --label kind -o -", readFileSync(path("out.xlsx")));
  expect(stdout).toBe(
    `\uFEFF${rarefit("resample - --label kind -o -", CSV).stdout.replaceAll(".0,", ",").replaceAll(",-", ",'-")}`,
  );
});

test("new texts get no guard against formulas in a format that keeps text as text", () => {
  const { rarefit, path } = workplace();
  rarefit("augment - --label kind --method random-swap -o out.jsonl.gz --review review.json", CSV);
  const lines = gunzipSync(readFileSync(path("out.jsonl.gz")))
    .toString()
    .trim()
    .split("\n");
  expect(lines.map((line) => JSON.parse(line).body.includes("'"))).toEqual(times(16, () => false));
  expect(JSON.parse(readFileSync(path("review.json"), "utf8"))).toHaveLength(4);
});

test("a wide LIBSVM file needs no --label and stays sparse", () => {
  const { rarefit, path } = workplace();
  const lines = times(300, (row) => `${row % 10 === 0 ? "+1" : "-1"} ${1 + (row % 7)}:0.5 ${500_000 + row}:1\n`).join(
    "",
  );
  writeFileSync(path("in.txt"), lines);
  expect(rarefit("resample in.txt -o out.txt").status).toBe(0);
  const written = readFileSync(path("out.txt"), "utf8");
  expect(written.slice(0, lines.length)).toBe(lines);
  expect(written.slice(lines.length)).toMatch(/^(?:\+1(?: \d+:[\d.e-]+){2,4}\n){240}$/);
  expect(rarefit("resample in.txt -o out.csv").stderr).toMatch(/500,299 columns/);
});

test("a sampler that reads no features copies the lines of a LIBSVM file", () => {
  const lines = "1 1:0.5 7:2\n1 2:-3\n0 1:4\n";
  expect(workplace().rarefit("resample - --method random-over-sampler -o -", lines).stdout).toBe(`${lines}0 1:4\n`);
});

test("a gzip file of several members is read whole, and one with a wrong checksum is refused", () => {
  const { rarefit } = workplace();
  const members = Buffer.concat([gzipSync(CSV.slice(0, 100)), gzipSync(CSV.slice(100))]);
  const inspect = (input) => rarefit("inspect - --label kind --json", input);
  expect(inspect(members)).toMatchObject({ status: 0, stdout: inspect(CSV).stdout });
  members[members.length - 5] ^= 1;
  expect(inspect(members).stderr).toMatch(/cut short or damaged/);
});

test.each([
  ["resample - --label kind -o out.libsvm", CSV, 2, /LIBSVM holds only numbers, but column "body"/],
  ["resample - --label kind --sheet 2 -o out.csv", CSV, 2, /--sheet is for xlsx/],
  ["compare -", CSV, 2, /--label. The columns are "x", "body", "kind"/],
  ["compare - --label kind", Buffer.concat(Array(600).fill(gzipSync(Buffer.alloc(1e6)))), 1, /Unpacked.*limit/],
])("%s is refused, and writes nothing", (words, input, code, message) => {
  const { rarefit, folder } = workplace();
  const { status, stderr } = rarefit(words, input);
  expect(stderr).toMatch(message);
  expect([status, readdirSync(folder)]).toEqual([code, []]);
});

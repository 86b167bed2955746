import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { openSource } from "../../src/cli/byte-source.ts";
import { smote } from "../../src/index.ts";
import { readLabelledFile, writeResampledFile } from "../../src/io/index.ts";
import { COMMAND, workplace } from "../support/command.ts";
import { times } from "../support/data.ts";

const rowsOf = (count, town) =>
  times(count, (row) => `${row % 97};${row % 13},5;${town};${row % 400 ? "ok" : "rare"}\r\n`).join("");
const HEADER = "age;price;town;kind\r\n";
const SMALL = HEADER + rowsOf(2000, "Köln");

async function inMemory(bytes, options = {}) {
  const file = await readLabelledFile(bytes, { label: "kind" });
  const resampled = await smote(options).resample(file.X, file.y);
  return Buffer.from(await writeResampledFile(file, resampled, { name: "out.csv" }));
}

test.each([
  ["UTF-8 with a mark", Buffer.from(`\uFEFF${HEADER}${rowsOf(4000, "東".repeat(100))}`)],
  ["UTF-16", Buffer.from(`\uFEFF${HEADER}${rowsOf(4000, "😀".repeat(70))}`, "utf16le")],
  [
    "Windows-1252 that shows only in the last row",
    Buffer.concat([Buffer.from(HEADER + rowsOf(4000, "e".repeat(300))), Buffer.from("1;2,5;Köln;rare", "latin1")]),
  ],
  ["gzip", gzipSync(HEADER + rowsOf(4000, "x".repeat(300)))],
])("%s, in several pieces, gives the bytes that the library gives", async (_, bytes) => {
  const { path, rarefit } = workplace();
  writeFileSync(path("in.csv"), bytes);
  expect(rarefit("resample in.csv --label kind -o out.csv.gz").status).toBe(0);
  expect(gunzipSync(readFileSync(path("out.csv.gz"))).equals(await inMemory(bytes))).toBe(true);
});

test("a long standard input goes through a temporary file that is never left behind", async () => {
  const { folder } = workplace();
  const input = Buffer.from(HEADER + rowsOf(17_000, "x".repeat(1000)));
  const words = [COMMAND, ..."resample - --label kind --strategy 200% -o -".split(" ")];
  const { stdout } = spawnSync(process.execPath, words, { input, maxBuffer: 1e8, env: { TMPDIR: folder } });
  expect(stdout.equals(await inMemory(input, { strategy: { percent: 200 } }))).toBe(true);
  expect(readdirSync(folder)).toEqual(["node-compile-cache"]);
});

test.each(["SIGINT", "SIGTERM"])(
  "%s while rows are written leaves the old output, and no other file",
  async (signal) => {
    const { folder, path } = workplace();
    writeFileSync(path("in.csv"), SMALL);
    writeFileSync(path("out.csv"), "old");
    const words = "resample in.csv --label kind --strategy rare=50000000 -o out.csv".split(" ");
    const child = spawn(process.execPath, [COMMAND, ...words], { cwd: folder });
    const exit = once(child, "exit");
    while (readdirSync(folder).length < 3 && child.exitCode === null) await setTimeout(5);
    child.kill(signal);
    expect((await exit)[0]).toBe(130);
    expect(readdirSync(folder).toSorted()).toEqual(["in.csv", "out.csv"]);
    expect(readFileSync(path("out.csv"), "utf8")).toBe("old");
  },
);

test.each(["out.csv", "out.csv.gz"])(
  "a disk that fills up while %s is written is an error, and leaves nothing",
  (output) => {
    const { folder, path } = workplace();
    writeFileSync(path("in.csv"), SMALL);
    const words = `resample in.csv --label kind --strategy rare=50000000 -o ${output}`.split(" ");
    const limited = ["-c", 'ulimit -f 100; exec "$@"', "sh", process.execPath, COMMAND, ...words];
    const { status, stderr } = spawnSync("sh", limited, { cwd: folder, encoding: "utf8" });
    expect([status, stderr]).toEqual([1, `error: Cannot write ${output}: file too large.\n`]);
    expect(readdirSync(folder)).toEqual(["in.csv"]);
  },
);

test("a file that changes between passes is an error", async () => {
  const { path } = workplace();
  writeFileSync(path("in.csv"), SMALL);
  using input = openSource(path("in.csv"));
  expect(Buffer.concat(await Array.fromAsync(input.read())).toString()).toBe(SMALL);
  appendFileSync(path("in.csv"), "1;2;Ulm;ok\n");
  await expect(Array.fromAsync(input.read())).rejects.toThrow(/changed while it was being read/);
});

test.each([
  ["resample in.csv --label kind --method adasyn -o out.csv", /--method smote, random-over-sampler/],
  ["train in.csv --label kind -o out.rarefit", /Larger CSV, TSV, JSON Lines, Parquet and Arrow/],
  ["augment in.csv --label kind --method tfidf-replacement -o out.csv", /any method but tfidf-replacement/],
])("%s refuses a file past the limit, and says what has none", (words, advice) => {
  const { path, rarefit } = workplace();
  writeFileSync(path("in.csv"), HEADER + rowsOf(60_000, "Köln"));
  truncateSync(path("in.csv"), 600e6);
  const { status, stderr } = rarefit(words);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/limit of 500 MB/)]);
  expect(stderr).toMatch(advice);
});

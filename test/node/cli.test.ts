import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync, watch, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { METHOD_NAMES } from "../../src/workflow/names.ts";
import { COMMAND, workplace } from "../support/command.ts";
import { blobs, tickets, times } from "../support/data.ts";

const { rows, y } = blobs([60, 12], 2);
const CSV = `a,b,town,kind\n${rows.map(([a, b], row) => `${a.toFixed(3)},${b.toFixed(1)},Köln €,${["ok", "fraud"][y[row]]}\n`).join("")}`;

function withInput(content = CSV) {
  const place = workplace();
  writeFileSync(place.path("in.csv"), content);
  return place;
}

test("resample writes the input's rows and then new ones, and sums up in JSON", () => {
  const { rarefit, path } = withInput();
  const { status, stdout, stderr } = rarefit("resample in.csv --label kind -o out.csv --json --threads 1");
  expect([status, stderr]).toEqual([0, ""]);
  expect(JSON.parse(stdout)).toMatchObject({
    rows: 120,
    classes: [
      { label: "fraud", before: 12, after: 60 },
      { label: "ok", before: 60, after: 60 },
    ],
  });
  const output = readFileSync(path("out.csv"), "utf8");
  expect(output.slice(0, CSV.length)).toBe(CSV);
  expect(output.slice(CSV.length)).toMatch(/^(-?\d\.\d{3},-?\d\.\d,Köln €,fraud\n){48}$/);
});

test.each([
  ["--strategy 0.5", 90],
  ["--strategy 200%", 96],
  ["--strategy fraud=20,ok=61", 81],
  ["--method random-under-sampler --strategy not-minority", 24],
  ["--method equalize --set size=100", 200],
  ["--method smote-under-sampler --set over-percent=200 --set underPercent=25", 84],
  ["--method borderline-smote --set kind=borderline-2 --set strategy=0.5", 90],
  ["--method svm-smote --set c=0.5", 120],
])("with %s, standard input becomes %i rows on standard output", (flags, count) => {
  expect(workplace().rarefit(`resample - --label 4 -o - ${flags}`, CSV).stdout.split("\n")).toHaveLength(count + 2);
});

test.each([
  ["Windows-1252", Buffer.from(CSV.replaceAll("€", "\u0080"), "latin1"), ""],
  ["UTF-16", Buffer.from(`\uFEFF${CSV}`, "utf16le"), "\uFEFF"],
])("a file in %s gives the same rows, as UTF-8", (_, bytes, mark) => {
  const [output, clean] = [bytes, CSV].map(
    (content) => withInput(content).rarefit("resample in.csv --label kind -o -").stdout,
  );
  expect(output).toBe(mark + clean);
});

test("compare prints a table and a verdict, or JSON, with no escape codes in a pipe", () => {
  const texts = tickets([300, 40]);
  const { rarefit } = withInput(
    `id,body,giveaway,kind\n${texts.X.map((text, row) => `${row},${text},${texts.y[row]},${texts.y[row]}`).join("\n")}`,
  );
  const plain = rarefit("compare in.csv --label kind --text body");
  expect(plain.stdout).toMatch(/macro-F1[^]*smote[^]*majority[^]*\.\n$/);
  expect(plain.stdout + plain.stderr).not.toContain("\u001b");

  const scoreWith = (flags) =>
    JSON.parse(rarefit(`compare in.csv --label kind --remedy none --folds 3 --json ${flags}`).stdout).results[0].metrics
      .macroF1;
  expect(scoreWith("--text body")).toBeLessThan(0.9);
  expect(scoreWith("--drop giveaway")).toBe(scoreWith("--text body"));
  expect(scoreWith("--text body --with 3")).toBe(1);
});

test.each([
  ["resample in.csv -o out.csv", 2, /--label/],
  ["resample in.csv --label knd -o out.csv", 2, /Did you mean "kind"/],
  ["resample in.csv --label kind --method smot -o out.csv", 2, /Did you mean "smote"/],
  ["resample in.csv --label kind --k 0 -o out.csv", 2, /whole number from 1/],
  ["resample in.csv --label kind --strategy 2 -o out.csv", 2, /ratio above 0 and up to 1/],
  ["resample in.csv --label kind -o ./in.csv", 2, /never replaced/],
  ["resample in.csv --label kind -o link.csv", 2, /never replaced/],
  ["resample in.csv --label kind -o nowhere/out.csv", 2, /no folder nowhere/],
  ["resample in.csv --label kind -o out.xls", 2, /End the name in \.csv/],
  ["resample in.csv --label kind --text town -o out.csv", 1, /random-over-sampler/],
  ["resample in.csv --label town -o out.csv", 1, /two classes/],
  ["resample absent.csv --label kind -o out.csv", 1, /Cannot read absent\.csv: no such file/],
  ["compare in.csv --label kind --text kind", 2, /is the label/],
  ["resample in.csv --label kind --set kind -o out.csv", 2, /a name and a value/],
  ["resample in.csv --label kind --method near-miss --set verison=3 -o out.csv", 2, /near-miss has no.*"version"/],
  ["resample in.csv --label kind --method svm-smote --set out-step=x -o out.csv", 2, /svm-smote: --set out-step must/],
  [
    "resample in.csv --label kind --method k-means-smote --strategy okay=90 -o out.csv",
    2,
    /k-means-smote: --strategy names/,
  ],
  ["resample in.csv --label kind --method tomek-links --strategy ok,frod -o out.csv", 2, /Did you mean "fraud"/],
  ["resample in.csv --label kind,town -o out.csv", 2, /--method ml-smote/],
  ["resample in.csv --label kind,town --method ml-smote -o out.csv", 1, /Line 2 has "\w+" in column "kind"/],
  ["compair", 2, /Did you mean compare/],
])("%s exits with %i, says why, and writes nothing", (words, code, message) => {
  const { rarefit, folder, path } = withInput();
  symlinkSync("in.csv", path("link.csv"));
  const { status, stdout, stderr } = rarefit(words);
  expect(stderr).toMatch(message);
  expect([status, stdout, readdirSync(folder), readFileSync(path("in.csv"), "utf8")]).toEqual([
    code,
    "",
    ["in.csv", "link.csv"],
    CSV,
  ]);
});

test("Ctrl-C while writing leaves the earlier output as it was, and no draft", async () => {
  const { folder, path } = withInput();
  writeFileSync(path("out.csv"), "earlier");
  const watcher = watch(folder);
  const child = spawn(
    process.execPath,
    [COMMAND, ..."resample in.csv --label kind --strategy fraud=2000000 -o out.csv".split(" ")],
    { cwd: folder },
  );
  await once(watcher, "change");
  watcher.close();
  child.kill("SIGINT");
  const [status] = await once(child, "exit");
  expect([status, readdirSync(folder), readFileSync(path("out.csv"), "utf8")]).toEqual([
    130,
    ["in.csv", "out.csv"],
    "earlier",
  ]);
});

const countsAfter = ({ stdout }) => JSON.parse(stdout).classes.map(({ after }) => after);

test("a cleaning method takes a name or the classes that may lose rows, also if those are numbers", () => {
  const { rarefit } = withInput(CSV.replaceAll(",ok", ",0").replaceAll(",fraud", ",1"));
  const [common, rare, both, all] = ["0", "1", "0,1", "all"].map((strategy) =>
    countsAfter(
      rarefit(
        `resample in.csv --label kind --method edited-nearest-neighbors --strategy ${strategy} -o out.csv --json`,
      ),
    ),
  );
  expect([common[1], rare[0], both, all]).toEqual([12, 60, [common[0], rare[1]], both]);
  expect(both[0]).toBeLessThan(60);
});

test("cells are read if and only if the method, with its options, needs them", () => {
  const { rarefit } = withInput(`${CSV}oops,1.0,Ulm,ok\n`);
  const statusOf = (flags) => rarefit(`resample in.csv --label kind -o - --method ${flags}`).status;
  const copying = ["random-over-sampler", "equalize --set growth=copies", "smoothed-bootstrap --set shrinkage=0"];
  expect(copying.map(statusOf)).toEqual([0, 0, 0]);
  expect(["random-over-sampler --set shrinkage=1", "equalize"].map(statusOf)).toEqual([1, 1]);
});

test("a label column may have a comma in its name", () => {
  const { rarefit } = withInput(CSV.replace("kind", '"a,b"'));
  expect(countsAfter(rarefit("resample in.csv --label a,b -o out.csv --json"))).toEqual([60, 60]);
});

test("--date-order settles dates that could be read either way", () => {
  const { rarefit } = withInput("day,kind\n01/01/2024,a\n01/03/2024,a\n02/02/2024,b\n");
  const run = (flags) => rarefit(`resample in.csv --label kind --strategy a=22 -o -${flags}`);
  expect(run("").stderr).toContain("--date-order");
  expect(run(" --date-order month").stdout).toMatch(/b\n(01\/0[123]\/2024,a\n){20}$/);
  expect(run(" --date-order day").stdout).toMatch(/^[12]\d\/0[12]\/2024,a$/m);
});

test.each([
  ["multi-label-over-sampler", "Rare=10", 48, [30, 10, 8]],
  ["ml-smote", "Rare=10", 48, [30, 10, 8]],
  ["multi-label-under-sampler", "common=5,none=2", 11, [5, 4, 2]],
])("%s writes several labels as the file spells them, and sums them up", (method, counts, written, after) => {
  const lines = times(42, (row) => `${row >= 30 && row < 34 ? "yes" : "no"},${row}.5,${Number(row < 30)}`);
  const { rarefit, path } = withInput(`Rare,x,common\n${lines.join("\n")}\n`);
  const words = `resample in.csv --label common,rare --method ${method} --strategy ${counts} -o out.csv`;
  expect(JSON.parse(rarefit(`${words} --json`).stdout)).toMatchObject({
    rows: written,
    labels: [
      { label: "common", before: 30, after: after[0] },
      { label: "Rare", before: 4, after: after[1] },
    ],
    none: { before: 8, after: after[2] },
  });
  const output = readFileSync(path("out.csv"), "utf8");
  expect(output.match(/^yes,3\d\.\d,0$/gm)).toHaveLength(after[1]);
  expect(rarefit(words).stdout).toMatch(/^label +before +after\ncommon +30.*\nRare +4.*\n\(none\) +8/);
});

test("--help lists every method within 80 columns", () => {
  const { stdout } = workplace().rarefit("resample --help");
  expect(stdout.split(/[\s,]+/)).toEqual(expect.arrayContaining([...METHOD_NAMES, "ml-smote"]));
  expect(stdout).not.toMatch(/.{81}/);
});

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  closeSync,
  existsSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { escapeRows } from "../../src/cli/terminal.ts";
import { COMMAND, workplace } from "../support/command.ts";
import { times } from "../support/data.ts";

const ONE_MODEL = "--model logistic-regression --remedy none --folds 2 --threads 1";
const RARE_CLASS = "a\u009b\u007f\u202e\u2028\u001bz";
const CONTROL_CHARACTER = /[^\n\P{Cc}]|[\u2028-\u202e\u2066-\u2069]/u;

/** A directory with data.csv, whose first column numbers the rows. Its last row has no label, which causes a note. */
function createWorkspace(firstColumnName = "n") {
  const workspace = workplace();
  const rows = times(40, (row) => `${row + 1},${(row % 4) + (row % 7) / 10},${row % 4 === 0 ? RARE_CLASS : "b"}\n`);
  writeFileSync(workspace.path("data.csv"), `${firstColumnName},x,label\n${rows.join("")}41,1.5,\n`);
  return workspace;
}

test.each([
  "augment data.csv --label label --method dictionary-synonyms --synonyms input.csv -o input.csv",
  "augment data.csv --label label --method vector-synonyms --vectors input.csv -o out.csv --review symbolic.csv",
  "compare data.csv --label label --remedy dictionary-synonyms --synonyms symbolic.csv --report input.csv",
  "train data.csv --label label --model bi-lstm --vectors hard.csv -o input.csv",
  "predict input.csv data.csv -o hard.csv",
  "label data.csv --text x --dictionary input.csv -o input.csv",
  "label data.csv --text x --dictionary out.csv.session.json -o out.csv",
  "augment data.csv --label label --method generation --pretrained . -o input.csv",
])("%s does not replace its input", (command) => {
  const { rarefit, path } = createWorkspace();
  writeFileSync(path("input.csv"), "good,fine\n");
  symlinkSync("input.csv", path("symbolic.csv"));
  for (const name of ["hard.csv", "out.csv.session.json"]) linkSync(path("input.csv"), path(name));
  expect(rarefit(command)).toMatchObject({ status: 2, stderr: expect.stringContaining("never replaced") });
  expect(readFileSync(path("input.csv"), "utf8")).toBe("good,fine\n");
});

test("standard output that appends to the input is rejected", () => {
  const { folder, path } = createWorkspace();
  const descriptor = openSync(path("data.csv"), "a");
  const command = [COMMAND, ..."resample data.csv --label label -o -".split(" ")];
  const result = spawnSync(process.execPath, command, { cwd: folder, stdio: ["pipe", descriptor, "pipe"] });
  closeSync(descriptor);
  expect([result.status, String(result.stderr)]).toEqual([2, expect.stringContaining("never replaced")]);
});

test.each(["linked/out.csv", "dangling.csv"])("--review %s is rejected as the same file as -o", (review) => {
  const { rarefit, path } = createWorkspace();
  mkdirSync(path("real"));
  symlinkSync("real", path("linked"));
  symlinkSync("real/out.csv", path("dangling.csv"));
  const result = rarefit(`augment data.csv --label label --method random-swap -o real/out.csv --review ${review}`);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("are the same file") });
});

test.each(["train absent.csv -o", "compare absent.csv --report", "predict absent absent.csv -o"])(
  "%s fails on an output that cannot be created before it reads an input",
  (command) => {
    const result = workplace().rarefit(`${command} ${"x".repeat(300)}`);
    expect(result).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: Cannot write x+: name too long/),
    });
  },
);

test.runIf(process.getuid)("an output in a directory without write permission is rejected", () => {
  const { folder, path } = workplace();
  chmodSync(folder, 0o755);
  mkdirSync(path("locked"), 0o555);
  // Permission bits do not bind the superuser.
  const script = `import { checkOutput } from "./src/cli/check-files.ts";
    if (process.getuid() === 0) process.setuid(65534);
    checkOutput(process.argv[1]);`;
  const { stderr } = spawnSync(process.execPath, ["-e", script, path("locked/out.csv")], { encoding: "utf8" });
  expect(stderr).toContain(`Cannot write ${path("locked/out.csv")}: permission denied.`);
});

test("a run removes the partial files of its output, unless their process is running", () => {
  const { rarefit, path, folder } = createWorkspace();
  const endedPid = rarefit("--version").pid;
  const kept = [`.out.csv.${process.pid}-1.part`, `.other.csv.${endedPid}-1.part`, ".out.csv.notes.part"];
  for (const name of [...kept, `.out.csv.${endedPid}-1.part`]) writeFileSync(path(name), "partial");
  expect(rarefit("resample data.csv --label label -o out.csv --threads 1").status).toBe(0);
  expect(new Set(readdirSync(folder))).toEqual(new Set([...kept, "data.csv", "out.csv"]));
});

test.each([
  ["stderr", "resample data.csv --label label --threads 1 -o out"],
  ["stdout", `compare data.csv --label label ${ONE_MODEL} --report out`],
])("with %s closed early, %s still writes its output and exits with 0", async (stream, command) => {
  const { folder, path } = createWorkspace();
  const child = spawn(process.execPath, [COMMAND, ...command.split(" ")], { cwd: folder });
  child[stream].destroy();
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(existsSync(path("out"))).toBe(true);
});

test("commands print control characters as escapes, and JSON keeps its values", () => {
  const { rarefit } = createWorkspace();
  for (const command of [
    `train data.csv --label label ${ONE_MODEL} -o m --json`,
    "inspect data.csv --label label --json",
    `compare data.csv --label label ${ONE_MODEL} --json`,
    "resample data.csv --label label -o out.csv --json",
    "predict m data.csv -o out.csv --json",
    "evaluate m data.csv --json",
    "estimate m data.csv --json",
    `inspect data.csv --label label --decimal ${RARE_CLASS}`,
  ]) {
    const { stdout, stderr } = rarefit(command);
    expect(stdout + stderr).not.toMatch(CONTROL_CHARACTER);
    expect(stdout + stderr).toContain("a\\u009b\\u007f\\u202e\\u2028\\u001bz");
  }
  const { classes } = JSON.parse(rarefit("predict m data.csv -o out.csv --json").stdout);
  expect(classes.map(({ label }) => label)).toContain(RARE_CLASS);
});

test("rows for a terminal keep their tabs and line ends, wherever their chunks end", async () => {
  const bytes = new TextEncoder().encode("é\t\u009b\r\n\u001b\rx\r");
  const chunks = await Array.fromAsync(escapeRows(Array.from(bytes, (byte) => Uint8Array.of(byte))));
  expect(chunks.join("")).toBe("é\t\\u009b\n\\u001b\\u000dx\\u000d");
});

test("a column name in a report's program is an escaped string literal", () => {
  const { rarefit, path } = createWorkspace("n\u2028console.log(6*7)//");
  rarefit(`compare data.csv --label label ${ONE_MODEL} --report out.html`);
  const program = parseHTML(readFileSync(path("out.html"), "utf8")).document.querySelector("pre")!.textContent;
  expect(program).not.toMatch(CONTROL_CHARACTER);
  expect(program).toContain('"drop":["n\\u2028console.log(6*7)//"]');
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import Papa from "papaparse";
import { expect, onTestFinished, test } from "vitest";
import which from "which";
import { COMMAND, workplace } from "../support/command.ts";
import { tickets } from "../support/data.ts";

const { X: texts, y } = tickets([270, 30]);
const FILE = ["body,topic", ...texts.map((text, row) => `${text},${row % 3 ? "" : ["other", "climate"][y[row]]}`)].join(
  "\n",
);
const LABEL = "label pool.csv --text body -o labels.csv";

function desk(file = FILE) {
  const place = workplace();
  writeFileSync(place.path("pool.csv"), file);
  const answers = (name = "labels.csv") =>
    Papa.parse(readFileSync(place.path(name), "utf8"), { header: true, skipEmptyLines: true }).data;
  /** A running command, and a way to wait until it has shown some number of texts. */
  const start = (program = process.execPath, words = [COMMAND, ...LABEL.split(" ")]) => {
    const child = spawn(program, words, { cwd: place.folder });
    onTestFinished(() => void child.kill("SIGKILL"));
    let screen = "";
    child.stdout.on("data", (piece) => (screen += piece));
    const shown = async (count) => {
      while (screen.split("[q] quit").length <= count) await once(child.stdout, "data");
      return screen;
    };
    return { child, shown };
  };
  return { ...place, answers, start };
}

test("keys answer, skip, undo and search, and a session in two sittings equals one", () => {
  const { rarefit, answers } = desk();
  const { status, stdout } = rarefit(`${LABEL} --keywords topic1x0 --json`, "y\nnsyu2/topic1x3\ny/\nnyn");
  expect([status, JSON.parse(stdout).counts]).toMatchObject([0, { answered: 7, skipped: 1 }]);
  // The row that was on screen when the search began was drawn before the hit.
  expect(answers().map(({ label }) => label)).toEqual(["yes", "no", "no", "no", "yes", "yes", "no"]);
  expect(answers()[4]).toMatchObject({ labelling_pick: "search", labelling_probability: "" });
  for (const { body, labelling_row } of answers()) expect(body).toBe(texts[labelling_row - 1]);

  rarefit("label pool.csv --text body -o parts.csv --keywords topic1x0", "ynsyq");
  rarefit("label pool.csv --text body -o parts.csv", "u2/topic1x3\ny/\nnyn");
  expect(answers("parts.csv")).toEqual(answers());
});

test("answers that are undone and given again leave the same file", () => {
  const { rarefit, answers } = desk();
  rarefit(LABEL, "ynnyuuuynnuuunnyn");
  rarefit("label pool.csv --text body -o straight.csv", "ynnyn");
  expect(answers()).toEqual(answers("straight.csv"));
});

test("labels in the file seed the session, and train reads the result without the record of picks", () => {
  const { rarefit, answers } = desk();
  rarefit(`${LABEL} --label topic`, "coo");
  expect(Object.keys(answers()[0])).toEqual([
    "body",
    "label",
    "labelling_row",
    "labelling_pick",
    "labelling_probability",
  ]);
  expect(
    answers()
      .map(({ label }) => label)
      .slice(100),
  ).toEqual(["climate", "other", "other"]);
  expect(rarefit("train labels.csv --label label --model logistic-regression --remedy none -o model").status).toBe(0);
  expect(rarefit("predict model pool.csv -o out.csv").status).toBe(0);
  expect(rarefit("inspect labels.csv --label label").stdout).not.toContain("labelling_");
});

test("a second process is refused, and after a kill no answer is lost", async () => {
  const { rarefit, answers, start, folder } = desk();
  const { child, shown } = start();
  child.stdin.write("yny");
  await shown(4);
  expect(rarefit(LABEL)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Process ${child.pid} is labelling`),
  });
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(answers()).toHaveLength(3);
  expect(rarefit(LABEL, "n").stderr).toContain("Resumed with 3 answers");
  expect(readdirSync(folder).toSorted()).toEqual(["labels.csv", "labels.csv.session.json", "pool.csv"]);
});

test("a labels file that was cut short or deleted is restored, and a corrected label is taken over", () => {
  const { rarefit, answers, path } = desk();
  rarefit(LABEL, "ynn");
  const whole = readFileSync(path("labels.csv"), "utf8");
  writeFileSync(path("labels.csv"), whole.replace(",yes,", ",no,").slice(0, -40));
  expect(rarefit(LABEL).stderr).toMatch(/1 corrected label, and kept that version as .*edited/);
  rmSync(path("labels.csv"));
  rarefit(LABEL);
  expect(answers().map(({ label }) => label)).toEqual(["no", "no", "no"]);
});

test("nothing is overwritten for a changed file, another column, or a file that is no session", () => {
  const { rarefit, answers, path } = desk();
  rarefit(LABEL, "yn");
  expect(rarefit("label pool.csv --text topic -o labels.csv").stderr).toContain("begun with --text body");
  writeFileSync(path("pool.csv"), `${FILE}\nmore,`);
  expect(rarefit(LABEL, "y")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("pool.csv is not as it was"),
  });
  rmSync(path("labels.csv.session.json"));
  expect(rarefit(LABEL, "y").stderr).toContain("exists, and would be lost");
  expect(answers()).toHaveLength(2);
});

test.each([
  ["label - --text body -o labels.csv", "", /keys from standard input/],
  ["label pool.csv --text body -o labels.xlsx", "", /CSV file/],
  [`${LABEL} --classes yes,NA`, "", /as no label/],
  [`${LABEL} --label topic --classes a,b`, "", /--classes lacks: "climate", "other"/],
  [LABEL, "yes\n", /key "e" does nothing/],
])("%s with the keys %j is bad usage", (words, keys, message) => {
  expect(desk().rarefit(words, keys)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test("a file of texts alone is read, classes 0 and 1 are their own keys, and no text steers the terminal", () => {
  const { rarefit, answers } = desk('body\n"red, green"\nwell, \u001b[2Jgone\u009b\nblue, pink\n');
  const { stdout } = rarefit(`${LABEL} --classes 1,0`, "01:0\n");
  expect(stdout).toContain("well, \\u001b[2Jgone\\u009b");
  expect(answers().map(({ label }) => label)).toEqual(["0", "1", "0"]);
});

test.runIf(process.platform === "linux" && which.sync("script", { nothrow: true }))(
  "on a terminal a key needs no Enter, an arrow does nothing, and Ctrl-C ends it cleanly",
  async () => {
    const { answers, start } = desk();
    const { child, shown } = start("script", ["-qec", `'${process.execPath}' '${COMMAND}' ${LABEL}`, "/dev/null"]);
    for (const [count, keys] of ["y", "\u001b[1;5An", "/topic1xx\u007f2\r", "y", "\u0003"].entries()) {
      await shown(count + 1);
      child.stdin.write(keys);
    }
    expect(await once(child, "exit")).toEqual([0, null]);
    expect(answers().map(({ label }) => label)).toEqual(["yes", "no", "yes"]);
    expect(answers()[2].body).toContain("topic1x2");
  },
);

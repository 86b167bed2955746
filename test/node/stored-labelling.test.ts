import { cpSync, readFileSync } from "node:fs";
import { parse } from "node:path";
import { expect, test } from "vitest";
import { workplace } from "../support/command.ts";

test.each(["padded.csv", "typed.xlsx", "crlf.xlsx"])(
  "a labelling session that 0.4.0 stored for %s resumes with all answers and the same queries",
  (input) => {
    const { folder, path, rarefit } = workplace();
    cpSync("test/fixtures/stored/0.4.0", folder, { recursive: true });
    const { name } = parse(input);
    const command = `label ${input} --text body -o ${name}.labels.csv`;
    // The second run reads the session file that the first run rewrote in the current format.
    for (const [keys, answerCount] of [
      ["n", 4],
      ["yn", 5],
    ])
      expect(rarefit(command, keys)).toMatchObject({
        status: 0,
        stderr: expect.stringContaining(`Resumed with ${answerCount} answers`),
      });
    // XML defines a line break as a line feed.
    const readRows = (suffix) =>
      readFileSync(path(`${name}.${suffix}.csv`), "utf8").replaceAll(name === "crlf" ? "\r" : "", "");
    expect(readRows("labels")).toBe(readRows("resumed"));
  },
);

test("a resumed session does not report a row of units as skipped if its pool has that row", () => {
  const { folder, rarefit } = workplace();
  cpSync("test/fixtures/stored/0.4.0", folder, { recursive: true });
  const { notes } = JSON.parse(rarefit("label padded.csv --text body -o padded.labels.csv --json").stdout);
  expect(notes.map(({ code }) => code)).toEqual(["ENCODING", "RESUMED"]);
});

import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import * as queue from "../../dist/queue/index.js";
import * as workflow from "../../dist/workflow/index.js";
import { examplesOf, runCommands, runExample } from "../support/examples.ts";
import { numbers, writeSampleFiles } from "../support/manual.ts";
import { cluster } from "./cluster.ts";

test("the manual's examples run, with this server in place of the one that they name", async (context) => {
  const { url, path } = await cluster(context);
  const [[program], [commands]] = ["ts", "sh"].map((language) =>
    examplesOf("docs/queue.md", language).map((code) => code.replaceAll(/redis:\/\/[\w:]+/g, url)),
  );
  const load = (name) => ({ "rarefit/queue": queue, "rarefit/workflow": workflow })[name];
  await runExample(program, load, { X: numbers.X, y: numbers.y, process: { env: {} } });
  writeSampleFiles(path);
  expect(runCommands(commands, path("."))).toBe("succeeded");
  expect(existsSync(path("scored.csv"))).toBe(true);
});

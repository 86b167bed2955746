import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("the types accept steps that fit together, and reject those that do not", () => {
  const flags = "--ignoreConfig --noEmit --strict --target es2023 --module nodenext test/types/usage.ts";
  const { status, stdout } = spawnSync("node_modules/.bin/tsc", flags.split(" "), { encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const COMMAND = resolve("dist/cli/main.js");

/** A folder that lasts for one test, and the built command to run in it. */
export function workplace() {
  const folder = mkdtempSync(join(tmpdir(), "rarefit-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const rarefit = (words, input = "") =>
    spawnSync(process.execPath, [COMMAND, ...(Array.isArray(words) ? words : words.split(" "))], {
      cwd: folder,
      input,
      encoding: "utf8",
      maxBuffer: 1e9,
    });
  return { folder, path: (name) => join(folder, name), rarefit };
}

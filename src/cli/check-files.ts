// Checks a command's outputs against its inputs, against each other and for writability, before any work is done.
import {
  accessSync,
  type BigIntStats,
  constants,
  fstatSync,
  rmSync,
  statfsSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, sep } from "node:path";
import type { Command } from "commander";
import { RarefitError, show } from "../data/errors.ts";
import { fileError } from "./byte-source.ts";
import { createPartPath, listStaleParts, resolveOutputPath } from "./part-file.ts";

/** Every other flag that takes a `<file>` is an input. */
const OUTPUT_FLAGS = new Set(["--output", "--report", "--review"]);
const [STDIN, STDOUT] = [0, 1];

/** Checks the paths in a parsed command's arguments and flags. */
export function checkCommandFiles(command: Command): void {
  const [inputs, outputs]: string[][] = [[...command.args], []];
  for (const option of command.options) {
    const path = command.getOptionValue(option.attributeName()) as string | undefined;
    if (path === undefined || !(option.flags.endsWith("<file>") || option.long === "--pretrained")) continue;
    (OUTPUT_FLAGS.has(option.long!) ? outputs : inputs).push(path);
  }
  for (const output of outputs) checkOutput(output, ...inputs);
  for (const [index, output] of outputs.entries()) {
    const duplicate = outputs.slice(0, index).find((other) => isSameOutput(output, other));
    if (duplicate !== undefined)
      throw new RarefitError(
        "INVALID_OPTION",
        `The outputs ${duplicate} and ${output} are the same file. Each needs a file of its own.`,
      );
  }
}

/**
 * Throws if `output` is one of `inputs`, also through a link, or cannot be written; "-" is a standard stream. Removes
 * the partial files that killed processes left for this output.
 */
export function checkOutput(output: string, ...inputs: readonly string[]): void {
  const input = inputs.find((each) => replacesInput(output, each));
  if (input !== undefined) {
    const subject = output === "-" ? "Standard output" : `The output ${output}`;
    throw new RarefitError(
      "INVALID_OPTION",
      `${subject} is the input file${input === output || input === "-" ? "" : ` ${input}`}, which is never replaced. Choose another name.`,
    );
  }
  if (output === "-") return;
  if (output === "" || output.endsWith("/") || output.endsWith(sep) || getStats(output, STDOUT)?.isDirectory())
    throw new RarefitError("INVALID_OPTION", `The output ${show(output)} is a folder. Name a file.`);
  if (!getStats(`${dirname(output)}${sep}`, STDOUT)?.isDirectory())
    throw new RarefitError("INVALID_OPTION", `Cannot write ${output}: there is no folder ${dirname(output)}.`);
  try {
    const existing = statSync(output, { throwIfNoEntry: false });
    if (existing) accessSync(output, constants.W_OK);
    if (existing && !existing.isFile()) return;
    const target = resolveOutputPath(output);
    accessSync(dirname(target), constants.W_OK | constants.X_OK);
    removeStaleParts(target, inputs);
    checkFreeSpace(target);
  } catch (error) {
    throw fileError(`Cannot write ${output}`, error);
  }
}

/** Both full and virtual file systems report no free blocks, but some of the latter can be written, so this tries. */
function checkFreeSpace(target: string): void {
  if (statfsSync(dirname(target)).bavail > 0) return;
  const probePath = createPartPath(target);
  try {
    writeFileSync(probePath, "\n", { flag: "wx" });
  } finally {
    rmSync(probePath, { force: true });
  }
}

function removeStaleParts(target: string, inputs: readonly string[]): void {
  try {
    for (const part of listStaleParts(target)) if (!inputs.some((input) => replacesInput(part, input))) rmSync(part);
  } catch {
    // A directory that cannot be listed, or another user's file, does not prevent writing.
  }
}

/** An input that is a directory, such as a pretrained model, includes the files in it. */
function replacesInput(output: string, input: string): boolean {
  const [outputStats, inputStats] = [getStats(output, STDOUT), getStats(input, STDIN)];
  if (!outputStats?.isFile()) return false;
  if (inputStats?.isDirectory() && output !== "-")
    return resolveOutputPath(output).startsWith(resolveOutputPath(input) + sep);
  return isSameFile(outputStats, inputStats);
}

function isSameOutput(first: string, second: string): boolean {
  const stats = getStats(first, STDOUT);
  if (stats) return stats.isFile() && isSameFile(stats, getStats(second, STDOUT));
  // The default file systems of these platforms ignore case.
  const ignoresCase = process.platform === "win32" || process.platform === "darwin";
  const [firstPath, secondPath] = [first, second].map(resolveOutputPath);
  return ignoresCase ? firstPath.toLowerCase() === secondPath.toLowerCase() : firstPath === secondPath;
}

function isSameFile(first: BigIntStats, second: BigIntStats | undefined): boolean {
  return first.dev === second?.dev && first.ino === second.ino;
}

/** Follows links, and uses `descriptor` for "-". Inode numbers can exceed 53 bits. */
function getStats(path: string, descriptor: number): BigIntStats | undefined {
  try {
    return path === "-" ? fstatSync(descriptor, { bigint: true }) : statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

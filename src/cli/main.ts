#!/usr/bin/env node
import { enableCompileCache } from "node:module";
import { CommanderError } from "commander";
import { RarefitError } from "../data/errors.ts";
import { program } from "./program.ts";
import { clearProgress, interrupted, say } from "./terminal.ts";
import { asTyped } from "./wording.ts";

const BAD_DATA = 1;
const BAD_USAGE = 2;
const INTERRUPTED = 130;

function exitCodeFor(error: unknown): number {
  if (interrupted.aborted) return INTERRUPTED;
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
  if (!(error instanceof RarefitError)) throw error;
  say("error", asTyped(error.message));
  return error.code === "INVALID_OPTION" || error.code === "UNKNOWN_COLUMN" ? BAD_USAGE : BAD_DATA;
}

// A reader such as `head` may stop early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") say("error", `Cannot write to standard output: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : BAD_DATA);
});

// Notes and errors have nowhere else to go, and the work continues without them.
process.stderr.on("error", () => undefined);

// Each command imports its own modules, whose bytecode is then reused by later runs.
enableCompileCache();

try {
  await program.parseAsync();
} catch (error) {
  clearProgress();
  process.exitCode = exitCodeFor(error);
}

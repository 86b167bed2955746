import { clearLine, cursorTo } from "node:readline";
import { styleText } from "node:util";
import { printable } from "../data/align.ts";
import type { Note, Progress, Run } from "../step/job.ts";

const { stderr } = process;
const REDRAW_MILLISECONDS = 100;
const BAR_WIDTH = 24;

const interruption = new AbortController();
export const interrupted = interruption.signal;

let nextDraw = 0;

/** Runs `work` with Ctrl-C turned into an abort, so that it can clean up. Elsewhere a signal ends the process at once. */
export async function catchingSignals<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  const abort = () => interruption.abort();
  for (const signal of signals) process.once(signal, abort);
  try {
    return await work(interrupted);
  } finally {
    for (const signal of signals) process.off(signal, abort);
  }
}

export function terminalRun(threads: number | undefined): Run {
  return { threads, onProgress: stderr.isTTY ? drawProgress : undefined };
}

function drawProgress({ stage, done, total }: Progress): void {
  if (performance.now() < nextDraw) return;
  if (nextDraw === 0) process.prependOnceListener("SIGINT", clearAndStop);
  nextDraw = performance.now() + REDRAW_MILLISECONDS;
  const bar = "█".repeat(Math.round((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, "░");
  clearProgress();
  stderr.write(`${bar} ${Math.floor((100 * done) / total)}% ${printable(stage)}`);
}

/** Ctrl-C would leave the bar on screen. The signal is raised again, unless `catchingSignals` is waiting for it. */
function clearAndStop(): void {
  clearProgress();
  if (process.listenerCount("SIGINT") === 0) process.kill(process.pid, "SIGINT");
}

export function clearProgress(): void {
  if (!stderr.isTTY) return;
  cursorTo(stderr, 0);
  clearLine(stderr, 0);
}

/** A queue's URL that is typed in the wrong place is quoted as an unknown option, or as a file. */
export function withoutCredentials(message: string): string {
  return message.replace(/(rediss?:\/\/).*@/gi, "$1***@");
}

export function say(kind: "note" | "error", message: string): void {
  const title = stderr.isTTY && stderr.hasColors() ? styleText(kind === "error" ? "red" : "yellow", kind) : kind;
  stderr.write(`${title}: ${printable(withoutCredentials(message)).replaceAll("\n", "\\n")}\n`);
}

/** Prints a command's result, as text or JSON, with control characters escaped. */
export function printResult(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${printable(text)}\n`);
}

/** Escapes the control characters in UTF-8 rows that go to a terminal, except tabs and line ends. */
export async function* escapeRows(chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let pending = "";
  for await (const chunk of chunks) {
    const text = pending + decoder.decode(chunk, { stream: true });
    // The next chunk may start with the rest of a CRLF.
    pending = text.endsWith("\r") ? "\r" : "";
    yield text
      .slice(0, text.length - pending.length)
      .replaceAll("\r\n", "\n")
      .replace(/[^\t]+/g, printable);
  }
  yield printable(pending + decoder.decode());
}

/** The input's encoding, unless it is UTF-8, opens a command's summary and is not printed as a note. */
export function withEncoding(summary: string, notes: readonly Note[]): string {
  return [...notes.filter(({ code }) => code === "ENCODING").map(({ message }) => message), summary].join("\n\n");
}

const NOTES_OF_A_KIND = 3;

/** Many classes and folds can raise one kind of note many times; `--json` lists them all. */
export function sayNotes(notes: readonly Note[]): void {
  clearProgress();
  for (const kind of new Set(notes.map(({ code }) => code).filter((code) => code !== "ENCODING"))) {
    const alike = notes.filter(({ code }) => code === kind);
    for (const { message } of alike.slice(0, NOTES_OF_A_KIND)) say("note", message);
    if (alike.length > NOTES_OF_A_KIND) say("note", `... and ${alike.length - NOTES_OF_A_KIND} more like that.`);
  }
}

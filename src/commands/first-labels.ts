// The texts, labels and classes that labelling starts from.
import { fingerprintOf, type LearnerState } from "../active/state.ts";
import { range } from "../data/arrays.ts";
import { RarefitError, showAll } from "../data/errors.ts";
import { readInput } from "../data/input.ts";
import { findColumn } from "../io/batch/schema.ts";
import type { ReadOptions } from "../io/formats/format.ts";
import { ClassCounter } from "../io/infer/classes.ts";
import { readLabelledSheet } from "../io/labelled-file.ts";
import { readColumnTexts, type Sheet } from "../io/read-file.ts";
import type { Note } from "../step/job.ts";

/** Versions up to 0.4.0 kept a row of units, and took any text but UTF-8 and UTF-16 for Windows-1252. */
const READINGS: readonly (ReadOptions | undefined)[] = [
  undefined,
  { keepsSubheaders: true },
  { encoding: "windows-1252" },
  { keepsSubheaders: true, encoding: "windows-1252" },
];

/** The texts that a stored `state` was saved from, or undefined if the file does not hold them. */
export async function findStoredPool(
  openSheet: (overrides?: ReadOptions) => Promise<Sheet>,
  textReference: string,
  state: LearnerState,
): Promise<{ sheet: Sheet; texts: string[] } | undefined> {
  for (const options of READINGS) {
    const sheet = await openSheet(options).catch((error: unknown) =>
      error instanceof RarefitError ? undefined : Promise.reject(error),
    );
    if (!sheet) continue;
    const texts = readColumnTexts(sheet, findColumn(sheet.schema, textReference));
    // Those versions also dropped a last row named "Total" that held no sums.
    if (texts.length === state.rows + 1) texts.pop();
    // They also kept the carriage return of a line break in a workbook's cell.
    for (const pool of [texts, texts.map((text) => text.replaceAll(/\r?\n/g, "\r\n"))])
      if (fingerprintOf(readInput(pool)) === state.fingerprint) return { sheet, texts: pool };
  }
  return undefined;
}

export function readFirstLabels(sheet: Sheet, label: string, notes: Note[]): (string | null)[] {
  const texts = readColumnTexts(sheet, findColumn(sheet.schema, label));
  const labels = texts.map((): string | null => null);
  if (texts.every((text) => text.trim() === "")) return labels;
  const file = readLabelledSheet(sheet, { label, features: false });
  notes.push(...file.notes.filter(({ code }) => code === "LABELS_MERGED"));
  for (const [index, row] of file.layout.labelledRows.entries()) labels[row] = file.y[index];
  return labels;
}

export function checkClasses(classes: readonly string[], present: readonly string[]): void {
  const createError = (problem: string) =>
    new RarefitError("INVALID_OPTION", `${problem} Name all the classes, as in --classes yes,no.`);
  if (classes.length < 2) throw createError(`Labelling needs two classes, but has only ${showAll(classes)}.`);
  const unnamed = present.filter((label) => !classes.includes(label));
  if (unnamed.length > 0) throw createError(`The file has labels that --classes lacks: ${showAll(unnamed)}.`);
  // The labels file is CSV. Each class is counted twice, since a column whose labels all differ is refused.
  const counter = new ClassCounter({ name: "--classes", header: "", type: "untyped" }, "csv");
  counter.add({ cells: classes, indices: range(2 * classes.length).map((row) => row >> 1) });
  if (counter.finish().classes.length < classes.length)
    throw createError(`train would read some of ${showAll(classes)} as the same class, or as no label.`);
}

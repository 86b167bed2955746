import type { Answer } from "../../active/ledger.ts";
import { RarefitError } from "../../data/errors.ts";
import { findColumn } from "../../io/batch/schema.ts";
import { ANSWER_COLUMN, LABELLING_COLUMNS } from "../../io/labelling-columns.ts";
import { readColumnTexts, readSheet } from "../../io/read-file.ts";

/** The labels that someone changed in the labels file, by row of the pool. A file that is cut short gives those before the cut. */
export async function findCorrections(
  bytes: Uint8Array,
  answers: readonly Answer[],
  classes: readonly string[],
): Promise<Map<number, string>> {
  const known = new Map(answers.map(({ row, label }) => [row, label]));
  const entries = (await readLabels(bytes)) ?? (await readLabels(bytes.subarray(0, bytes.lastIndexOf(10) + 1))) ?? [];
  return new Map(
    entries.filter(([row, label]) => known.has(row) && known.get(row) !== label && classes.includes(label)),
  );
}

/** Undefined if the file cannot be read. */
async function readLabels(bytes: Uint8Array): Promise<[row: number, label: string][] | undefined> {
  try {
    const sheet = await readSheet(bytes, { name: "labels.csv", header: true });
    const [labels, rows] = [ANSWER_COLUMN, LABELLING_COLUMNS[0]].map((name) =>
      readColumnTexts(sheet, findColumn(sheet.schema, name)),
    );
    return labels.map((label, index) => [Number(rows[index]) - 1, label.trim()]);
  } catch (error) {
    if (error instanceof RarefitError) return undefined;
    throw error;
  }
}

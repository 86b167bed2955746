import type { Answer } from "../active/ledger.ts";
import { counted, RarefitError, show } from "../data/errors.ts";
import { findColumn, foldName, getNames } from "./batch/schema.ts";
import { guardFormula, quoteCell } from "./formats/csv/writer.ts";
import { ANSWER_COLUMN, LABELLING_COLUMNS, OLD_LABEL_COLUMN } from "./labelling-columns.ts";
import { readColumnTexts, type Sheet } from "./read-file.ts";

/**
 * The labels file, as CSV: each answered row with the sheet's columns, then `label`, `labelling_row` (from 1),
 * `labelling_pick` and `labelling_probability`. `omit` names columns to leave out, such as one of earlier labels.
 *
 * @example const csv = writeLabelsCsv(await readSheet(bytes, { name: file.name }), learner.answers);
 */
export function writeLabelsCsv(sheet: Sheet, answers: readonly Answer[], omit: readonly string[] = []): string {
  return createLabelsWriter(sheet, omit)(answers);
}

/** For writing the file again and again. `oldLabel` is a column of superseded labels, as one named "label" always is. */
export function createLabelsWriter(
  sheet: Sheet,
  omit: readonly string[],
  oldLabel?: string,
): (answers: readonly Answer[]) => string {
  const { schema } = sheet;
  const [allNames, decimal] = [getNames(schema), schema.dialect?.decimal ?? "."];
  const omitted = omit.map((reference) => findColumn(schema, reference));
  const kept = [...allNames.keys()].filter(
    (index) => !omitted.includes(index) && !LABELLING_COLUMNS.includes(allNames[index]),
  );
  const oldLabelColumn = oldLabel === undefined ? -1 : findColumn(schema, oldLabel);
  const names = kept.map((index) => allNames[index]);
  for (const [position, index] of kept.entries())
    if (index === oldLabelColumn || foldName(names[position]) === ANSWER_COLUMN)
      names[position] = findOldLabelName(names);
  const columns = kept.map((index) => readColumnTexts(sheet, index));
  const rowCount = sheet.readBatches().reduce((total, batch) => total + batch.rowCount, 0);
  // Spreadsheets with a decimal comma expect semicolons.
  const syntax = { delimiter: decimal === "," ? ";" : ",", hasQuotes: true };
  const joinCells = (texts: readonly string[]) =>
    texts.map((text) => quoteCell(guardFormula(text), syntax)).join(syntax.delimiter);
  const inputCells = new Map<number, string>();

  function formatLine({ row, label, pick, probability }: Answer): string {
    if (!(Number.isInteger(row) && row >= 0 && row < rowCount)) {
      const problem = `An answer is about row ${show(row)}, but the sheet has ${counted(rowCount, "row")}`;
      throw new RarefitError("SHAPE_MISMATCH", `${problem}. Pass the sheet that the pool came from.`);
    }
    const start = inputCells.getOrInsertComputed(row, () =>
      joinCells([...columns.map((texts) => texts[row].trim()), ""]),
    );
    const probabilityText = Number.isNaN(probability) ? "" : String(probability).replace(".", decimal);
    return `${start}${joinCells([String(label), String(row + 1), pick, probabilityText])}\n`;
  }
  return (answers) =>
    `${joinCells([...names, ANSWER_COLUMN, ...LABELLING_COLUMNS])}\n${answers.map(formatLine).join("")}`;
}

function findOldLabelName(takenNames: readonly string[]): string {
  let name = OLD_LABEL_COLUMN;
  for (let suffix = 2; takenNames.includes(name); suffix++) name = `${OLD_LABEL_COLUMN}_${suffix}`;
  return name;
}

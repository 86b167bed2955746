// The columns whose labels a session can start from.
import { sum } from "../../data/arrays.ts";
import { RarefitError } from "../../data/errors.ts";
import { toText } from "../../io/batch/cell.ts";
import { getNames, getReference } from "../../io/batch/schema.ts";
import { ClassCounter } from "../../io/infer/classes.ts";
import { findLabellingColumns } from "../../io/labelling-columns.ts";
import type { Sheet } from "../../io/read-file.ts";
import { type Data, sheetOf } from "./data.ts";

export interface LabelColumn {
  readonly name: string;
  readonly reference: string;
  /** Sorted. */
  readonly classes: readonly string[];
  readonly labelledRowCount: number;
  readonly unlabelledRowCount: number;
}

const MAX_LABEL_LENGTH = 100;

export async function findLabelColumns(data: Data): Promise<LabelColumn[]> {
  const sheet = await sheetOf(data);
  const names = getNames(sheet.schema);
  const excluded = findLabellingColumns(names);
  return names.flatMap((_, index) => (excluded.includes(index) ? [] : (summarizeLabels(sheet, index) ?? [])));
}

/** Undefined for a column that cannot be a label: it is empty, or has long cells or too many classes. */
function summarizeLabels({ schema, readBatches }: Sheet, index: number): LabelColumn | undefined {
  const field = schema.fields[index];
  const counter = new ClassCounter(field, schema.format);
  try {
    for (const batch of readBatches()) {
      const dictionary = batch.getColumn(index).readCells();
      if (dictionary.cells.some((cell) => toText(cell).length > MAX_LABEL_LENGTH)) return undefined;
      counter.add(dictionary);
    }
    const { classes, counts } = counter.finish();
    const labelledRowCount = sum(counts);
    const unlabelledRowCount = sum(readBatches().map(({ rowCount }) => rowCount)) - labelledRowCount;
    return { name: field.name, reference: getReference(schema, index), classes, labelledRowCount, unlabelledRowCount };
  } catch (error) {
    if (error instanceof RarefitError) return undefined;
    throw error;
  }
}

/** What a labels file records about each answer, after its label. How a row was picked gives its label away, so they are never features. */
export const LABELLING_COLUMNS = ["labelling_row", "labelling_pick", "labelling_probability"];

export const PICK_COLUMN = LABELLING_COLUMNS[1];

/** A labels file's column of answers. */
export const ANSWER_COLUMN = "label";

/** A labels file's name for the input's own labels. Further such columns get the suffixes `_2`, `_3` and so on. */
export const OLD_LABEL_COLUMN = "input_label";

export const isOldLabelColumn = (name: string): boolean => /^input_label(?:_\d+)?$/.test(name);

/**
 * The indices of the columns that are no features because labelling wrote them: the record of each pick, and the labels
 * that the answers superseded. If one of those is among `labelColumns`, the answers are no feature either.
 */
export function findLabellingColumns(names: readonly string[], labelColumns: readonly number[] = []): number[] {
  const isLabelsFile = names.includes(PICK_COLUMN);
  const predictsOldLabel = labelColumns.some((col) => isOldLabelColumn(names[col]));
  const isOtherLabel = (name: string) => isOldLabelColumn(name) || (predictsOldLabel && name === ANSWER_COLUMN);
  return [...names.keys()].filter(
    (col) =>
      LABELLING_COLUMNS.includes(names[col]) ||
      (isLabelsFile && isOtherLabel(names[col]) && !labelColumns.includes(col)),
  );
}

/** Whether a cell of that column says that its row is in the uniform sample. */
export const isAuditPick = (cell: string): boolean => /^audit(?:-reused)?$/i.test(cell);

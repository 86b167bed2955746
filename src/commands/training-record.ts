import type { Input } from "../data/input.ts";
import type { LabelledCsv } from "../io/labelled-file.ts";
import { recordTraining, type TrainedColumn, type TrainingRecord } from "../workflow/model-file/training.ts";

/**
 * Records the rows `X` that a model was trained on, and how their file was read, so that new files are read alike.
 *
 * @example const bytes = await saveModel({ ...model, training: recordFileTraining(file, file.X) });
 */
export function recordFileTraining({ layout: { survey } }: LabelledCsv, X: Input): TrainingRecord {
  const { fields, hasHeader, dialect } = survey.schema;
  const { delimiter = ",", decimal = "." } = dialect ?? {};
  const features = new Map(survey.columns.map((column) => [column.name, column]));

  function describeColumn(column: TrainedColumn): TrainedColumn {
    const feature = features.get(column.name);
    const { order, firstYear } = feature?.convention ?? {};
    return {
      ...column,
      position: feature?.index,
      ...(order && { dateOrder: order }),
      ...(firstYear && { firstYear }),
      ...(feature?.decimal && feature.decimal !== decimal && { decimal: feature.decimal }),
    };
  }
  const [record, [position]] = [recordTraining(X), survey.labelColumns];
  const file = {
    label: { name: fields[position].name, position },
    width: fields.length,
    hasHeader,
    delimiter,
    decimal,
  };
  return { ...record, columns: record.columns.map(describeColumn), file };
}

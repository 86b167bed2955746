export {
  type LabelledCsv,
  type LabelledFile,
  readLabelledCsv,
  readLabelledFile,
  readMultiLabelCsv,
} from "./labelled-file.ts";
export type { CsvOptions, FileOptions, MultiLabelCsvOptions } from "./options.ts";
export { readSheet } from "./read-file.ts";
export { writeLabelsCsv } from "./write-labels.ts";
export { writeResampledCsv, writeResampledFile } from "./write-resampled.ts";

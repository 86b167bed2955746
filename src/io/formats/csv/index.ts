import type { Schema } from "../../batch/schema.ts";
import type { FileFormat } from "../format.ts";
import { openCsv } from "./reader.ts";
import { createCsvWriter } from "./writer.ts";

const hasTabs = ({ dialect }: Schema) => dialect?.delimiter === "\t";

export const csvFormat: FileFormat = {
  open: openCsv,
  createWriter: (schema) => createCsvWriter(schema, hasTabs(schema) ? "," : undefined),
};

export const tsvFormat: FileFormat = {
  open: openCsv,
  createWriter: (schema) => createCsvWriter(schema, hasTabs(schema) ? undefined : "\t"),
};

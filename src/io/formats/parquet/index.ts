import type { FileFormat } from "../format.ts";
import { openParquet } from "./reader.ts";
import { createWriter } from "./writer.ts";

export const parquetFormat: FileFormat = { open: openParquet, createWriter, needsColumnTypes: true };

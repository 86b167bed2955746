import type { FileFormat } from "../format.ts";
import { openWorkbook } from "./read.ts";
import { checkBatch, createWriter } from "./write.ts";

export const xlsxFormat: FileFormat = { open: openWorkbook, createWriter, checkBatch };

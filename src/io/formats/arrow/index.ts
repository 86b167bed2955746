import type { FileFormat } from "../format.ts";
import { openArrow } from "./read.ts";
import { createArrowWriter } from "./write.ts";

export const arrowFormat: FileFormat = { open: openArrow, createWriter: createArrowWriter, needsColumnTypes: true };

import { show } from "../../../data/errors.ts";
import { toText } from "../../batch/cell.ts";
import { createCellCheck } from "../check-cells.ts";
import type { FileFormat } from "../format.ts";
import { openArff } from "./read.ts";
import { createArffWriter } from "./write.ts";

export const arffFormat: FileFormat = {
  open: openArff,
  createWriter: (schema) => createArffWriter(schema, false),
  needsColumnTypes: true,
};

export const keelFormat: FileFormat = {
  ...arffFormat,
  createWriter: (schema) => createArffWriter(schema, true),
  checkBatch: createCellCheck("KEEL holds no commas or line breaks", (cell) =>
    /[,\r\n]/.test(toText(cell)) ? show(toText(cell)) : undefined,
  ),
};

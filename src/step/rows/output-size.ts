import { showBytes } from "../../data/arrays.ts";
import { counted, RarefitError } from "../../data/errors.ts";
import type { Data, Input } from "../../data/input.ts";
import type { Labels } from "../../data/labels.ts";

/** Typed arrays are backed lazily, so the system would grant more than it has and end the process later. */
const MAX_OUTPUT_BYTES = 16e9;
/** Plain arrays live on the JavaScript heap, and filling that cannot be caught. */
const MAX_PLAIN_OUTPUT_BYTES = 2e9;
const BOOKKEEPING_BYTES_PER_ROW = 48;
const MAX_PLAIN_LABELS = 1e8;

/** Without `data`, only the plan for so many rows must fit, and not the rows themselves. */
export function checkOutputSize(sampler: string, X: Input, y: Labels, data: Data | undefined, rows: number): void {
  const bytes = rows * ((data ? bytesPerRow(data) : 0) + BOOKKEEPING_BYTES_PER_ROW);
  const limit = Array.isArray(X) ? MAX_PLAIN_OUTPUT_BYTES : MAX_OUTPUT_BYTES;
  if (bytes <= limit && (rows <= MAX_PLAIN_LABELS || !Array.isArray(y))) return;
  throw new RarefitError(
    "OUT_OF_MEMORY",
    `${sampler} would return ${counted(rows, "row")} (${showBytes(bytes)}), which is more than fits in memory. Ask for fewer with strategy, or make them in batches, with balancedBatches().`,
  );
}

function bytesPerRow(data: Data): number {
  if (data.kind === "table") return 8 * data.columns.length;
  if (data.kind === "dense") return data.cols * data.data.BYTES_PER_ELEMENT;
  // A blend may hold the entries of both its parents.
  return (2 * (data.data.byteLength + data.indices.byteLength)) / data.rows;
}

import { range, sum } from "../../data/arrays.ts";
import type { Matrix, Sparse } from "../../data/matrix.ts";
import { copyRows, countEntries, emptyDense, emptySparse, trimmed } from "../../data/take.ts";
import type { Job } from "../job.ts";
import { writeBlends } from "./blend.ts";
import { withFirstRows } from "./origin.ts";
import type { Addition } from "./plan.ts";
import { writeVariations } from "./vary.ts";

/** Carries out a plan on a matrix. Page faults on the output dominate, so it is allocated once and touched once. */
export async function writeMatrix(
  X: Matrix,
  keep: Int32Array,
  additions: readonly Addition[],
  job: Job,
  spare?: ArrayBuffer,
): Promise<Matrix> {
  const parts: Addition[] = [{ kind: "copies", source: keep }, ...additions];
  const rows = sum(parts.map((part) => part.source.length));
  const output =
    X.kind === "dense"
      ? emptyDense(X, rows, spare)
      : emptySparse(X, rows, sum(parts.map((part) => mostEntries(X, part))));

  for (const [part, first] of withFirstRows(parts, 0)) {
    if (part.kind === "blends") {
      await writeBlends(output, first, X, part, job);
      continue;
    }
    const [from, picks] = part.kind === "rows" ? [part.X as Matrix, range(part.X.rows)] : [X, part.source];
    await job.inRanges(undefined, picks.length, (start, end) =>
      part.kind === "variations"
        ? writeVariations(output, first, X, part, start, end)
        : copyRows(output, first + start, from, picks.subarray(start, end)),
    );
    await job.checkpoint("writing rows", first + picks.length, rows);
  }

  return output.kind === "dense" ? output : trimmed(output);
}

function mostEntries(X: Sparse, part: Addition): number {
  if (part.kind === "rows") return (part.X as Sparse).data.length;
  if (part.kind === "variations") return part.source.length * part.columns.length;
  return countEntries(X, part.source) + (part.kind === "blends" ? countEntries(X, part.partner) : 0);
}

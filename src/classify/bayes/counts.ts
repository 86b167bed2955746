// Multinomial naive Bayes, and its complement form (Rennie, Shih, Teevan and Karger 2003). Both are linear in the counts.
import { listOf } from "../../data/arrays.ts";
import { zeros } from "../../data/matrix.ts";
import type { Job } from "../../step/job.ts";
import { kernel } from "../../wasm/generated/linear.ts";
import { portableMath } from "../../wasm/math.ts";
import type { Examples } from "../features.ts";
import { inBatches, type LinearModel } from "../linear.ts";

export interface Tally {
  /** For each class, its weighted sum of each column, and then its weight. */
  readonly totals: Float64Array;
  readonly classes: number;
  readonly cols: number;
  readonly mayBeNegative: boolean;
}

export function tally({ X, codes, classes, weights }: Examples, job: Job): Promise<Tally> {
  return kernel.borrow(async (instance) => {
    const { wasm, heap } = instance;
    const totals = heap.zeros(Float64Array, classes * (X.cols + 1));
    const mayBeNegative = await inBatches(instance, X, { stage: "fitting" }, job, (start, end) => {
      const own = [
        heap.copy(Int32Array, codes.subarray(start, end)),
        heap.copy(Float64Array, weights.subarray(start, end)),
      ];
      wasm.tallyRows(totals.pointer, own[0].pointer, own[1].pointer, end - start);
    });
    return { totals: totals.view().slice(), classes, cols: X.cols, mayBeNegative };
  });
}

/** Each of `groups` is the columns of one multinomial distribution. Other columns get no coefficients. */
export function fitCounts(
  tallied: Tally,
  groups: readonly Int32Array[],
  alpha: number,
  isComplement: boolean,
): LinearModel {
  const { log } = portableMath();
  const { totals, classes, cols } = tallied;
  const stride = cols + 1;
  if (isComplement) complement(totals, stride);
  const coefficients = zeros(classes === 2 ? 1 : classes, cols);
  const [{ data }, sign] = [coefficients, isComplement ? -1 : 1];
  for (const group of groups) {
    const sizes = listOf(classes, (code) => totalOf(totals.subarray(code * stride), group) + alpha * group.length);
    // Of two classes, the second's shares are taken relative to the first's.
    const base = classes === 2 ? totals.subarray(0, cols) : undefined;
    for (let output = 0; output < coefficients.rows; output++) {
      const counts = totals.subarray((base ? 1 : output) * stride);
      const scale = base ? sizes[0] / sizes[1] : 1 / sizes[output];
      for (let place = 0; place < group.length; place++) {
        const col = group[place];
        data[output * cols + col] = sign * log((scale * (counts[col] + alpha)) / (base ? base[col] + alpha : 1));
      }
    }
  }
  return { coefficients, intercepts: new Float64Array(coefficients.rows) };
}

function totalOf(counts: Float64Array, group: Int32Array): number {
  let total = 0;
  for (let place = 0; place < group.length; place++) total += counts[group[place]];
  return total;
}

/** Gives each class the counts of all the others. */
function complement(counts: Float64Array, cols: number): void {
  for (let col = 0; col < cols; col++) {
    let total = 0;
    for (let entry = col; entry < counts.length; entry += cols) total += counts[entry];
    for (let entry = col; entry < counts.length; entry += cols) counts[entry] = total - counts[entry];
  }
}

import { listOf } from "../data/arrays.ts";
import type { Exports } from "../wasm/generated/linear.ts";
import type { Instance } from "../wasm/kernel.ts";

/** A smooth convex function. Vectors are views of the kernel's memory, so `byteOffset` is their pointer. */
export interface Objective {
  /** Returns the value at `point`, and writes the gradient there. */
  readonly evaluate: (gradient: Float64Array, point: Float64Array) => Promise<number>;
  /** Multiplies by a cheap guess at the inverse Hessian near the point last evaluated. */
  readonly precondition: (output: Float64Array, vector: Float64Array) => void;
}

export interface Stopping {
  /** Stop when a further step promises less than this share of the value. */
  readonly tol: number;
  readonly maxIter: number;
  /** Give up when the line search needs a step shorter than this fraction of the proposed one. Default 0. */
  readonly minStepLength?: number;
  readonly onIteration?: (iteration: number) => Promise<void>;
}

export interface Minimum {
  /** A view of the kernel's memory. */
  readonly point: Float64Array;
  readonly value: number;
  readonly iterations: number;
  readonly converged: boolean;
  /** The search ended at `minStepLength`, and `point` is unusable. */
  readonly isStalled?: true;
}

/** A past move of `-length * direction`, and by how much the gradient fell on the way. */
interface Move {
  readonly direction: Float64Array;
  readonly change: Float64Array;
  readonly length: number;
  /** direction · change */
  readonly curvature: number;
}

const REMEMBERED_MOVES = 5;
const SUFFICIENT_DECREASE = 1e-4;

/** Preconditioned L-BFGS (Liu and Nocedal 1989). The objective must not allocate kernel memory. */
export async function minimize(
  { wasm, heap }: Instance<Exports>,
  objective: Objective,
  start: Float64Array,
  { tol, maxIter, minStepLength = 0, onIteration }: Stopping,
): Promise<Minimum> {
  const blocks = listOf(2 * REMEMBERED_MOVES + 5, () => heap.zeros(Float64Array, start.length));
  const [point, gradient, scratch, ...spare]: Float64Array[] = blocks.map((block) => block.view());
  const dot = (a: Float64Array, b: Float64Array) => wasm.dot(a.byteOffset, b.byteOffset, start.length);
  const addScaled = (target: Float64Array, values: Float64Array, factor: number) =>
    wasm.addScaled(target.byteOffset, target.byteOffset, values.byteOffset, factor, start.length);
  const moves: Move[] = [];

  /** The two-loop recursion: the gradient times the inverse Hessian that the moves imply. It overwrites `work`. */
  function findDirection(direction: Float64Array, work: Float64Array): void {
    let scale = 1;
    if (moves.length > 0) {
      objective.precondition(scratch, moves[0].change);
      scale = (moves[0].length * moves[0].curvature) / dot(scratch, moves[0].change);
    }
    work.set(gradient);
    const shares = moves.map((move) => {
      const share = dot(move.direction, work) / move.curvature;
      addScaled(work, move.change, -share);
      return share;
    });
    objective.precondition(scratch, work);
    addScaled(direction.fill(0), scratch, scale);
    for (const [age, move] of [...moves.entries()].toReversed()) {
      addScaled(direction, move.direction, shares[age] * move.length - dot(move.change, direction) / move.curvature);
    }
  }

  point.set(start);
  let value = await objective.evaluate(gradient, point);
  for (let iterations = 0; ; iterations++) {
    const [direction, change] = spare.splice(0, 2);
    findDirection(direction, change);
    const promised = dot(gradient, direction);
    const converged = !(promised > tol * value);
    if (converged || iterations === maxIter) return { point, value, iterations, converged };
    await onIteration?.(iterations);

    const before = value;
    change.set(gradient);
    let length = 1;
    for (let taken = 0; ;) {
      addScaled(point, direction, taken - length);
      taken = length;
      value = await objective.evaluate(gradient, point);
      if (value < before - SUFFICIENT_DECREASE * length * promised) break;
      // Only rounding keeps so short a move from helping.
      if (length * promised < Number.EPSILON * before) return { point, value, iterations, converged: true };
      // Back off to the low point of a parabola.
      length *= Math.max(0.1, (length * promised) / (2 * (value - before + length * promised)) || 0);
      if (length < minStepLength) return { point, value, iterations, converged: false, isStalled: true };
    }

    addScaled(change, gradient, -1);
    const curvature = dot(direction, change);
    if (curvature > 0) moves.unshift({ direction, change, length, curvature });
    else spare.push(direction, change);
    for (const old of moves.splice(REMEMBERED_MOVES)) spare.push(old.direction, old.change);
  }
}

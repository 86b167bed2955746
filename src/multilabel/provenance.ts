// Records how a multi-label sampler's output derives from the real data, so that `perLabel` can undo the prior shift.
import { indicesWhere } from "../data/arrays.ts";
import { isResampled } from "../data/resampled.ts";
import { followOrigin } from "../step/rows/origin.ts";
import { type Origin, OriginKind } from "../step/rows/plan.ts";
import type { LabelSets } from "./label-sets.ts";

export interface Provenance {
  /** In terms of the real data, through any number of samplers. */
  readonly origin: Origin;
  /** Of the real data. */
  readonly sets: LabelSets;
  readonly weights: Float64Array | undefined;
}

/** Null for resampled data whose relation to the real data is unknown. */
const provenances = new WeakMap<object, Provenance | null>();

/**
 * Undefined for data that is not known to be resampled. Null if it is, but no multi-label sampler returned `X` or `Y`, or
 * if `sets`, which were read from `Y`, no longer match that output.
 */
export function findProvenance(X: object, Y: object, sets: LabelSets): Provenance | null | undefined {
  const provenance = provenances.get(provenances.has(Y) ? Y : X);
  if (provenance === undefined && isResampled(X, Y)) return null;
  return provenance && (matchesOutput(provenance, sets) ? provenance : null);
}

/** `step` describes one sampler's run, and `earlier` its input. */
export function recordProvenance(
  output: { readonly X: object; readonly y: object },
  step: Provenance,
  earlier: Provenance | null | undefined,
): void {
  const { kind } = step.origin;
  const isUnchanged = kind.length === step.sets.starts.length - 1 && kind.at(-1) === OriginKind.original;
  if (isUnchanged && earlier === undefined) return;
  const provenance =
    earlier === undefined ? step : earlier && { ...earlier, origin: followOrigin(earlier.origin, step.origin) };
  provenances.set(output.X, provenance).set(output.y, provenance);
}

function matchesOutput({ origin: { kind, source }, sets: real }: Provenance, sets: LabelSets): boolean {
  return (
    sets.none === real.none &&
    sets.starts.length === kind.length + 1 &&
    kind.every((value, row) => value === OriginKind.synthetic || getSetKey(sets, row) === getSetKey(real, source[row]))
  );
}

function getSetKey({ starts, labels }: LabelSets, row: number): string {
  return labels.subarray(starts[row], starts[row + 1]).join();
}

/** The output rows that are real, and together stand for the real data. */
export interface RealRows {
  readonly origin: Origin;
  readonly realRows: Int32Array;
  /** For each of `realRows`: how many real rows with its label set it stands for. It exceeds 1 after under-sampling. */
  readonly multiplicities: Float64Array;
  /** For each label: the numbers of real rows without it and with it. Rows of weight 0 are not counted. */
  readonly countsByLabel: readonly (readonly [number, number])[];
}

export function findRealRows({ origin, sets, weights }: Provenance): RealRows {
  const { kind, source } = origin;
  const weightedRows = indicesWhere(sets.starts.length - 1, (row) => weights?.[row] !== 0);
  const rows = indicesWhere(kind.length, (row) => kind[row] === OriginKind.original && weights?.[source[row]] !== 0);
  const labelCounts = new Int32Array(sets.counts.length);
  for (const row of weightedRows)
    for (let entry = sets.starts[row]; entry < sets.starts[row + 1]; entry++) labelCounts[sets.labels[entry]]++;

  const keys = Array.from(rows, (row) => getSetKey(sets, source[row]));
  const realBySet = Map.groupBy(weightedRows, (row) => getSetKey(sets, row));
  const keptBySet = Map.groupBy(keys, (key) => key);
  const multiplicities = Float64Array.from(keys, (key) => realBySet.get(key)!.length / keptBySet.get(key)!.length);
  const countsByLabel = Array.from(labelCounts, (count) => [weightedRows.length - count, count] as const);
  return { origin, realRows: rows, multiplicities, countsByLabel };
}

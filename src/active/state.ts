import { counted, isRecord, RarefitError, show } from "../data/errors.ts";
import type { Data } from "../data/input.ts";
import { isLabel } from "../data/labels.ts";
import { scramble } from "../data/random.ts";
import type { Event } from "./ledger.ts";
import type { Settings } from "./options.ts";

export const STATE_FORMAT = 1;

/** A labelling session as plain JSON. It holds no row of the pool. */
export interface LearnerState {
  readonly format: number;
  readonly rows: number;
  readonly fingerprint: string;
  readonly settings: Settings;
  /** How many of the first events came from `labels`, and cannot be undone. */
  readonly given: number;
  readonly events: readonly Event[];
}

/** 64 bits that tell a pool from a changed or reordered one. They guard against accidents, not against forgery. */
export function fingerprintOf(pool: Data): string {
  let [low, high] = [pool.rows, 0];
  const add = (word: number) => {
    low = Math.imul(low ^ word, 0x21f0aaad);
    low ^= low >>> 15;
    high = (Math.imul(high, 31) + low) | 0;
  };
  const cell = new Float64Array(1);
  const halves = new Int32Array(cell.buffer);
  const addAll = (values: ArrayLike<unknown>) => {
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (typeof value === "string") {
        for (let unit = 0; unit < value.length; unit++) add(value.charCodeAt(unit));
        add(-1);
      } else if (value === null || Number.isNaN(value)) {
        // The bits of NaN differ between engines.
        add(-2);
      } else {
        cell[0] = Number(value) + 0;
        add(halves[0]);
        add(halves[1]);
      }
    }
  };
  if (pool.kind === "table") {
    for (const column of pool.columns) {
      addAll(column.values);
      if (column.kind === "category") addAll(column.levels);
    }
  } else {
    for (const values of pool.kind === "sparse" ? [pool.data, pool.indices, pool.indptr] : [pool.data]) addAll(values);
  }
  return [low, high].map((bits) => (scramble(bits) >>> 0).toString(16).padStart(8, "0")).join("");
}

/** Throws unless `state` is whole, and was saved from this very pool. */
export function checkState(state: LearnerState, rows: number, fingerprint: string): void {
  const refuse = (problem: string) => new RarefitError("INVALID_OPTION", `activeLearner: state ${problem}`);
  if (state.format > STATE_FORMAT)
    throw refuse(`has format ${show(state.format)}, but this version reads only ${STATE_FORMAT}. Update rarefit.`);
  const { format, settings, events, given } = state;
  const isCount = (value: unknown, most: number) =>
    Number.isInteger(value) && Number(value) >= 0 && Number(value) <= most;
  if (format !== STATE_FORMAT || !isRecord(settings) || !Array.isArray(events) || !isCount(given, events.length))
    throw refuse("is not what save() returned. Pass that object, or JSON.parse of its JSON.");
  if (state.rows !== rows || state.fingerprint !== fingerprint) {
    const other = state.rows === rows ? "other or reordered rows" : `${counted(state.rows, "row")}, not ${rows}`;
    throw new RarefitError(
      "SHAPE_MISMATCH",
      `activeLearner: state was saved from a pool of ${other}. Pass the same pool, or start anew and pass the answers as labels.`,
    );
  }

  const seen = new Set<number>();
  const isSound = (event: Event) => {
    if (!isRecord(event) || !isCount(event.row, rows - 1)) return false;
    const isNew = seen.size < seen.add(event.row).size;
    if (event.kind === "answered")
      return (event.label === null || isLabel(event.label)) && [undefined, "search", "given"].includes(event.pick);
    const { kind, pick, probability, tosses, audited } = event;
    const isChance = probability === null || (probability > 0 && probability <= 1);
    const isInRange = isCount(tosses, 2 * rows) && isCount(audited, seen.size);
    return kind === "drawn" && isNew && ["audit", "strategy"].includes(pick) && isChance && isInRange;
  };
  const damaged = (events as readonly Event[]).findIndex((event) => !isSound(event));
  if (damaged >= 0) throw refuse(`is damaged at event ${damaged}. Pass it as save() returned it.`);
}

import { argMax, argMin, sum } from "../data/arrays.ts";
import { counted, isRecord, RarefitError, show, showAll } from "../data/errors.ts";
import { type Classes, valuesByClass } from "../data/labels.ts";
import * as option from "../step/option.ts";
import type { SamplerCall } from "../step/sampler.ts";

export const CLASS_CHOICES = ["auto", "minority", "majority", "not minority", "not majority", "all"] as const;

export type ClassChoice = (typeof CLASS_CHOICES)[number];

/**
 * How many rows each class should end with.
 *
 * - A name chooses classes, which grow to the largest or shrink to the smallest. "auto" means all that can.
 * - A ratio above 0 and up to 1 is smallest : largest afterwards.
 * - `{ counts }` gives rows by label. Classes that it leaves out stay as they are.
 * - `{ percent }` is Chawla's: over-sampling at 200 adds two rows for each rare one; under-sampling at 200 leaves
 *   half as many rows as the smallest class has.
 */
export type Strategy =
  | ClassChoice
  | number
  | { readonly counts: Readonly<Record<string, number>> }
  | { readonly percent: number };

export type Direction = "over" | "under";

export interface SamplingOptions {
  /** How many rows each class should end with. Default "auto": all alike. */
  readonly strategy: Strategy;
  /** Default 0. */
  readonly seed: number;
}

/** What a strategy is applied to. A sampler's call is one. */
export interface Counted extends Pick<SamplerCall<Pick<SamplingOptions, "strategy">>, "name" | "options" | "job"> {
  readonly labels: Pick<Classes, "classes" | "counts">;
  readonly checkOutputRows?: (rows: number) => void;
}

/** Rounds down, but 100 * 0.29 is 28.999999999999996, and must give 29 rows. */
export function wholeRows(rows: number): number {
  return Math.floor(rows * (1 + 1e-12));
}

export function samplingOptions(direction: Direction): {
  strategy: option.Option<Strategy>;
  seed: option.Option<number>;
} {
  const choices = CLASS_CHOICES.filter((name) => name !== (direction === "over" ? "majority" : "minority"));
  const accepts = (value: unknown): boolean => {
    if (typeof value === "number") return value > 0 && value <= 1;
    if (!isRecord(value)) return choices.includes(value as ClassChoice);
    if (Object.keys(value).length !== 1) return false;
    if (isRecord(value.counts)) return Object.values(value.counts).every(option.integer(1).accepts);
    return option.positive(1).accepts(value.percent);
  };
  const expected = `${showAll(choices)}, a ratio above 0 and up to 1, { counts } of whole numbers from 1 by label, or { percent }`;
  return { strategy: { fallback: "auto", expected, accepts, choices }, seed: option.seed() };
}

/** For each class, whether the name chooses it. */
export function chosenClasses(choice: ClassChoice, counts: Int32Array, direction: Direction): boolean[] {
  const name = choice === "auto" ? (direction === "over" ? "not majority" : "not minority") : choice;
  const named = name.endsWith("majority") ? argMax(counts) : argMin(counts);
  return Array.from(counts, (_, code) => name === "all" || (code === named) !== name.startsWith("not"));
}

/** The number of rows that each class must end with. No class is emptied, or changed against the direction. */
export function targetCounts(call: Counted, direction: Direction): number[] {
  const { name, labels, options, job } = call;
  const wanted = wantedCounts(options.strategy, call, direction);
  const targets = Array.from(labels.counts, (count, code) => {
    const target = wholeRows(wanted[code] ?? count);
    return direction === "over" ? Math.max(count, target) : Math.max(1, Math.min(count, target));
  });
  if (direction === "over") call.checkOutputRows?.(sum(targets));
  if (sum(targets) === sum(labels.counts))
    job.note("STRATEGY_ALREADY_MET", `${name} changed nothing: the classes already meet the strategy.`);
  return targets;
}

function wantedCounts(
  strategy: Strategy,
  { name, labels: { classes, counts } }: Counted,
  direction: Direction,
): (number | undefined)[] {
  const isOver = direction === "over";
  const [smallest, largest] = [counts[argMin(counts)], counts[argMax(counts)]];
  if (typeof strategy === "number") return classes.map(() => (isOver ? largest * strategy : smallest / strategy));
  if (typeof strategy === "string") {
    return chosenClasses(strategy, counts, direction).map((isChosen) =>
      isChosen ? (isOver ? largest : smallest) : undefined,
    );
  }
  if ("percent" in strategy) {
    const share = strategy.percent / 100;
    return chosenClasses("auto", counts, direction).map((isChosen, code) =>
      isChosen ? (isOver ? counts[code] * (1 + share) : smallest / share) : undefined,
    );
  }

  const given = valuesByClass(strategy.counts, classes, `${name}: strategy.counts`);
  const code = given.findIndex(
    (count, index) => count !== undefined && (isOver ? count < counts[index] : count > counts[index]),
  );
  if (code < 0) return given;
  const rule = isOver ? "only adds rows. Use an under-sampler" : "only removes rows. Use an over-sampler";
  throw new RarefitError(
    "INVALID_OPTION",
    `${name}: strategy.counts asks for ${counted(given[code]!, "row")} of class ${show(classes[code])}, which has ${counts[code]}, but this sampler ${rule} for that class.`,
  );
}

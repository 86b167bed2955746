// The points of the curves, for the rare classes against the rest.
import { RarefitError } from "../data/errors.ts";
import { weightByCode } from "../data/weights.ts";
import { sweep, type Sweep } from "../metrics/ranking.ts";
import type { Comparison, Details } from "../workflow/comparison.ts";

export type Tested = Details["entrants"][number];

/** Each pair of a tested row and a rare class, as one question of yes or no. */
export interface RareCases {
  readonly isTrue: Int32Array;
  readonly isPredicted: Uint8Array;
  readonly probabilities: Float64Array;
}

export interface Point {
  readonly recall: number;
  readonly precision: number;
  readonly falseAlarms: number;
}

export interface Trace {
  readonly points: readonly Point[];
  /** Where the entrant's own decisions put it. Precision is NaN if it never predicts a rare class. */
  readonly operating: Point;
}

/** A curve keeps two points for each such step of recall or of false alarms. */
const STEPS = 80;

export function detailsOf({ details }: Comparison): Details {
  if (details) return details;
  throw new RarefitError(
    "INVALID_INPUT",
    "The comparison has no details to report. Call compare with { details: true }.",
  );
}

/** Leaves out the cases whose probability is not a finite number. */
export function rareCases(comparison: Comparison, { predicted, probabilities: { data, cols } }: Tested): RareCases {
  const { truth } = detailsOf(comparison);
  const codes = rareCodes(comparison);
  const most = truth.length * codes.length;
  const [isTrue, isPredicted, probabilities] = [new Int32Array(most), new Uint8Array(most), new Float64Array(most)];
  let size = 0;
  for (let row = 0; row < truth.length; row++) {
    for (const code of codes) {
      if (!Number.isFinite(data[row * cols + code])) continue;
      isTrue[size] = Number(truth[row] === code);
      isPredicted[size] = Number(predicted[row] === code);
      probabilities[size++] = data[row * cols + code];
    }
  }
  return {
    isTrue: isTrue.subarray(0, size),
    isPredicted: isPredicted.subarray(0, size),
    probabilities: probabilities.subarray(0, size),
  };
}

/** Undefined unless some cases are true and some are not. */
export function traceOf({ isTrue, isPredicted, probabilities }: RareCases): Trace | undefined {
  let [all, found, flagged] = [0, 0, 0];
  for (let place = 0; place < isTrue.length; place++) {
    all += isTrue[place];
    found += isTrue[place] & isPredicted[place];
    flagged += isPredicted[place];
  }
  const others = isTrue.length - all;
  if (all === 0 || others === 0) return undefined;
  const scored = { label: true, code: 1, codes: isTrue, weights: undefined, scores: probabilities };
  return {
    points: sweep("comparisonReport", scored, thinned),
    operating: pointAt(found, flagged - found, all, others),
  };
}

/** The curve of a guess that knows only how common each class is. For pooled classes it lies above the diagonal. */
export function guessingPoints(comparison: Comparison): Point[] {
  const { truth } = detailsOf(comparison);
  const counts = weightByCode(truth, comparison.classes.length, undefined);
  const sizes = Float64Array.from(rareCodes(comparison), (code) => counts[code]).toSorted((a, b) => b - a);
  let found = 0;
  const positives = sizes.map((size) => (found += size));
  return thinned({ positives, negatives: positives.map((right, cut) => (cut + 1) * truth.length - right) });
}

function rareCodes({ classes, rareClasses }: Comparison): number[] {
  return classes.flatMap(({ label }, code) => (rareClasses.includes(label) ? [code] : []));
}

function pointAt(right: number, wrong: number, all: number, others: number): Point {
  return { recall: right / all, precision: right / (right + wrong), falseAlarms: wrong / others };
}

function thinned({ positives, negatives }: Omit<Sweep, "thresholds">): Point[] {
  const [all, others] = [positives.at(-1)!, negatives.at(-1)!];
  const at = (cut: number) => pointAt(positives[cut], negatives[cut], all, others);
  const step = (cut: number) =>
    Math.floor((STEPS * positives[cut]) / all) + Math.floor((STEPS * negatives[cut]) / others);
  const points = [{ ...at(0), recall: 0, falseAlarms: 0 }];
  // Beyond either end a step is NaN, so both ends are kept.
  for (let cut = 0; cut < positives.length; cut++) if (step(cut - 1) !== step(cut + 1)) points.push(at(cut));
  return points;
}

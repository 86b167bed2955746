import type { RareCases } from "./rare-cases.ts";

export interface CalibrationBin {
  readonly predicted: number;
  readonly observed: number;
  readonly low: number;
  readonly high: number;
}

/** Finer near 0, where nearly all the probabilities of a rare class lie. */
const BIN_ENDS = [0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, Infinity];
const [LEAST_CASES, LEAST_RARE_CASES] = [15, 3];

/** A bin with too few cases, or too few rare ones both expected and seen, is joined to its neighbour. */
export function calibrationBins({ isTrue, probabilities }: RareCases): CalibrationBin[] {
  const bins = BIN_ENDS.map(() => ({ cases: 0, expected: 0, seen: 0 }));
  for (let place = 0; place < isTrue.length; place++) {
    let bin = 0;
    while (probabilities[place] >= BIN_ENDS[bin]) bin++;
    bins[bin].cases++;
    bins[bin].expected += probabilities[place];
    bins[bin].seen += isTrue[place];
  }
  for (let bin = 0; bin < bins.length && bins.length > 1;) {
    const { cases, expected, seen } = bins[bin];
    if (cases >= LEAST_CASES && Math.max(expected, seen) >= LEAST_RARE_CASES) bin++;
    else {
      bins.splice(bin, 1);
      const neighbour = bins[bin] ?? bins[bin - 1];
      neighbour.cases += cases;
      neighbour.expected += expected;
      neighbour.seen += seen;
    }
  }
  return bins
    .filter(({ cases }) => cases > 0)
    .map(({ cases, expected, seen }) => ({
      predicted: expected / cases,
      observed: seen / cases,
      ...wilson(seen, cases),
    }));
}

/** Wilson's (1927) 95% interval of a share, which holds up near 0. */
function wilson(seen: number, cases: number): { low: number; high: number } {
  const z = 1.96;
  const centre = (seen + (z * z) / 2) / (cases + z * z);
  const margin = (z * Math.sqrt((seen * (cases - seen)) / cases + (z * z) / 4)) / (cases + z * z);
  return { low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}

// Rows by class or label, before and after resampling.
import { alignColumns } from "../data/align.ts";
import { encodeLabels } from "../data/labels.ts";

interface Change {
  readonly before: number;
  readonly after: number;
}

export interface LabelCount extends Change {
  readonly label: string;
}

type Flags = readonly (readonly number[])[];

/** Samplers empty no class, so both lists have the same ones. */
export function countClasses(given: readonly string[], resampled: readonly string[]): LabelCount[] {
  const [before, after] = [given, resampled].map((labels) => encodeLabels(labels));
  return before.classes.map((label, code) => ({ label, before: before.counts[code], after: after.counts[code] }));
}

export function countLabels(
  names: readonly string[],
  given: Flags,
  resampled: Flags,
): { labels: LabelCount[]; none: Change } {
  const change = (test: (flags: readonly number[]) => boolean) => ({
    before: given.filter(test).length,
    after: resampled.filter(test).length,
  });
  return {
    labels: names.map((label, col) => ({ label, ...change((flags) => flags[col] === 1) })),
    none: change((flags) => !flags.includes(1)),
  };
}

export function formatCounts(title: string, counts: readonly LabelCount[]): string {
  return alignColumns([
    [title, "before", "after"],
    ...counts.map(({ label, before, after }) => [label, String(before), String(after)]),
  ]);
}

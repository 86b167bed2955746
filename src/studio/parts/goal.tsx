import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Metrics } from "../../validate/evaluate.ts";
import { METRIC_TITLES } from "../../workflow/names.ts";
import { Select } from "./controls.tsx";

/** What comparisons are ranked by, and models tuned for. */
export const goal = signal<keyof Metrics>("macroF1");

export function GoalSelect(): JSX.Element {
  const choose = (name: string | undefined) => (goal.value = name as keyof Metrics);
  return <Select label="Goal" value={goal.value} choices={Object.entries(METRIC_TITLES)} onChange={choose} />;
}

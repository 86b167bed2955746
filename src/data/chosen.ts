// Remembers what an active learner chose, so that an estimate which needs a random sample can refuse it.
const chosen = new WeakSet<object>();

export function markChosen(...values: readonly object[]): void {
  for (const value of values) chosen.add(value);
}

export function wasChosen(value: object): boolean {
  return chosen.has(value);
}

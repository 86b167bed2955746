// Samplers mark what they return with added rows, so that splits can refuse it.
const withAddedRows = new WeakSet<object>();

export function markResampled(...values: readonly object[]): void {
  for (const value of values) withAddedRows.add(value);
}

export function isResampled(...values: readonly unknown[]): boolean {
  return values.some((value) => withAddedRows.has(value as object));
}

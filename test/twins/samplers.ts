const distance = (a, b) => Math.sqrt(a.reduce((total, value, col) => total + (value - b[col]) ** 2, 0));

/** The `k` of `among` that are nearest to a row, itself aside. */
export const nearestOf = (rows, row, k, among = [...rows.keys()]) =>
  among
    .filter((other) => other !== row)
    .toSorted((a, b) => distance(rows[row], rows[a]) - distance(rows[row], rows[b]))
    .slice(0, k);

/** Hart's rule, row by row, for class 0 against class 1. With `atOnce`, the store does not learn on the way. */
export function slowCondense(rows, y, seeds, k, atOnce = false) {
  const start = [...seeds, ...[...y.keys()].filter((row) => y[row] === 1)];
  const store = [...start];
  for (const row of y.keys()) {
    if (start.includes(row)) continue;
    const votes = nearestOf(rows, row, k, atOnce ? start : store).filter((other) => y[other] === 0).length;
    if (2 * votes < k) store.push(row);
  }
  return store.toSorted((a, b) => a - b);
}

/** The sum of squared distances from each row to its nearest centre. */
export const inertia = (rows, centers) =>
  rows.reduce((total, row) => total + Math.min(...centers.map((center) => distance(row, center))) ** 2, 0);

/** A tree by exhaustive search. `sums(rows)` gives [H, ...G]; it returns a function from a row's cells to its leaf's rows. */
export function exactTree(X, rows, sums, { maxDepth, lambda = 0, leastWeight = 1e-9, leastRows = 1 }) {
  const worth = (part) => {
    const [h, ...g] = sums(part);
    return h < leastWeight || part.length < leastRows
      ? -Infinity
      : g.reduce((all, each) => all + each * each, 0) / (h + lambda);
  };
  let best = { worth: worth(rows) + 1e-9 };
  for (let col = 0; maxDepth > 0 && col < X[0].length; col++) {
    for (const cut of new Set(rows.map((row) => X[row][col]))) {
      for (const missingGoesRight of [true, false]) {
        const isRight = (cells) => (Number.isNaN(cells[col]) ? missingGoesRight : cells[col] > cut);
        const sides = [false, true].map((side) => rows.filter((row) => isRight(X[row]) === side));
        const found = worth(sides[0]) + worth(sides[1]);
        if (found > best.worth + 1e-12) best = { worth: found, isRight, sides };
      }
    }
  }
  if (!best.sides) return () => rows;
  const children = best.sides.map((side) =>
    exactTree(X, side, sums, { maxDepth: maxDepth - 1, lambda, leastWeight, leastRows }),
  );
  return (cells) => children[Number(best.isRight(cells))](cells);
}

const dot = (a, b) => a.reduce((total, value, col) => total + value * b[col], 0);

export const DISTANCES = {
  euclidean: (a, b) => Math.sqrt(a.reduce((total, value, col) => total + (value - b[col]) ** 2, 0)),
  cosine: (a, b) => 1 - (dot(a, b) / Math.sqrt(dot(a, a)) / Math.sqrt(dot(b, b)) || 0),
};

/** Measures every pair and sorts. */
export function slowNeighbors(rows, { k, queries, metric = "euclidean" }) {
  const found = (queries ?? rows).flatMap((query, place) =>
    rows
      .map((row, index) => ({ index, distance: DISTANCES[metric](query, row) }))
      .filter(({ index }) => queries || index !== place)
      .toSorted((a, b) => a.distance - b.distance)
      .slice(0, k),
  );
  return { indices: found.map(({ index }) => index), distances: found.map(({ distance }) => distance) };
}

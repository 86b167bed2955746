import { randomStream } from "../../src/data/random.ts";
import { toDense } from "../../src/index.ts";

/** Successive numbers in [0, 1). */
export function uniform(seed) {
  const random = randomStream("test", seed);
  let position = 0;
  return () => random(position++);
}

/** Nearly normal, from arithmetic alone, so that every engine makes the same data. */
export function bell(seed) {
  const next = uniform(seed);
  return () => (next() + next() + next() + next() - 2) * Math.sqrt(3);
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** `labels(3, 1)` is [0, 0, 0, 1]. */
export const labels = (...counts) => counts.flatMap((count, label) => times(count, () => label));

export const column = (values) => values.map((value) => [value]);

/** Classes in mixed order, whose centres are `gap` apart along the first column. */
export function blobs(counts, cols = 3, { gap = 1.5, seed = 0 } = {}) {
  const [next, order] = [bell(seed), uniform(seed + 0.5)];
  const y = labels(...counts)
    .map((label) => [order(), label])
    .toSorted((a, b) => a[0] - b[0])
    .map(([, label]) => label);
  const rows = y.map((label) => times(cols, (col) => next() + (col === 0 ? gap * label : 0)));
  return { rows, X: toDense(rows), y };
}

/** The same rows as customers: a number, a whole number, a category, a date and an id, with some cells missing. */
export function customers(counts, seed = 0) {
  const { rows, y } = blobs(counts, 3, { seed });
  const X = rows.map(([a, b, c], row) => ({
    id: `c${row}`,
    income: row % 11 === 5 ? null : 1000 * a,
    visits: Math.round(5 + 2 * b),
    region: row % 13 === 7 ? null : ["north", "south", "west"][Math.abs(Math.round(c)) % 3],
    joined: new Date(Date.UTC(2020, 0, 1 + ((row * 37) % 400))),
  }));
  return { X, y };
}

/** Texts in which class 1 tends to use words of its own. */
export function tickets(counts, seed = 0) {
  const next = uniform(seed);
  const y = labels(...counts);
  const word = (label) =>
    next() < 0.2 ? `topic${label}x${Math.floor(next() * 6)}` : `word${Math.floor(next() * next() * 150)}`;
  return { X: y.map((label) => times(4 + Math.floor(next() * 8), () => word(label)).join(" ")), y };
}

/** Tickets without digits, which augmenters would leave alone. */
export function letterTickets(counts) {
  const { X, y } = tickets(counts);
  return { X: X.map((text) => text.replace(/\d/g, (digit) => "abcdefghij"[digit])), y };
}

export function countsOf(y) {
  const counts = new Map();
  for (const label of y) counts.set(label, (counts.get(label) ?? 0) + 1);
  return Object.fromEntries(counts);
}

export const mean = (values) => Array.from(values).reduce((total, value) => total + value, 0) / values.length;
export const codesOf = ({ notes }) => notes.map(({ code }) => code);

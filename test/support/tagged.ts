import { bell, times, uniform } from "./data.ts";

/** Rows in which label j has the chance `shares[j]`, and shifts column j. The first row has every label. */
export function tagged(count, shares, seed = 0) {
  const [chance, noise] = [uniform(seed), bell(seed + 0.5)];
  const Y = times(count, (row) => shares.map((share) => Number(chance() < share || row === 0)));
  return { X: Y.map((labels) => labels.map((has) => 2 * has + noise())), Y };
}

export const totalsOf = (Y) => Array.from(Y[0], (_, label) => Y.filter((labels) => labels[label]).length);
export const unlabelledIn = (Y) => Y.filter((labels) => !labels.includes(1)).length;

import { argMax, listOf } from "../data/arrays.ts";
import { counted, show } from "../data/errors.ts";
import type { Label } from "../data/labels.ts";
import { cohenKappa } from "../metrics/overall.ts";
import type { Answer } from "./ledger.ts";
import type { Opinion } from "./student.ts";

export interface StoppingAdvice {
  readonly stop: boolean;
  /** "exhausted": no row is left. "stable": predictions have settled. "dry": the sought class no longer turns up. */
  readonly reason: "exhausted" | "stable" | "dry" | null;
  /** The mean of Cohen's kappa between the pool's predictions by four models, 25 answers apart. NaN before that many. */
  readonly agreement: number;
  /** How many of the strategy's picks have been answered since one was of the sought class. */
  readonly sinceFound: number;
  readonly message: string;
}

export interface AuditAdvice {
  /** The size of the audit sample, and how many of its rows are of the sought class. */
  readonly rows: number;
  readonly found: number;
  /** The size that it should have. While it has few rows of that class, this is a rough guess. */
  readonly needed: number;
  readonly enough: boolean;
  readonly message: string;
}

/** With fewer rows of a class than this, neither a model of it nor an interval for its share can be trusted. */
const FEWEST_FOUND = 10;
/** The rule of stabilising predictions, with small-text's window and bar. */
const WINDOW = 3;
const STABLE_KAPPA = 0.99;
const ANSWERS_APART = 25;
const DRY_ANSWERS = 100;
/** The guess at a class's share until the audit sample has a row of it. */
const ASSUMED_SHARE = 0.01;
const Z_95 = 1.96;

export async function adviseOnStopping(
  lessons: readonly Answer[],
  sought: Label | undefined,
  left: number,
  learn: (lessons: readonly Answer[]) => Promise<Opinion | undefined>,
): Promise<StoppingAdvice> {
  const chosen = lessons.filter(({ pick }) => pick === "strategy");
  const sinceFound = chosen.length - 1 - chosen.findLastIndex(({ label }) => label === sought);
  const found = lessons.filter(({ label }) => label === sought).length;
  const agreement = await agreementOf(lessons, learn);
  const advise = (reason: StoppingAdvice["reason"], message: string) => ({
    stop: reason !== null,
    reason,
    agreement,
    sinceFound,
    message,
  });
  if (left === 0) return advise("exhausted", "Every row has been answered or skipped.");
  if (found < FEWEST_FOUND)
    return advise(
      null,
      `Go on: the model has seen ${counted(found, "row")} of the rare class, and needs at least ${FEWEST_FOUND}.`,
    );
  if (agreement >= STABLE_KAPPA)
    return advise(
      "stable",
      `You can stop: the last ${WINDOW * ANSWERS_APART} answers hardly changed the model's predictions.`,
    );
  if (sinceFound >= DRY_ANSWERS)
    return advise("dry", `You can stop: none of the last ${sinceFound} chosen rows was ${show(sought)}.`);
  return advise(null, "Go on: answers are still changing the model's predictions.");
}

async function agreementOf(lessons: readonly Answer[], learn: Parameters<typeof adviseOnStopping>[3]): Promise<number> {
  let [total, later]: [number, Label[] | undefined] = [0, undefined];
  if (lessons.length <= WINDOW * ANSWERS_APART) return NaN;
  for (let age = 0; age <= WINDOW; age++) {
    const opinion = await learn(lessons.slice(0, lessons.length - age * ANSWERS_APART));
    if (!opinion) return NaN;
    const { rows, cols, data } = opinion.scores;
    const predictions = listOf(rows, (row) => opinion.classes[argMax(data, row * cols, cols)]);
    // Models that give every row the same class agree by chance alone.
    if (later && predictions.some((label) => label !== predictions[0])) total += cohenKappa(predictions, later);
    later = predictions;
  }
  return total / WINDOW;
}

/** How many random rows give the sought class's share a 95% interval of ± `margin`, by default half that share. */
export function adviseOnAudit(rows: number, found: number, poolRows: number, margin: number | undefined): AuditAdvice {
  const share = found === 0 ? Math.min(ASSUMED_SHARE, 1 / (rows + 1)) : found / (rows + 1);
  const ratio = Z_95 / (margin ?? share / 2);
  const unlimited = ratio * ratio * share * (1 - share);
  const forMargin = unlimited / (1 + (unlimited - 1) / poolRows);
  const forFound = found < FEWEST_FOUND ? Math.max(rows + FEWEST_FOUND - found, FEWEST_FOUND / share) : 0;
  const needed = Math.min(poolRows, Math.ceil(Math.max(forMargin, forFound)));
  const enough = rows >= needed;
  const has = `The random audit sample has ${counted(rows, "row")}, ${found} of them rare`;
  const lack = found < FEWEST_FOUND ? `It needs ${FEWEST_FOUND} rare ones, and may take` : "It needs about";
  const message = enough
    ? `${has}, which is enough to estimate their share.`
    : `${has}: too few to estimate their share. ${lack} ${counted(needed, "row")} in all.`;
  return { rows, found, needed, enough, message };
}

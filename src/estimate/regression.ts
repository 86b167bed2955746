import { counted, RarefitError, show } from "../data/errors.ts";
import { Job, type Note } from "../step/job.ts";
import { applied, dot, type Rows } from "./algebra.ts";
import { fongTyler } from "./fong-tyler.ts";
import { type Fit, leastSquares, type SarganTest, sarganTest } from "./least-squares.ts";
import { type Design, readDesign, type RegressionData } from "./regression-input.ts";

export interface Coefficient {
  /** "(intercept)" comes last. */
  readonly name: string;
  readonly value: number;
  readonly standardError: number;
  /** The 95% interval. */
  readonly low: number;
  readonly high: number;
}

export interface CorrectedRegression {
  /** "labelled-only" where the labelled rows are too few to correct the predictions by. A note says so. */
  readonly method: "fong-tyler" | "labelled-only";
  readonly coefficients: readonly Coefficient[];
  /** Least squares on the predictions, which is biased. Empty if they never vary. */
  readonly naive: readonly Coefficient[];
  /** Least squares on the labelled rows: unbiased, but less precise. */
  readonly labelledOnly: readonly Coefficient[];
  /** Absent where no correction was made. */
  readonly sargan?: SarganTest;
  readonly notes: readonly Note[];
}

/** With fewer held-out rows on the rare side of a covariate, the method's intervals are too narrow. */
const FEWEST_RARE = 20;

/**
 * A linear regression on covariates that a classifier predicts, without the bias that its errors bring (Fong and Tyler
 * 2021). It assumes that those errors have no bearing on the outcome, and tests that.
 *
 * @example
 * const { coefficients } = correctedRegression({ outcome: likes, predicted: { rude }, labelled: { rude: checked }, trainedRows: [] });
 */
export function correctedRegression(data: RegressionData): CorrectedRegression {
  const design = readDesign(data);
  const { observations, guesses, guessed, names } = design;
  const job = new Job(undefined);
  const labelled = observations.filter(({ x }) => x);
  const own = leastSquares(
    labelled.map(({ x }) => x!),
    labelled.map(({ y }) => y),
  );
  if (!own) {
    throw new RarefitError(
      "TOO_FEW_ROWS",
      `correctedRegression: among the ${counted(labelled.length, "labelled row")}, a covariate never varies or follows from the others. Label more rows, or leave it out: of flags for classes, one must go.`,
    );
  }
  const naive = leastSquares(
    guesses,
    observations.map(({ y }) => y),
  );
  const plain = {
    naive: naive ? coefficientsOf(naive, design) : [],
    labelledOnly: coefficientsOf(own, design),
    notes: job.notes,
  };

  const both = labelled.filter(({ z }) => z);
  const [X, Z] = [both.map(({ x }) => x!), both.map(({ z }) => z!)];
  const scarce = names
    .slice(0, guessed)
    .find((_, col) => Math.min(rareIn(X, col + 1), rareIn(Z, col + 1)) < FEWEST_RARE);
  const canCorrect =
    scarce === undefined &&
    labelled.length < observations.length &&
    leastSquares(
      X,
      both.map(({ y }) => y),
    );
  const fit = canCorrect && fongTyler(observations, own.slopes);
  if (!fit) {
    const why =
      scarce === undefined
        ? "The predictions add nothing to the labels"
        : `To show the classifier's errors on ${show(scarce)}, ${FEWEST_RARE} labelled rows that it was not trained on must have its rarer value, and as many be predicted to`;
    job.note("LABELLED_ROWS_ONLY", `${why}, so the fit is that of the labelled rows alone.`);
    return { method: "labelled-only", coefficients: plain.labelledOnly, ...plain };
  }
  const sargan = sarganTest(
    X,
    Z.map((row) => row.slice(1, guessed + 1)),
    both.map(({ y }) => y),
  );
  if (sargan.pValue < 0.05)
    job.note(
      "ERRORS_BEAR_ON_OUTCOME",
      "The classifier's errors seem to bear on the outcome (Sargan's test, p < 0.05), which would bias the corrected fit. Report labelledOnly, or add the control that explains them.",
    );
  return { method: "fong-tyler", coefficients: coefficientsOf(fit, design), ...plain, sargan };
}

/** How many rows differ from the column's commonest value. */
function rareIn(rows: Rows, col: number): number {
  const counts = new Map<number, number>();
  for (const row of rows) counts.set(row[col], (counts.get(row[col]) ?? 0) + 1);
  return rows.length - [...counts.values()].reduce((most, count) => Math.max(most, count), 0);
}

/** Back on the scale of the data. */
function coefficientsOf({ slopes, covariance, reach }: Fit, { names, scales }: Design): Coefficient[] {
  const coefficient = (name: string, weights: readonly number[]) => {
    const [value, standardError] = [dot(weights, slopes), Math.sqrt(dot(weights, applied(covariance, weights)))];
    return { name, value, standardError, low: value - reach * standardError, high: value + reach * standardError };
  };
  return [
    ...names.map((name, own) =>
      coefficient(name, [0, ...scales.map(({ deviation }, col) => (col === own ? 1 / deviation : 0))]),
    ),
    coefficient("(intercept)", [1, ...scales.map(({ mean, deviation }) => -mean / deviation)]),
  ];
}

import { rowWeights } from "../classify/class-weight.ts";
import { fitLogistic } from "../classify/fit-logistic.ts";
import type { LinearModel } from "../classify/linear.ts";
import { classScores } from "../classify/logistic-regression.ts";
import { range } from "../data/arrays.ts";
import type { Classes } from "../data/labels.ts";
import { type Matrix, zeros } from "../data/matrix.ts";
import { takeRows } from "../data/take.ts";
import type { Scores } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import { NarrowRows } from "./narrow-rows.ts";
import { MOST_PACKED_COLUMNS, type PackedPool, packedScores, packPool } from "./packed-pool.ts";

/** Only the order of the rows matters, so a rough fit will do. */
const LOGISTIC = { C: 1, fitIntercept: true, tol: 1e-4, maxIter: 200 };
/** A fit starts from the fit to the last whole multiple of this many answers. Unlike the previous fit, that is the same after resuming. */
const ANCHOR_SPACING = 32;

interface Fit {
  readonly rows: Int32Array;
  readonly codes: Int32Array;
  /** The model has coefficients for only these columns. */
  readonly columns: Int32Array;
  readonly model: LinearModel;
}

/** The default model: a logistic regression with balanced classes, which does little more for an answer than that answer needs. */
export class LinearStudent {
  readonly #matrix: Matrix;
  #packed: PackedPool | undefined;
  #narrow: NarrowRows | undefined;
  #anchor: Fit | undefined;

  constructor(matrix: Matrix) {
    this.#matrix = matrix;
  }

  /** Learns from `rows` of the matrix, and scores all of it. A bootstrap sample `isOneOff`: nothing of its fit will serve again. */
  async scores(rows: Int32Array, labels: Classes, isOneOff: boolean, job: Job): Promise<Scores> {
    const anchor = isOneOff ? undefined : await this.#anchorFor(rows, labels, job);
    const { columns, model } =
      anchor?.rows.length === rows.length ? anchor : await this.#fit(rows, labels, job, anchor);
    const X = this.#matrix;
    if (X.kind === "sparse" && X.cols <= MOST_PACKED_COLUMNS && labels.classes.length === 2)
      return packedScores((this.#packed ??= packPool(X)), columns, model.coefficients.data, model.intercepts[0], job);
    return classScores(spread(model, columns, X.cols), X, job);
  }

  async #anchorFor(rows: Int32Array, labels: Classes, job: Job): Promise<Fit | undefined> {
    const size = rows.length - (rows.length % ANCHOR_SPACING);
    const codes = labels.codes.subarray(0, size);
    if (!labels.classes.every((_, code) => codes.includes(code))) return undefined;
    const known = this.#anchor;
    if (
      known?.rows.length === size &&
      known.rows.every((row, place) => row === rows[place] && known.codes[place] === codes[place])
    )
      return known;
    return (this.#anchor = await this.#fit(rows.subarray(0, size), { ...labels, codes }, job));
  }

  async #fit(rows: Int32Array, labels: Classes, job: Job, anchor?: Fit): Promise<Fit> {
    const { X, columns } = this.#take(rows);
    const { codes, classes } = labels;
    const start = anchor && spread(anchor.model, range(anchor.columns.length), X.cols);
    const model = await fitLogistic(
      X,
      codes,
      classes.length,
      rowWeights("balanced", labels, undefined),
      LOGISTIC,
      job,
      start,
    );
    return { rows, codes, columns, model };
  }

  #take(rows: Int32Array): { X: Matrix; columns: Int32Array } {
    const X = this.#matrix;
    if (X.kind === "dense") return { X: takeRows(X, rows), columns: range(X.cols) };
    if (!this.#narrow?.leadsTo(rows)) this.#narrow = new NarrowRows(X);
    return this.#narrow.extendTo(rows);
  }
}

/** The model among `cols` columns, of which its own are `columns`. */
function spread({ coefficients: narrow, intercepts }: LinearModel, columns: Int32Array, cols: number): LinearModel {
  const coefficients = zeros(narrow.rows, cols);
  for (let output = 0, from = 0; output < narrow.rows; output++)
    for (let place = 0; place < columns.length; place++)
      coefficients.data[output * cols + columns[place]] = narrow.data[from++];
  return { coefficients, intercepts };
}

import { countRows, type Input } from "../data/input.ts";
import { type Dense, zeros } from "../data/matrix.ts";
import type { Model } from "../step/classifier.ts";
import { Job, type Note, type Run } from "../step/job.ts";
import type { Spec } from "../step/spec.ts";
import type { Fitted } from "../step/transformer.ts";
import { type MultiLabels, writeLabels } from "./label-sets.ts";

export interface PerLabelState<Y extends MultiLabels = MultiLabels> {
  /** The fitted transformers that all labels share, in order. */
  readonly transformers: readonly Fitted[];
  /** For each label a model of the classes 0 and 1, or else the one value that training showed. */
  readonly models: readonly (Model | 0 | 1)[];
  readonly names: readonly (string | number)[];
  /** A row with no label, in the form that Y had. */
  readonly blank: Y;
}

export interface PerLabelModel<In extends Input = Input, Y extends MultiLabels = MultiLabels> {
  readonly spec: Spec;
  readonly state: PerLabelState<Y>;
  readonly notes: readonly Note[];
  /** Each label's own decision, in the form that Y had. */
  readonly predict: (X: In, run?: Run) => Promise<Y>;
  /** The scores behind `predict`, in a column for each label. */
  readonly predictScores: (X: In, run?: Run) => Promise<Dense<Float64Array>>;
  /** How likely each label is in the data as it was before rebalancing, in a column for each. */
  readonly predictProba: (X: In, run?: Run) => Promise<Dense<Float64Array>>;
}

/**
 * Makes the fitted value of `perLabel` from its plain parts.
 *
 * @example
 * const again = assemblePerLabelModel({ spec: model.spec, state: model.state, notes: model.notes });
 */
export function assemblePerLabelModel<In extends Input, Y extends MultiLabels>(
  parts: Pick<PerLabelModel<In, Y>, "spec" | "state" | "notes">,
): PerLabelModel<In, Y> {
  const { spec, state, notes } = parts;
  const { transformers, models, blank } = state;

  async function ask(method: "predict" | "predictScores" | "predictProba", X: Input, run?: Run) {
    const { control } = new Job(run);
    let rows = X;
    for (const { transform } of transformers) rows = await transform(rows, control);
    const answers = zeros(countRows(rows), models.length);
    for (const [label, model] of models.entries()) {
      const found = typeof model === "number" ? model : await model[method](rows, control);
      for (let row = 0; row < answers.rows; row++) {
        answers.data[row * answers.cols + label] =
          typeof found === "number" ? found : Array.isArray(found) ? Number(found[row]) : found.data[2 * row + 1];
      }
    }
    return answers;
  }

  async function predict(X: In, run?: Run): Promise<Y> {
    const { rows, cols, data } = await ask("predict", X, run);
    const starts = new Int32Array(rows + 1);
    const labels: number[] = [];
    for (let row = 0; row < rows; starts[++row] = labels.length)
      for (let label = 0; label < cols; label++) if (data[row * cols + label] === 1) labels.push(label);
    return writeLabels(blank, [{ starts, labels: new Int32Array(labels) }]);
  }

  return Object.freeze({
    spec,
    state,
    notes,
    predict,
    predictScores: (X: In, run?: Run) => ask("predictScores", X, run),
    predictProba: (X: In, run?: Run) => ask("predictProba", X, run),
  });
}

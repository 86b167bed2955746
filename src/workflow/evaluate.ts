import { RarefitError, show } from "../data/errors.ts";
import { countRows, type Data, type Input, readInput } from "../data/input.ts";
import { checkLength, type Labels } from "../data/labels.ts";
import { nameMatcher } from "../data/match-names.ts";
import { selectColumns } from "../data/select-columns.ts";
import { decide } from "../step/decision.ts";
import type { Run } from "../step/job.ts";
import { type Answers, type Evaluation, scoreAnswers } from "./evaluation.ts";
import { type ExpectedRows, expectedRows } from "./model-file/expected.ts";
import { rowRecognizer } from "./model-file/fingerprint.ts";
import type { LoadedModel } from "./model-file/load.ts";
import { kindOf } from "./model-file/parts.ts";

/**
 * Scores a model on labelled rows, with 95% intervals. If it came from a file that records its training rows, the
 * result says how many of these are among them.
 *
 * @example const { metrics, perClass, trainedRows } = await evaluate(await loadModel(bytes), test.X, test.y);
 */
export async function evaluate<In extends Input>(
  model: LoadedModel<In>,
  X: In,
  y: Labels,
  run?: Run,
): Promise<Evaluation> {
  const answer = answerer(model);
  checkLength(y, "y", countRows(X));
  return scoreAnswers(model.classes, y, await answer(X, run));
}

/** Returns a function that asks the model about a batch of rows. */
export function answerer<In extends Input>(
  model: LoadedModel<In>,
  name = "evaluate",
): (X: In, run?: Run) => Promise<Answers> {
  if (kindOf(model) !== "classifier") {
    const found = kindOf(model) ? `a fitted ${model.spec.name}` : show(model);
    throw new RarefitError(
      "INVALID_INPUT",
      `${name} needs a fitted model of one label for each row, but got ${found}.`,
    );
  }
  const { training } = model;
  const recognize = training && rowRecognizer(training.fingerprint);
  const readRows = training && createRowReader(expectedRows(model));
  return async (X, run) => {
    const scores = await model.predictScores(X, run);
    return { scores, predictions: decide(scores, model), isTrained: recognize?.(readRows!(X)) };
  };
}

/** Returns a function that gives rows the columns, kinds and category spellings of training, which the fingerprint hashes. */
function createRowReader({ form, columns: schema }: ExpectedRows): (X: Input) => Data {
  if (form === "matrix") return (X) => readInput(X);
  const matchers = schema.map(({ levels = [] }) => nameMatcher(levels));
  return (X) => {
    const data = selectColumns(X, schema);
    if (data.kind !== "table") return data;
    const columns = data.columns.map((column, index) => {
      if (column.kind !== "category") return column;
      const { levels: knownLevels = [] } = schema[index];
      const levels = column.levels.map((level) => {
        const knownIndex = matchers[index](level);
        return knownIndex < 0 ? level : (knownLevels[knownIndex] ?? "");
      });
      return { ...column, levels };
    });
    return { ...data, columns };
  };
}

// Some faults of a state show only on predicting. They too must end in a RarefitError, and never in a made-up answer.
import { RarefitError } from "../../data/errors.ts";
import type { Input } from "../../data/input.ts";
import { assembleModel, type Model } from "../../step/classifier.ts";
import type { Run } from "../../step/job.ts";

function unusable(problem: string, cause?: unknown): RarefitError {
  const message = `The loaded model cannot predict: ${problem}. Its file is damaged, or does not fit the steps that were passed.`;
  return new RarefitError("INVALID_FILE", message, { cause });
}

function explaining<T>(ask: (X: Input, run?: Run) => Promise<T>): (X: Input, run?: Run) => Promise<T> {
  return async (X, run) =>
    ask(X, run).catch((error: unknown) => {
      const isFault = [TypeError, RangeError, WebAssembly.RuntimeError].some((Type) => error instanceof Type);
      throw isFault && error !== run?.signal?.reason ? unusable((error as Error).message, error) : error;
    });
}

export function guarded(model: Model): Model {
  if (!model.classes) {
    const { predict, predictScores, predictProba } = model;
    return {
      ...model,
      predict: explaining(predict),
      predictScores: explaining(predictScores),
      predictProba: explaining(predictProba),
    };
  }
  return assembleModel(
    model,
    explaining(async (X, run) => {
      const scores = await model.predictScores(X, run);
      if (scores.cols === model.classes.length && !scores.data.includes(NaN)) return scores;
      throw unusable("it has no score for some class");
    }),
  );
}

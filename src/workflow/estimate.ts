import type { Input } from "../data/input.ts";
import type { Label } from "../data/labels.ts";
import { type Hear, saidBy } from "../estimate/known.ts";
import type { Shares } from "../estimate/result.ts";
import { sharesAmong, type SharesOptions } from "../estimate/shares.ts";
import { Job, type Run } from "../step/job.ts";
import { answerer } from "./evaluate.ts";
import type { LoadedModel } from "./model-file/load.ts";

/**
 * `estimateShares` for a model from a file. If that records its training rows, labelled rows among them are found out.
 *
 * @example const { shares } = await estimate(await loadModel(bytes), unlabelled);
 */
export async function estimate<In extends Input, L extends Label>(
  model: LoadedModel<In, L>,
  X: In,
  options?: SharesOptions<In>,
  run?: Run,
): Promise<Shares<L>> {
  const job = new Job(run);
  return sharesAmong("estimate", model, hearer(model, job), X, options, job);
}

export function hearer<In extends Input>(model: LoadedModel<In>, job: Job): Hear<In> {
  const answer = answerer(model, "estimate");
  return async (X) => {
    const { scores, isTrained } = await answer(X, job.control);
    return { ...saidBy(model, scores), isTrained };
  };
}

import { range } from "../data/arrays.ts";
import { readTexts, type Texts } from "../data/input.ts";
import type { Label } from "../data/labels.ts";
import type { Model } from "../step/classifier.ts";
import { Job } from "../step/job.ts";
import { batchOf } from "./batch.ts";
import type { BiLstmState } from "./bi-lstm.ts";
import { spell } from "./embedding.ts";
import { createStockModel } from "./stock-layers.ts";
import type { Tf } from "./tfjs.ts";

type Fitted = Model<Texts, Label, BiLstmState>;

/** Structural, since importing tfjs's own declarations fails in a strict project without `skipLibCheck`. */
interface TfjsModule<Sequential> {
  readonly sequential: () => Sequential;
}

/**
 * A fitted `biLstm` in stock tfjs layers, on your own backend, to save or serve as any tfjs model. It gives `predictScores`
 * for the ids from `toTokenIds`. It is yours to dispose.
 *
 * @example
 * const { ids, shape } = await toTokenIds(model, texts);
 * const stock = toLayersModel(tf, model);
 * const scores = tf.tidy(() => (stock.predict(tf.tensor2d(ids, shape, "int32")) as tf.Tensor2D).arraySync());
 */
export function toLayersModel<Sequential>(library: TfjsModule<Sequential>, { state }: Fitted): Sequential {
  return createStockModel(library as unknown as Tf, state.weights) as Sequential;
}

/** Texts as rows of embedding ids, cut to the model's `maxLength` and padded with zeros. See `toLayersModel`. */
export async function toTokenIds(
  { state, spec }: Fitted,
  texts: Texts,
): Promise<{ ids: Int32Array; shape: [number, number] }> {
  const sequences = await spell(state.words, readTexts(texts, "texts"), new Job({}));
  const source = range(texts.length);
  const { ids, rows, steps } = batchOf(sequences, { source }, source, spec.options.maxLength as number);
  return { ids, shape: [rows, steps] };
}

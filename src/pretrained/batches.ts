import type { Tensor } from "@huggingface/transformers";
import { RarefitError } from "../data/errors.ts";
import type { Job } from "../step/job.ts";
import type { Loaded } from "./load.ts";
import type { Encoded } from "./tokens.ts";

export interface Batching {
  readonly batchSize: number;
  /** Bounds a batch's memory, and the wait for an abort. */
  readonly batchTokens: number;
  readonly output: "logits" | "last_hidden_state";
}

/**
 * Runs a model on inputs in batches of similar length, so that little is spent on padding. `read` gets each input's
 * part of the output, and the size of its last axis.
 */
export async function runInBatches(
  loaded: Loaded,
  inputs: readonly Encoded[],
  { batchSize, batchTokens, output }: Batching,
  job: Job,
  read: (input: number, values: Float32Array, width: number) => void,
): Promise<void> {
  const order = [...inputs.keys()].toSorted((a, b) => inputs[b].ids.length - inputs[a].ids.length);
  for (let first = 0; first < order.length;) {
    const size = Math.min(batchSize, Math.ceil(batchTokens / inputs[order[first]].ids.length));
    const batch = order.slice(first, (first += size));
    const padded = pad(
      loaded,
      batch.map((input) => inputs[input]),
    );
    const tensor = ((await loaded.model(padded)) as Record<string, Tensor | undefined>)[output];
    if (!tensor) {
      const remedy = "Choose one that was exported for this task.";
      throw new RarefitError("INVALID_OPTION", `The model has no output named ${output}. ${remedy}`);
    }
    const values = tensor.to("float32").data as Float32Array;
    const stride = values.length / batch.length;
    for (const [row, input] of batch.entries())
      read(input, values.subarray(row * stride, (row + 1) * stride), tensor.dims.at(-1)!);
    await job.pause();
  }
}

/** The first input is the longest. */
function pad({ library, tokenizer }: Loaded, batch: readonly Encoded[]): Record<string, Tensor> {
  const { length } = batch[0].ids;
  const tensorOf = (valuesOf: (input: Encoded) => readonly number[], padding: number) => {
    const data = new BigInt64Array(batch.length * length).fill(BigInt(padding));
    for (const [row, input] of batch.entries()) data.set(valuesOf(input).map(BigInt), row * length);
    return new library.Tensor("int64", data, [batch.length, length]);
  };
  return {
    input_ids: tensorOf(({ ids }) => ids, tokenizer.pad_token_id ?? 0),
    attention_mask: tensorOf(({ ids }) => ids.map(() => 1), 0),
    token_type_ids: tensorOf(({ types }) => types, 0),
  };
}

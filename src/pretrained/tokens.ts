// Inputs are put together from token ids, since the tokenizer's own truncation drops the closing tokens and hypotheses.
import type { Loaded } from "./load.ts";

/** Few tokens are longer, so the rest of a huge text need not be tokenised. */
const CHARACTERS_PER_TOKEN = 32;

export interface Encoded {
  readonly ids: readonly number[];
  /** Which text of a pair each token belongs to. */
  readonly types: readonly number[];
}

/** The control tokens, and the second text of a pair, that a model expects around a text. */
export interface Frame {
  /** How many of the text's tokens fit. */
  readonly room: number;
  /** Where the text starts. */
  readonly offset: number;
  readonly around: (ids: readonly number[]) => Encoded;
}

/** A text's tokens. A "[MASK]" or "[SEP]" in it is left out, as the model would obey it. */
export function tokensOf({ tokenizer }: Loaded, text: string): number[] {
  const ids = tokenizer.encode(text, { add_special_tokens: false });
  return ids.filter((id) => id === tokenizer.unk_token_id || !tokenizer.all_special_ids.includes(id));
}

export function firstTokens(loaded: Loaded, text: string, count: number): { ids: number[]; isCut: boolean } {
  const start = text.trim().slice(0, count * CHARACTERS_PER_TOKEN);
  const ids = tokensOf(loaded, start);
  return { ids: ids.slice(0, count), isCut: ids.length > count || start.length < text.trim().length };
}

export function frameOf(loaded: Loaded, maxTokens: number, second?: string): Frame {
  const probe = tokensOf(loaded, "a");
  const framed = loaded.tokenizer("a", { text_pair: second, return_tensor: false, return_token_type_ids: true });
  const { input_ids: all, token_type_ids: types = all.map(() => 0) } = framed;
  const offset = all.indexOf(probe[0]);
  const end = offset + probe.length;
  // RoBERTa's positions start at 2.
  const positions = (loaded.model.config.max_position_embeddings ?? Infinity) - 2;
  const window = Math.min(positions, loaded.tokenizer.model_max_length as number);
  return {
    room: Math.min(maxTokens, window - (all.length - probe.length)),
    offset,
    around: (ids) => ({
      ids: [...all.slice(0, offset), ...ids, ...all.slice(end)],
      types: [...types.slice(0, offset), ...ids.map(() => types[offset]), ...types.slice(end)],
    }),
  };
}

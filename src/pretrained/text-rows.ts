// What the steps that turn each text into a row of numbers share.
import { allocate } from "../data/arrays.ts";
import { counted } from "../data/errors.ts";
import type { Texts } from "../data/input.ts";
import type { Dense } from "../data/matrix.ts";
import type { Job } from "../step/job.ts";
import type { Loaded } from "./load.ts";
import { firstTokens } from "./tokens.ts";

/** Enough texts to find ones of equal length among, and few enough to hold their tokens. */
const CHUNK_TEXTS = 512;
const REMEMBERED_BYTES = 64 << 20;

const memories = new WeakMap<object, { rowOf: Map<string, Float32Array>; bytes: number }>();

export interface RowMaker {
  /** Rows are remembered for as long as this lives: a step's options, say. */
  readonly owner: object;
  readonly stage: string;
  readonly cols: number;
  /** Fills in a row of zeros for each text. */
  readonly fill: (texts: Texts, rows: readonly Float32Array[]) => Promise<void>;
}

/** A row for each text. A pretrained model learns nothing from folds, so cross-validation need run it only once. */
export async function rowsOfTexts(texts: Texts, maker: RowMaker, job: Job): Promise<Dense<Float32Array>> {
  const { owner, stage, cols, fill } = maker;
  const memory = memories.get(owner) ?? { rowOf: new Map<string, Float32Array>(), bytes: 0 };
  memories.set(owner, memory);
  const data = allocate(Float32Array, texts.length * cols);
  for (let first = 0; first < texts.length; first += CHUNK_TEXTS) {
    const chunk = texts.slice(first, first + CHUNK_TEXTS);
    const unknown = chunk.filter((text) => !memory.rowOf.has(text));
    const made = new Map(unknown.map((text) => [text, new Float32Array(cols)]));
    await fill([...made.keys()], [...made.values()]);
    for (const [place, text] of chunk.entries())
      data.set(made.get(text) ?? memory.rowOf.get(text)!, (first + place) * cols);
    for (const [text, row] of made) {
      memory.bytes += row.byteLength + 2 * text.length;
      if (memory.bytes <= REMEMBERED_BYTES) memory.rowOf.set(text, row);
    }
    await job.checkpoint(stage, first + chunk.length, texts.length);
  }
  return { kind: "dense", rows: texts.length, cols, data };
}

export async function noteCutTexts(step: string, loaded: Loaded, texts: Texts, room: number, job: Job): Promise<void> {
  let cut = 0;
  await job.inRanges(undefined, texts.length, (start, end) => {
    // A character is at most three bytes, and a token at least one.
    cut += texts
      .slice(start, end)
      .filter((text) => 3 * text.length > room && firstTokens(loaded, text, room).isCut).length;
  });
  if (cut === 0) return;
  job.note(
    "TEXTS_CUT",
    `${step} reads only the first ${counted(room, "token")} of ${counted(cut, "longer text")}. Raise maxTokens if the model allows it, or split them.`,
  );
}

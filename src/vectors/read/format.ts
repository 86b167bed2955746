// What the readers of both formats share.
import { RarefitError } from "../../data/errors.ts";

export const [TAB, LINE_FEED, RETURN, SPACE] = [0x09, 0x0a, 0x0d, 0x20];

/** Takes the whole entries at the start of `bytes`, and returns where the rest begins. */
export type EntryReader = (bytes: Uint8Array, isLast: boolean) => number;

export function invalidFile(problem: string): RarefitError {
  return new RarefitError("INVALID_FILE", `Cannot read the word vectors: ${problem}`);
}

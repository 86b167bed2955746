import { asTyped } from "../cli/wording.ts";
import type { Note } from "../step/job.ts";

/** The command line's wording, except where a tick stands for its flag. */
export const worded = (message: string): string =>
  asTyped(message).replace(/name it in --keep\.$/, "tick it under Data.");

export const wordedNotes = (notes: readonly Note[]): Note[] =>
  notes.map(({ code, message }) => ({ code, message: worded(message) }));

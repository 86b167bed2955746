import type { Note } from "../step/job.ts";
import { AUGMENTER_NAMES, kebabCase, METHOD_NAMES } from "../workflow/names.ts";
import { MULTI_LABEL_METHODS } from "./names.ts";

const METHODS = new Set<string>([...METHOD_NAMES, ...MULTI_LABEL_METHODS, ...AUGMENTER_NAMES, "augment"]);
const OWN_FLAGS = new Set(["strategy", "k", "seed", "rate", "from", "to", "via"]);
const flagFor = (option: string) => (OWN_FLAGS.has(option) ? `--${option}` : `--set ${kebabCase(option)}`);

const PHRASES: readonly (readonly [RegExp, string])[] = [
  [/\bstrategy\.counts\b|(?<=: )strategy(?= names)|(?<=fewer with )strategy/g, "--strategy"],
  [/, or make them in batches, with balancedBatches\(\)/g, ""],
  [/\{ counts \} of whole numbers from 1 by label/g, "counts from 1 (spam=500,ham=900)"],
  [/\{ percent \}/g, "a percentage (200%)"],
  [/^k(?= was lowered)/g, "--k"],
  [/\bperText and strategy\b/g, "--per-text and --strategy"],
  [/(?<=name it in )keep\b/g, "--keep"],
  [/(?<=needs )the option (?=from|to|via)/g, "--"],
  [/\bSet column to\b/g, "Set --text to"],
  [/, as encodeTable counts single words in any order\..*/g, ", as the model counts single words in any order."],
  [/(?<=: |Lower )folds\b/g, "--folds"],
];

/** Rewords a message of the library with methods and flags as they are typed. Quoted values are the user's, and stay. */
export function asTyped(message: string): string {
  const owner = kebabCase(/^\w*/.exec(message)![0]);
  if (!METHODS.has(owner)) return outsideQuotes(message, withPhrases);
  return outsideQuotes(owner + message.replace(/^\w+/, ""), withPhrases).replace(
    /^([\w-]+: )(\w+)(?= must be)/,
    (_, start: string, option: string) => start + flagFor(option),
  );
}

export function notesAsTyped(notes: readonly Note[]): Note[] {
  return notes.map(({ code, message }) => ({ code, message: asTyped(message) }));
}

function outsideQuotes(message: string, reword: (words: string) => string): string {
  const parts = message.split(/("(?:[^"\\]|\\.)*")/);
  return parts.map((part, place) => (place % 2 === 0 ? reword(part) : part)).join("");
}

function withPhrases(words: string): string {
  return PHRASES.reduce((text, [phrase, typed]) => text.replace(phrase, typed), words);
}

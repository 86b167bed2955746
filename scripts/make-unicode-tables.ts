// Writes the tokeniser's tables from this Node's Unicode data. They are committed, so that tokens are the same in
// every engine and on every build machine. Running it under a newer Unicode changes results: say so in CHANGELOG.md.
import { writeFileSync } from "node:fs";

const CODE_POINTS = 0x11_0000;
const LONGEST_RUN = 0x1fff;
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** The kinds of assembly/text/unicode.ts. */
function kindOf(character: string): number {
  if (/[\p{L}\p{N}_]/u.test(character)) return UNSPACED.test(character) && !/\p{Nd}/u.test(character) ? 3 : 1;
  if (/\p{M}|\p{Join_Control}/u.test(character)) return 2;
  if (/\p{Extended_Pictographic}|\p{Regional_Indicator}/u.test(character) && !"©®™".includes(character)) return 5;
  // Python, and so scikit-learn, counts the ASCII separators as white space too.
  return /\p{White_Space}/u.test(character) || (character >= "\u001c" && character <= "\u001f") ? 4 : 0;
}

const kindRuns: { kind: number; length: number }[] = [];
const caseRuns: { first: number; last: number; step: number; shift: number }[] = [];
for (let code = 0; code < CODE_POINTS; code++) {
  const character = String.fromCodePoint(code);
  const kind = kindOf(character);
  const kindRun = kindRuns.at(-1);
  if (kindRun?.kind === kind && kindRun.length < LONGEST_RUN) kindRun.length++;
  else kindRuns.push({ kind, length: 1 });

  const shift = character.toLowerCase().codePointAt(0)! - code;
  if (shift === 0) continue;
  const run = caseRuns.at(-1);
  const step = code - (run?.last ?? 0);
  if (run?.shift === shift && (run.first === run.last ? step <= 2 : step === run.step))
    Object.assign(run, { last: code, step });
  else caseRuns.push({ first: code, last: code, step: 1, shift });
}

const wrapped = (numbers: number[]) => `  ${numbers.join(", ")},`.replace(/(.{1,116},) /g, "$1\n  ");
writeFileSync(
  "assembly/text/unicode-tables.ts",
  `// Generated from Unicode ${process.versions.unicode} by scripts/make-unicode-tables.ts.

/** Runs of code points of one kind, from U+0000 on: length << 3 | kind. */
export const KIND_RUNS = memory.data<u16>([
${wrapped(kindRuns.map(({ kind, length }) => (length << 3) | kind))}
]);

export const CASE_RUN_COUNT = ${caseRuns.length};

/** Capitals: the first, the distance to the last, the step between them, and the distance to their small letters. */
export const CASE_RUNS = memory.data<i32>([
${wrapped(caseRuns.flatMap(({ first, last, step, shift }) => [first, last - first, step, shift]))}
]);
`,
);

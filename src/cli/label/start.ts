// Turns the command's flags and columns into the learner's options.
import type { ActiveLearnerOptions } from "../../active/options.ts";
import { checkClasses, readFirstLabels } from "../../commands/first-labels.ts";
import { RarefitError, show } from "../../data/errors.ts";
import { findColumn } from "../../io/batch/schema.ts";
import { getDecimalMark } from "../../io/infer/decimal-marks.ts";
import { parseNumber } from "../../io/infer/numbers.ts";
import { readColumnTexts, type Sheet } from "../../io/read-file.ts";
import type { Note } from "../../step/job.ts";
import { readInputText, type SharedFlags } from "../input.ts";
import { splitList } from "../names.ts";

type Options = Partial<ActiveLearnerOptions<string>>;

export interface LabelFlags
  extends
    Omit<SharedFlags, "seed">,
    Pick<Options, "classes" | "positive" | "description" | "strategy" | "auditShare" | "seed"> {
  readonly text: string;
  readonly output: string;
  readonly keywords?: readonly string[];
  readonly dictionary?: string;
  readonly example?: readonly string[];
  readonly priorScores?: string;
}

const USUAL_CLASSES = ["yes", "no"];

/** Flags that are left out are undefined, so that a resumed session keeps what it had. */
export async function learnerOptions(
  sheet: Sheet,
  flags: LabelFlags,
  state: Options["state"],
  notes: Note[],
): Promise<Options & { classes: readonly string[] }> {
  const { description, strategy, auditShare, seed, example: examples } = flags;
  const labels = state || flags.label === undefined ? undefined : readFirstLabels(sheet, flags.label, notes);
  const present = [...new Set(labels)].filter((label) => label !== null).toSorted();
  const classes =
    flags.classes ??
    (state?.settings.classes as string[] | undefined) ??
    (present.length > 0 ? present : USUAL_CLASSES);
  checkClasses(classes, present);
  const positive = flags.positive ?? (classes === USUAL_CLASSES ? "yes" : undefined);
  const keywords =
    flags.dictionary === undefined ? flags.keywords : await readDictionary(flags.dictionary, flags.keywords);
  const priorScores = flags.priorScores === undefined ? undefined : readScores(sheet, flags.priorScores);
  return { classes, positive, keywords, examples, description, priorScores, strategy, auditShare, seed, labels, state };
}

/** Each line is a topic, with commas between its words. */
async function readDictionary(
  path: string,
  keywords: readonly string[] = [],
): Promise<Record<string, readonly string[]>> {
  const text = await readInputText(path);
  const topics = [keywords, ...text.split(/[\r\n]+/).map((line) => splitList(line).filter(Boolean))];
  return Object.fromEntries(topics.filter((words) => words.length > 0).entries());
}

function readScores(sheet: Sheet, reference: string): number[] {
  const column = findColumn(sheet.schema, reference);
  const decimal = getDecimalMark(sheet.schema.fields[column]);
  return readColumnTexts(sheet, column).map((text, row) => {
    const score = parseNumber(text.trim(), decimal);
    if (Number.isFinite(score)) return score;
    throw new RarefitError(
      "INVALID_FILE",
      `--prior-scores needs a number in each row, but row ${row + 1} has ${show(text)}.`,
    );
  });
}

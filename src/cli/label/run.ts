import { statSync } from "node:fs";
import { activeLearner } from "../../active/active-learner.ts";
import { findStoredPool } from "../../commands/first-labels.ts";
import { counted, RarefitError, show } from "../../data/errors.ts";
import { findColumn, foldName, getNames } from "../../io/batch/schema.ts";
import { isOneColumnOfTexts } from "../../io/formats/csv/dialect.ts";
import type { ReadOptions } from "../../io/formats/format.ts";
import { getNamedFormat, isGzipName } from "../../io/formats/registry.ts";
import { readColumnTexts } from "../../io/read-file.ts";
import { createLabelsWriter } from "../../io/write-labels.ts";
import type { Note } from "../../step/job.ts";
import { checkOutput } from "../check-files.ts";
import { getReadOptions, readInputSheet } from "../input.ts";
import { printResult, sayNotes, terminalRun, withEncoding } from "../terminal.ts";
import { findCorrections } from "./corrections.ts";
import { converse } from "./dialogue.ts";
import { describeCounts } from "./screen.ts";
import { type LabelFlags, learnerOptions } from "./start.ts";
import { createChangedInputError, digestOf, listSessionFiles, Store } from "./store.ts";

export async function runLabel(path: string, flags: LabelFlags): Promise<void> {
  const { output } = flags;
  checkPaths(path, flags);
  const readOptions = getReadOptions(path, flags);
  const openSheet = (overrides?: ReadOptions) =>
    readInputSheet(path, {
      ...readOptions,
      isOneColumn: (guess) => isOneColumnOfTexts(guess, readOptions.expected),
      ...overrides,
    });
  const input = await openSheet();
  const names = getNames(input.schema);
  const textColumn = findColumn(input.schema, flags.text);
  const label = flags.label === undefined ? null : names[findColumn(input.schema, flags.label)];
  if (label === names[textColumn])
    throw new RarefitError("INVALID_OPTION", `Column ${show(label)} cannot be both the text and the label.`);
  if (input.readBatches().length === 0) throw new RarefitError("INVALID_FILE", "The file has a header but no rows.");
  const notes: Note[] = [];
  if (label === null && names.some((name) => foldName(name) === "label"))
    notes.push({
      code: "LABELS_UNUSED",
      message: 'The column "label" is copied as "input_label". To start from its labels, give --label label.',
    });

  const cells = digestOf(names.map((_, column) => digestOf(readColumnTexts(input, column).join("\0"))).join());
  const store = new Store(output, path, { cells, text: names[textColumn], label });
  const pool = store.state
    ? await findStoredPool(async (overrides) => (overrides ? openSheet(overrides) : input), flags.text, store.state)
    : { sheet: input, texts: readColumnTexts(input, textColumn) };
  if (!pool) throw createChangedInputError(path, output);
  const { sheet, texts } = pool;
  // A stored pool may have been read with other options than `input`.
  notes.unshift(...sheet.getNotes());
  const options = await learnerOptions(sheet, flags, store.state, notes);
  const { classes } = options;
  const learner = await activeLearner(texts, options, terminalRun(flags.threads));
  const formatCsv = createLabelsWriter(sheet, flags.label === undefined ? [] : [flags.label]);
  const save = () => store.save(learner.save(), formatCsv(learner.answers));

  if (store.state) notes.push(resumed(learner.counts.answered, store.sessionPath));
  if (store.edited) {
    const corrections = await findCorrections(store.edited, learner.answers, classes);
    for (const [row, corrected] of corrections) learner.teach(row, corrected);
    const message = `${output} was changed by another program. Took over ${counted(corrections.size, "corrected label")}, and kept that version as ${store.keepEdited(store.edited)}.`;
    notes.push({ code: "LABELS_EDITED", message });
  }
  save();
  notes.push(...learner.notes);
  sayNotes(notes);
  await converse({ learner, texts, classes, save }, flags.json ? process.stderr : process.stdout);
  // The last draw may have brought earlier answers into the audit sample.
  save();

  const [{ counts }, stopping, audit] = [learner, await learner.stoppingAdvice(), learner.auditAdvice()];
  const lines = [
    `\n${output} holds ${counted(counts.answered, "answer")}: ${describeCounts(counts)}.`,
    stopping.message,
    audit.message,
  ];
  if (counts.left > 0)
    lines.push(`The same command resumes.${audit.enough ? "" : " With --audit-share 1, it asks only audit rows."}`);
  printResult(
    flags.json
      ? JSON.stringify({ output, counts, stopping, audit, notes }, null, 2)
      : withEncoding(lines.join("\n"), notes),
  );
}

function resumed(answers: number, session: string): Note {
  return { code: "RESUMED", message: `Resumed with ${counted(answers, "answer")}, from ${session}.` };
}

function checkPaths(path: string, { output, dictionary }: LabelFlags): void {
  if (path === "-" || dictionary === "-")
    throw new RarefitError(
      "INVALID_OPTION",
      "label reads keys from standard input, so it cannot read a file from there. Name the file.",
    );
  const isCsv = (getNamedFormat(output) ?? "csv") === "csv" && !isGzipName(output);
  if (output === "-" || !isCsv || statSync(output, { throwIfNoEntry: false })?.isFile() === false)
    throw new RarefitError(
      "INVALID_OPTION",
      "label keeps its answers in a CSV file. Give -o a name such as labels.csv.",
    );
  for (const file of listSessionFiles(output))
    checkOutput(file, path, ...(dictionary === undefined ? [] : [dictionary]));
}

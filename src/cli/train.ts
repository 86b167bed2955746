import { labelsToTrainOn, withoutColumns } from "../commands/loaded.ts";
import { RarefitError } from "../data/errors.ts";
import { formatTraining } from "../report/text.ts";
import { train } from "../workflow/train.ts";
import { type ContestFlags, loadContest } from "./contest.ts";
import { writeModelFile } from "./model-file.ts";
import { cleaningUp } from "./queue.ts";
import { printResult, sayNotes, terminalRun, withEncoding } from "./terminal.ts";
import { notesAsTyped } from "./wording.ts";

export interface TrainFlags extends ContestFlags {
  readonly output: string;
}

export async function runTrain(path: string, flags: TrainFlags): Promise<void> {
  const { output } = flags;
  if (output === "-" && (flags.json || process.stdout.isTTY))
    throw new RarefitError("INVALID_OPTION", "A model is no text, and cannot share standard output. Give -o a file.");
  const run = terminalRun(flags.threads);
  const { loaded, options } = await loadContest(path, flags, run);
  const {
    model,
    notes: own,
    ...facts
  } = await cleaningUp(options.queue, run, (guarded) => train(loaded.X, labelsToTrainOn(loaded), options, guarded));
  const notes = notesAsTyped([...loaded.notes, ...own]);
  sayNotes(notes);
  await writeModelFile(output, model, { ...loaded, X: withoutColumns(loaded.X, facts.leftOut) }, facts);
  const summary = flags.json
    ? JSON.stringify({ output, ...facts, decision: model.decision, notes }, null, 2)
    : withEncoding(
        `${formatTraining(facts)}\n\nWrote the model to ${output === "-" ? "standard output" : output}.`,
        notes,
      );
  printResult(summary, output === "-" ? process.stderr : process.stdout);
}

import { RarefitError, show, showAll } from "../data/errors.ts";
import { type Input, readInput } from "../data/input.ts";
import { checkLength, type Label } from "../data/labels.ts";
import { Job, type Run } from "../step/job.ts";
import { readOptions } from "../step/read-options.ts";
import { findLeads } from "./leads.ts";
import { ActiveLearner } from "./learner.ts";
import type { Answered } from "./ledger.ts";
import { type ActiveLearnerOptions, LEARNER, SETTINGS, type Settings } from "./options.ts";
import { preparePool } from "./pool.ts";
import { checkState, fingerprintOf, type LearnerState, STATE_FORMAT } from "./state.ts";

/** A literal such as "spam" in the options must not become the only label that `teach` takes. */
type Widened<L> = L extends string ? string : L extends number ? number : boolean;

/**
 * Starts, or with `state` resumes, a session that chooses which rows of a pool are worth labelling.
 *
 * @example
 * const learner = await activeLearner(texts, { keywords: ["flood", "storm*"], positive: "climate" });
 * for (const { row } of await learner.query(10)) learner.teach(row, await ask(texts[row]));
 * const { X, y } = learner.labelled();
 */
export async function activeLearner<X extends Input, L extends Label = Label>(
  pool: X,
  given?: Partial<ActiveLearnerOptions<L>>,
  run?: Run,
): Promise<ActiveLearner<X, Widened<L>>> {
  const { initialState, createLearner } = await prepareLearner(pool, given, run);
  return createLearner(initialState);
}

/** Does the work on the pool once. `createLearner` then takes `initialState`, or any later state of that session. */
export async function prepareLearner<X extends Input, L extends Label = Label>(
  pool: X,
  given?: Partial<ActiveLearnerOptions<L>>,
  run?: Run,
): Promise<{ initialState: LearnerState; createLearner: (state: LearnerState) => ActiveLearner<X, Widened<L>> }> {
  const job = new Job(run);
  const { state, labels, ...steps } = readOptions("activeLearner", LEARNER, given);
  const data = readInput(pool, "pool");
  const { rows } = data;
  const fingerprint = fingerprintOf(data);
  if (state) checkState(state, rows, fingerprint);
  const settings = settingsOf(given, state?.settings);
  // A saved session holds the labels that it began with.
  const events = state?.events ?? givenAnswers(labels, rows);

  const prepared = await preparePool(pool, steps.classifier, job);
  const leads = await findLeads(prepared, { ...steps, ...settings }, job);
  return {
    initialState: { format: STATE_FORMAT, rows, fingerprint, settings, given: state?.given ?? events.length, events },
    createLearner: (current) => new ActiveLearner(prepared, leads, current, job.notes),
  };
}

/** A copy of the plain options, in which those that are given replace those that were saved. */
export function settingsOf(given: Partial<Settings> = {}, saved?: Settings): Settings {
  const chosen = Object.entries(given).filter(([name, value]) => Object.hasOwn(SETTINGS, name) && value !== undefined);
  const settings = readOptions("activeLearner", SETTINGS, structuredClone({ ...saved, ...Object.fromEntries(chosen) }));
  const { seed, positive, classes } = settings;
  if (saved && seed !== saved.seed) {
    throw new RarefitError(
      "INVALID_OPTION",
      `The seed is ${seed}, but the session began with ${show(saved.seed)}, which fixes its audit sample. Leave the seed out.`,
    );
  }
  if (positive !== undefined && classes && !classes.includes(positive))
    throw new RarefitError("INVALID_OPTION", `positive is ${show(positive)}, but the classes are ${showAll(classes)}.`);
  return settings;
}

function givenAnswers(labels: ActiveLearnerOptions["labels"], rows: number): Answered[] {
  if (labels === undefined) return [];
  checkLength(labels, "labels", rows);
  return Array.from(labels).flatMap((label, row) =>
    label === null || label === undefined ? [] : [{ kind: "answered", row, label, pick: "given" }],
  );
}

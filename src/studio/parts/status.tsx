import type { JSX } from "preact";
import { maker } from "../../report/elements.ts";
import { noteList } from "../../report/summary.ts";
import type { Note } from "../../step/job.ts";
import type { Task } from "../task.ts";
import { wordedNotes } from "../wording.ts";
import { Drawn } from "./drawn.tsx";

/** A task's progress with a button to cancel it, or its error. */
export function Status({ task }: { readonly task: Task }): JSX.Element {
  const at = task.progress.value;
  const stage = at?.stage === task.title.value?.toLowerCase() ? undefined : at?.stage;
  return (
    <>
      {task.title.value && (
        <div class="status">
          <p>
            <b role="status">{task.title}</b> <span class="hint">{stage}</span>
          </p>
          <progress aria-label="Progress" value={at && at.done / (at.total || 1)} />
          <button type="button" onClick={task.cancel}>
            Cancel
          </button>
        </div>
      )}
      <Problem task={task} />
    </>
  );
}

export function Problem({ task }: { readonly task: Task }): JSX.Element | null {
  return task.error.value === undefined ? null : (
    <p class="problem" role="alert">
      {task.error}
    </p>
  );
}

export function Notes({ notes = [] }: { readonly notes?: readonly Note[] }): JSX.Element | null {
  const draw = () => noteList(maker(document), wordedNotes(notes)) as Node;
  return notes.length === 0 ? null : <Drawn of={notes} draw={draw} />;
}

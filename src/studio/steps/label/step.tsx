import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Empty, Page, TO_DATA } from "../../parts/layout.tsx";
import { Status } from "../../parts/status.tsx";
import { data, outline } from "../../session.ts";
import { Desk } from "./desk.tsx";
import { Notices } from "./notices.tsx";
import { Start } from "./start.tsx";
import {
  confirmDeletion,
  exportLabels,
  labelling,
  pendingCallCount,
  question,
  refreshQuestion,
  watchSession,
} from "./state.ts";

export function LabelStep(): JSX.Element {
  useLayoutEffect(watchSession, []);
  const asked = question.value;
  const texts = outline.value?.columns.filter(
    ({ kind, reference }) => kind === "text" || reference === data.value!.flags.text,
  );
  const isStuck = asked === undefined && pendingCallCount.value === 0;
  return (
    <Page
      title="Label"
      hint="Answer with one key. A model learns as you go, and picks the texts most worth your time."
      actions={
        (asked || isStuck) && (
          <div class="buttons">
            <button type="button" onClick={confirmDeletion}>
              Delete session
            </button>
            <button type="button" class="primary" onClick={exportLabels}>
              Download labels
            </button>
          </div>
        )
      }
    >
      {isStuck && (
        <Empty
          title="The session is not open"
          hint="Any answers are still stored."
          actions={
            <button type="button" onClick={refreshQuestion}>
              Try again
            </button>
          }
        />
      )}
      {asked ? <Desk asked={asked} /> : <Notices />}
      {asked === null &&
        (texts?.length ? (
          <Start key={data.value!.id} data={data.value!} texts={texts} />
        ) : (
          <Empty
            title="No texts to label"
            hint="Open a file with a column of texts. It needs no labels yet."
            actions={TO_DATA}
          />
        ))}
      <Status task={labelling} />
    </Page>
  );
}

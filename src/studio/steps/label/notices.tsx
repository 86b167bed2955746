import type { JSX } from "preact";
import { clipped, whole } from "../../../report/words.ts";
import type { Change, RowAnswer } from "../../engine/labelling.ts";
import { dismissNotice, exportLabels, type Notice, notices, storeChange } from "./state.ts";

type Button = readonly [title: string, onClick: () => unknown];

const quoteLabel = (label: string) => `“${clipped(label, 40)}”`;
const describeAnswer = ({ row, label }: RowAnswer) =>
  `${label === null ? "skip of" : `answer ${quoteLabel(label)} for`} row ${whole(row + 1)}`;
const describeChange = (change: Change) =>
  `${change.kind === "undo" ? "The undo of the" : "Your"} ${describeAnswer(change)}`;

/** On a phone, a notice would otherwise appear below the screen. */
const scrollIntoView = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

export function Notices(): JSX.Element {
  return (
    <>
      {notices.value.map((notice) => {
        const [message, ...buttons] = describeNotice(notice);
        return (
          <div key={notice.change?.row ?? -1} class="problem notice" ref={scrollIntoView}>
            <p role="alert">{message}</p>
            {notice.change && <Excerpt text={notice.change.excerpt} />}
            <div class="buttons">
              {buttons.map(([title, onClick]) => (
                <button key={title} type="button" onClick={onClick}>
                  {title}
                </button>
              ))}
            </div>
          </div>
        );
      })}
    </>
  );
}

export function Excerpt({ text }: { readonly text: string }): JSX.Element {
  return (
    <p class="excerpt hint" dir="auto">
      {text}
    </p>
  );
}

function describeNotice(notice: Notice): [message: string, ...buttons: Button[]] {
  const { rejection, fileName } = notice;
  const change = notice.change!;
  const dismiss = () => dismissNotice(notice);
  const close: Button = ["Close", dismiss];
  switch (rejection.reason) {
    case "write-failed":
      return [
        `${describeChange(change)} was not stored, because ${rejection.cause}. The download has every answer so far.`,
        ["Download all answers", exportLabels],
        ["Try again", () => storeChange(change)],
      ];
    case "already-answered": {
      const { storedLabel } = rejection;
      const stored = `Another tab was first with its ${describeAnswer({ ...change, label: storedLabel })}`;
      if (change.label === null || change.label === storedLabel) return [`${stored}, which stays.`, close];
      const correction = { ...change, kind: "answer", previousLabel: storedLabel } as const;
      return [
        `${stored}. You answered ${quoteLabel(change.label)} here. Which is right?`,
        [`Keep ${quoteLabel(storedLabel!)}`, dismiss],
        [`Change to ${quoteLabel(change.label)}`, () => storeChange(correction)],
      ];
    }
    case "undo-unconfirmed":
      return [
        `The ${describeAnswer(change)} was not given in this tab. Undo it all the same?`,
        ["Keep it", dismiss],
        ["Undo it", () => storeChange(change)],
      ];
    case "last-answer-changed":
      return [`Nothing was undone: since another tab wrote, the ${describeAnswer(change)} is not the last.`, close];
    case "session-deleted": {
      const unstored = notice.change ? ` ${describeChange(change)} was not stored.` : "";
      return [`Another tab has deleted the session on ${fileName}.${unstored}`, close];
    }
    case "session-exists":
      return ["Your session was not started: another tab has started this one, and a browser keeps only one.", close];
    default:
      return ["Nothing was deleted: the session has changed since the dialog counted its answers.", close];
  }
}

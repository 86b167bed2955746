import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { keysFor } from "../../../cli/label/keys.ts";
import { counted } from "../../../data/errors.ts";
import { clipped, whole } from "../../../report/words.ts";
import type { Question } from "../../engine/labelling.ts";
import { Field } from "../../parts/controls.tsx";
import { Meter, Panel } from "../../parts/layout.tsx";
import { Excerpt, Notices } from "./notices.tsx";
import { advice, askAdvice, pendingCallCount, searchTexts, storeChange, undoLastAnswer } from "./state.ts";

export function Desk({ asked }: { readonly asked: Question }): JSX.Element {
  const { name, textColumn, classes, row, text, storedLabel, lastAnswer, queued } = asked;
  const words = useRef<HTMLInputElement>(null);
  const quote = useRef<HTMLQuoteElement>(null);
  useLayoutEffect(() => quote.current!.scrollTo(0, 0), [row]);
  const keys = keysFor(classes);
  const keyOf = (label: string) => [...keys].find(([, each]) => each === label)?.[0];
  const answer = (label: string | null = null) =>
    row !== undefined && storeChange({ kind: "answer", row, label, excerpt: text!, previousLabel: storedLabel });
  // The second click of a double click would act on a text that has not been read.
  const onSingleClick = (action: () => unknown) => (event: MouseEvent) => event.detail <= 1 && action();
  /** If a clicked button kept the focus, Space and Enter would press it again. */
  function focusText(event: MouseEvent): void {
    event.preventDefault();
    quote.current!.focus({ preventScroll: true });
  }

  function press(event: KeyboardEvent): void {
    const key = event.key.toLowerCase();
    // A held Enter clicks the focused button on every repeat.
    if (event.repeat && key === "enter") event.preventDefault();
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target === words.current) return;
    if (keys.has(key) || key === "s") void answer(keys.get(key));
    else if (key === "u") void undoLastAnswer();
    else if (key === "escape") void searchTexts("");
    else if (key === "?") void askAdvice();
    else if (key === "/") words.current!.focus();
    else return;
    event.preventDefault();
  }
  useLayoutEffect(() => {
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
  function search(event: Event): void {
    event.preventDefault();
    words.current!.blur();
    void searchTexts(words.current!.value.trim());
  }

  return (
    <div class="split wide-first desk" aria-busy={pendingCallCount.value > 0}>
      <div class="panel">
        <p class="hint">
          <bdi>{name}</bdi> · <bdi>{clipped(textColumn, 40)}</bdi>
          {row !== undefined && ` · row ${whole(row + 1)}`}
          {queued > 1 && ` · ${counted(queued, "hit")} to go; Esc ends them`}
        </p>
        <blockquote ref={quote} dir="auto" tabIndex={0} aria-live="polite">
          {text ?? "Every row is done."}
        </blockquote>
        <div class="buttons choices" onMouseDown={focusText}>
          {classes.map((label) => (
            <button key={label} type="button" disabled={row === undefined} onClick={onSingleClick(() => answer(label))}>
              {keyOf(label) && <kbd>{keyOf(label)}</kbd>} <bdi>{clipped(label, 40)}</bdi>
            </button>
          ))}
        </div>
        <div class="buttons minor" onMouseDown={focusText}>
          <button type="button" disabled={row === undefined} onClick={onSingleClick(answer)}>
            <kbd>s</kbd> Skip
          </button>
          <button type="button" disabled={!lastAnswer} onClick={onSingleClick(undoLastAnswer)}>
            <kbd>u</kbd> Undo
          </button>
          <button type="button" onClick={askAdvice}>
            <kbd>?</kbd> Is it enough?
          </button>
        </div>
        <Notices />
        {lastAnswer && (
          <div class="last-answer">
            <p>
              <span class="hint">Last, row {whole(lastAnswer.row + 1)}:</span>{" "}
              <b>
                <bdi>{lastAnswer.label === null ? "skipped" : clipped(lastAnswer.label, 40)}</bdi>
              </b>
            </p>
            <Excerpt text={lastAnswer.excerpt} />
          </div>
        )}
        {advice.value && (
          <p class="card" role="status">
            {advice.value.join(" ")}
          </p>
        )}
      </div>
      <Tally counts={asked.counts}>
        <form onSubmit={search}>
          <Field label="Search the texts (press /)">
            <input ref={words} type="search" placeholder="Words, with commas between" />
          </Field>
        </form>
      </Tally>
    </div>
  );
}

function Tally({ counts, children }: Pick<Question, "counts"> & { readonly children: JSX.Element }): JSX.Element {
  const { classes, answered, skipped, left, audit } = counts;
  return (
    <Panel
      title={counted(answered, "answer")}
      hint={`${whole(skipped)} skipped, ${whole(left)} left. Saved in this browser.`}
    >
      <div class="scroller tall">
        <table>
          <tbody>
            {classes.map(({ label, count }) => (
              <tr key={label}>
                <th>
                  <bdi>{clipped(label, 80)}</bdi>
                </th>
                <td class="number">{whole(count)}</td>
                <td class="gauge">
                  <Meter share={count / answered} isStressed />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="hint">
        Some texts are drawn at random, so that shares can be estimated without bias: {whole(audit)} so far.
      </p>
      {children}
    </Panel>
  );
}

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { clipped, percent } from "../../../report/words.ts";
import type { Scores } from "../../../step/calibration.ts";
import { decide } from "../../../step/decision.ts";
import type { ExpectedColumn } from "../../../workflow/model-file/expected.ts";
import type { Trained } from "../../engine/contest.ts";
import { Field, named, Select } from "../../parts/controls.tsx";
import { Meter, Panel } from "../../parts/layout.tsx";
import { Problem } from "../../parts/status.tsx";
import { Task } from "../../task.ts";
import { decider } from "./state.ts";

type Answer = Record<"scores" | "chances", Scores>;

const [MOST_FIELDS, MOST_CLASSES] = [60, 6];

const asking = new Task();

export function TryIt({ card: { saved, columns, example } }: { readonly card: Trained }): JSX.Element {
  const cells = useSignal(columns.map(({ name }) => (example && Object.hasOwn(example, name) ? example[name] : "")));
  const answer = useSignal<Answer | undefined>(undefined);
  const isBlank = cells.value.every((cell) => cell === "");
  useEffect(() => {
    if (isBlank) return;
    void asking
      .run("Predicting", (engine) => engine.predictRow(saved, cells.value))
      .then((found) => (answer.value = found ?? (asking.error.value ? undefined : answer.value)));
  }, [cells.value]);
  return (
    <Panel title="Try it" hint={columns.length > MOST_FIELDS && `These are the first ${MOST_FIELDS} columns.`}>
      <div class="split wide-first">
        <div class="cells">
          {columns.slice(0, MOST_FIELDS).map((column, col) => (
            <Cell
              key={column.name}
              column={column}
              value={cells.value[col]}
              onChange={(cell) => (cells.value = cells.value.with(col, cell ?? ""))}
            />
          ))}
        </div>
        <div class="answer card" aria-live="polite">
          {answer.value && !isBlank ? <Prediction {...answer.value} /> : <p class="hint">Type to see a prediction.</p>}
          <Problem task={asking} />
        </div>
      </div>
    </Panel>
  );
}

interface CellProps {
  readonly column: ExpectedColumn;
  readonly value: string;
  readonly onChange: (value: string | undefined) => unknown;
}

function Cell({ column: { name, kind, levels }, value, onChange }: CellProps): JSX.Element {
  const label = clipped(name, 40);
  if (levels) {
    const choices = named(levels.filter((level) => level !== null));
    return <Select label={label} blank="Missing" value={value} choices={choices} onChange={onChange} />;
  }
  const typed = { value, onInput: (event: Event) => onChange((event.target as HTMLInputElement).value) };
  return (
    <Field label={label}>
      {kind === "text" ? <textarea rows={4} dir="auto" {...typed} /> : <input placeholder="Missing" {...typed} />}
    </Field>
  );
}

function Prediction({ scores, chances }: Answer): JSX.Element {
  const { classes } = decider.value;
  const [prediction] = decide(scores, decider.value);
  const codes = [...classes.keys()].toSorted((a, b) => chances.data[b] - chances.data[a]).slice(0, MOST_CLASSES);
  return (
    <>
      <p class="hint">Prediction</p>
      <output class="value">{clipped(String(prediction), 80)}</output>
      <table>
        <tbody>
          {codes.map((code) => (
            <tr key={code}>
              <th>
                <bdi>{clipped(String(classes[code]), 80)}</bdi>
              </th>
              <td class="number">
                {percent(chances.data[code] < 1e-4 ? 0 : chances.data[code]).replace(/^0%/, "<0.01%")}
              </td>
              <td class="gauge">
                <Meter share={chances.data[code]} isStressed={classes[code] === prediction} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {classes[codes[0]] !== prediction && (
        <p class="hint">The model's threshold or weights overrule the likeliest class.</p>
      )}
    </>
  );
}

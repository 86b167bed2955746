import type { JSX } from "preact";
import { showAll } from "../../../data/errors.ts";
import { rowFindings } from "../../../report/inspection.ts";
import { classBars } from "../../../report/plots/classes.ts";
import { rareClasses } from "../../../validate/evaluate.ts";
import type { Inspection } from "../../../workflow/inspect.ts";
import { Drawn } from "../../parts/drawn.tsx";
import { Panel } from "../../parts/layout.tsx";

export function Findings({ found }: { readonly found: Inspection<string> }): JSX.Element {
  const { rows, classes, imbalanceRatio, resamplingSigns, next } = found;
  const flagged = found.columns.filter(({ why }) => why);
  const [leftOut, doubtful] = [true, false].map((isOut) =>
    flagged.filter((column) => Boolean(column.leftOut) === isOut).map(({ name }) => name),
  );
  const rare = rareClasses({
    classes: classes.map(({ label }) => label),
    counts: Int32Array.from(classes, (each) => each.rows),
    codes: new Int32Array(rows),
  });
  return (
    <div class="split">
      <Panel title="Classes" hint={`The largest is ${imbalanceRatio.toFixed(1)} times the size of the smallest.`}>
        <Drawn of={found} draw={() => classBars({ classes, rareClasses: rare }, { document })} />
      </Panel>
      <Panel title="Findings">
        <ul class="findings">
          {[...resamplingSigns.map(({ message }) => message), ...rowFindings(found)].map((line) => (
            <li key={line} class={line.startsWith(" ") ? "hint" : undefined}>
              {line}
            </li>
          ))}
          {leftOut.length > 0 && <li>Left out of models: {showAll(leftOut)}.</li>}
          {doubtful.length > 0 && <li>Used, but worth a look: {showAll(doubtful)}.</li>}
          {next.map(
            ({ command, advice }) =>
              !command && (
                <li key={advice}>
                  <b>{advice}</b>
                </li>
              ),
          )}
        </ul>
        <div class="buttons next">
          {next.map(
            ({ command, advice }) =>
              command && (
                <a
                  key={command}
                  class={command === "compare" ? "button primary" : "button"}
                  href={`#${command}`}
                  title={advice}
                >
                  {command === "compare" ? "Compare remedies" : "Train a model"}
                </a>
              ),
          )}
        </div>
      </Panel>
    </div>
  );
}

import type { JSX } from "preact";
import { sum } from "../../../data/arrays.ts";
import { clipped, duration, whole } from "../../../report/words.ts";
import type { Rebalancing } from "../../engine/rebalance.ts";
import { Panel } from "../../parts/layout.tsx";

const MOST_CLASSES = 200;

export function Counts({ made: { counts, seconds } }: { readonly made: Rebalancing }): JSX.Element {
  const most = counts.reduce((largest, { before, after }) => Math.max(largest, before, after), 0);
  const [old, now] = (["before", "after"] as const).map((when) => whole(sum(counts.map((count) => count[when]))));
  const shown = counts.toSorted((a, b) => b.before - a.before).slice(-MOST_CLASSES);
  return (
    <Panel title="Rows by class" hint={`${old} rows became ${now}, in ${duration(seconds)}.`}>
      <div class="scroller tall" tabIndex={0}>
        <table class="counts">
          <thead>
            <tr>
              <th>{shown.length < counts.length ? "The smallest classes" : "Class"}</th>
              <th class="number">Before</th>
              <th class="number">After</th>
            </tr>
          </thead>
          <tbody>
            {shown.map(({ label, before, after }) => (
              <tr key={label}>
                <th>
                  <bdi>{clipped(label, 80)}</bdi>
                  <div class="change" style={{ "--before": before / most, "--after": after / most }} />
                </th>
                <td class="number">{whole(before)}</td>
                <td class="number">
                  <b>{whole(after)}</b>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Panel>
  );
}

export function NewTexts({ made: { texts } }: { readonly made: Rebalancing }): JSX.Element {
  return (
    <Panel title="New texts beside their sources" hint="A sample. Check that each still belongs to its class.">
      <ol class="variants scroller" tabIndex={0}>
        {texts.map(({ label, source, variant }) => (
          <li key={variant}>
            <bdi class="hint">{clipped(label, 80)}</bdi>
            <Marked text={source} against={variant} />
            <Marked text={variant} against={source} />
          </li>
        ))}
      </ol>
    </Panel>
  );
}

/** Marks the words that the other text lacks. */
function Marked({ text, against }: { readonly text: string; readonly against: string }): JSX.Element {
  const [own, others] = [text, against].map((each) => each.split(/([\s.,;:!?]+)/));
  return <p dir="auto">{own.map((word) => (others.includes(word) || !word.trim() ? word : <mark>{word}</mark>))}</p>;
}

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { sum } from "../../../data/arrays.ts";
import type { Label } from "../../../data/labels.ts";
import { confusionMatrix } from "../../../metrics/confusion.ts";
import { drawConfusion } from "../../../report/plots/confusion.ts";
import { clipped, percent, whole } from "../../../report/words.ts";
import type { Trained } from "../../engine/contest.ts";
import { named, Select } from "../../parts/controls.tsx";
import { Drawn } from "../../parts/drawn.tsx";
import { Figures, Panel } from "../../parts/layout.tsx";
import { getClassThreshold } from "./class-threshold.ts";
import { computeLines, Slider, thresholdText } from "./slider.tsx";
import { decider, override, testPredictions } from "./state.ts";

type Tested = NonNullable<Trained["tested"]>;

export function Threshold({ card, tested }: { readonly card: Trained; readonly tested: Tested }): JSX.Element {
  const { decision } = decider.value;
  const predictions = testPredictions.value!;
  const confusion = useMemo(() => confusionMatrix(tested.truth, predictions), [tested, predictions]);
  const sizes = confusion.counts.map((row) => sum(row));
  const present = confusion.classes.filter((_, place) => sizes[place] > 0);
  const smallest = confusion.classes[sizes.indexOf(Math.min(...sizes.filter(Boolean)))];
  const watched = useSignal<Label | undefined>(decision.rule === "threshold" ? decision.positive : undefined);
  const positive = present.find((label) => label === watched.value) ?? smallest;
  const place = confusion.classes.indexOf(positive);
  const [found, flagged] = [confusion.counts[place][place], sum(confusion.counts.map((row) => row[place]))];

  const { threshold, createDecision, computeScores } = getClassThreshold(card, decision, positive);
  // The lines depend on the other classes' thresholds, but not on this one's.
  const lines = useMemo(
    () =>
      computeLines(
        Array.from(tested.truth, (label) => label === positive),
        computeScores(tested.scores),
      ),
    [tested, positive, JSON.stringify(createDecision?.(0.5))],
  );
  const watch = (name: string | undefined) => (watched.value = present.find((label) => String(label) === name));

  return (
    <Panel
      title="Threshold"
      hint={`Measured on ${whole(tested.truth.length)} rows, ${tested.how}. The downloaded model decides as you set it here.`}
      actions={
        <button type="button" disabled={!override.value} onClick={() => (override.value = undefined)}>
          Reset
        </button>
      }
    >
      <div class="split wide-first">
        <div class="stack">
          <Figures
            items={[
              ["Threshold", thresholdText(threshold), `for “${clipped(String(positive), 30)}”`],
              ["Precision", percent(found / flagged), `${whole(found)} of ${whole(flagged)} alarms`],
              ["Recall", percent(found / sizes[place]), `${whole(found)} of ${whole(sizes[place])} found`],
            ]}
          />
          <Slider
            lines={lines}
            threshold={threshold}
            onChange={createDecision && ((moved) => (override.value = createDecision(moved)))}
          />
          {!createDecision && decision.rule === "threshold" && (
            <p class="hint">
              This model has one threshold, for “{clipped(String(decision.positive), 30)}”. Watch that class to move it.
            </p>
          )}
        </div>
        <div class="stack">
          {present.length > 2 && (
            <Select
              label="Class to watch"
              value={String(positive)}
              choices={named(present.map(String))}
              onChange={watch}
            />
          )}
          <div class="tall">
            <Drawn of={confusion} draw={() => drawConfusion(confusion, { document })} />
          </div>
        </div>
      </div>
    </Panel>
  );
}

import type { JSX } from "preact";
import { listOf } from "../../../data/arrays.ts";
import { precisionRecallCurve } from "../../../metrics/ranking.ts";
import { Key } from "../../parts/key.tsx";

interface SliderProps {
  /** From `computeLines`. */
  readonly lines: readonly string[];
  readonly threshold: number | undefined;
  /** Without it, the slider is disabled. */
  readonly onChange?: (threshold: number) => unknown;
}

/** A rare class's scores crowd near zero, so the slider moves by their square root. */
const STOPS = 200;
const thresholdAt = (stop: number) => Number(((stop * stop) / (STOPS * STOPS)).toPrecision(3));
const stopAt = (threshold: number) => Math.round(STOPS * Math.sqrt(threshold));

const TICKS = [0, 0.01, 0.1, 0.25, 0.5, 0.75, 1];

export const thresholdText = (threshold: number | undefined): string =>
  threshold === undefined ? "not set" : String(Number(threshold.toPrecision(3)));

/** A slider over the lines of precision and recall. */
export function Slider({ lines, threshold, onChange }: SliderProps): JSX.Element {
  return (
    <div>
      <Key
        items={[
          { name: "precision", colour: "series-0", shape: "line" },
          { name: "recall", colour: "series-1", shape: "line" },
        ]}
      />
      <div class="scaled">
        <p class="shares hint" aria-hidden="true">
          <span>100%</span>
          <span>50%</span>
          <span>0%</span>
        </p>
        <div class="slider">
          <svg viewBox={`0 0 ${STOPS} 1`} preserveAspectRatio="none" aria-hidden="true">
            <path class="grid" d={[0, 0.25, 0.5, 0.75, 1].map((y) => `M0 ${y}H${STOPS}`).join("")} />
            {lines.map((points, series) => (
              <polyline key={series} points={points} stroke={`var(--series-${series})`} />
            ))}
            {threshold !== undefined && <path class="cut" d={`M${stopAt(threshold)} 0V1`} />}
          </svg>
          <input
            type="range"
            aria-label="Threshold"
            aria-valuetext={thresholdText(threshold)}
            disabled={!onChange}
            max={STOPS}
            value={stopAt(threshold ?? 0.5)}
            onInput={(event) => onChange?.(thresholdAt(event.currentTarget.valueAsNumber))}
          />
        </div>
        <p class="ticks hint" aria-hidden="true">
          {TICKS.map((tick) => (
            <span key={tick} style={{ left: `${100 * Math.sqrt(tick)}%` }}>
              {tick}
            </span>
          ))}
        </p>
      </div>
    </div>
  );
}

/** Precision and recall at each stop of the slider, as the points of two lines. */
export function computeLines(isPositive: readonly boolean[], scores: Float64Array): string[] {
  const { thresholds, precision, recall } = precisionRecallCurve(isPositive, scores);
  let cut = 0;
  const cuts = listOf(STOPS + 1, (back) => {
    while (thresholds[cut + 1] >= thresholdAt(STOPS - back)) cut++;
    return cut;
  });
  // Without alarms there is no precision.
  return [precision, recall].map((values) =>
    cuts.flatMap((at, back) => (at === 0 && values === precision ? [] : `${STOPS - back},${1 - values[at]}`)).join(" "),
  );
}

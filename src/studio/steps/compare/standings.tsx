import type { JSX } from "preact";
import { capitalized, decimal, remedyName } from "../../../report/words.ts";
import { LOSSES, type Metrics } from "../../../validate/evaluate.ts";
import type { Interim } from "../../../workflow/comparison.ts";
import { METRIC_TITLES } from "../../../workflow/names.ts";
import { Meter, Panel } from "../../parts/layout.tsx";

export function Standings({ done, total, results, metric }: Interim & { readonly metric: keyof Metrics }): JSX.Element {
  const order = LOSSES.includes(metric) ? 1 : -1;
  const ranked = results.toSorted((a, b) => order * (a.metrics[metric] - b.metrics[metric]));
  return (
    <Panel title={`After ${done} of ${total} folds`} hint="The order can still change, and small gaps may be chance.">
      <table class="lined standings">
        <thead>
          <tr>
            <th>Model and remedy</th>
            <th class="number">{capitalized(METRIC_TITLES[metric])}</th>
            <td class="gauge" />
          </tr>
        </thead>
        <tbody>
          {ranked.map((result, place) => (
            <tr key={`${result.model} ${result.remedy}`}>
              <th>
                {result.model} <span class="hint">{remedyName(result)}</span>
              </th>
              <td class="number">{decimal(result.metrics[metric])}</td>
              <td>
                <Meter share={result.metrics[metric]} isStressed={place === 0} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Panel>
  );
}

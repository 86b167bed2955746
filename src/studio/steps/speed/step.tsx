import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { duration, whole } from "../../../report/words.ts";
import type { Timing } from "../../engine/benchmark.ts";
import { Drawn, plots } from "../../parts/drawn.tsx";
import { Key } from "../../parts/key.tsx";
import { Empty, Page, Panel } from "../../parts/layout.tsx";
import { Status } from "../../parts/status.tsx";
import { Task } from "../../task.ts";

const SIZES = [1000, 3000, 10_000, 30_000, 100_000, 300_000];
const WIDTHS = [8, 32, 128];
/** Larger sizes are skipped after a call this slow, or where a phone would run out of memory. */
const [SLOW_SECONDS, MOST_CELLS] = [1, 13e6];

export const timing = new Task();
const timings = signal<readonly Timing[]>([]);

async function measure(): Promise<void> {
  timing.cancel();
  timings.value = [];
  const isDone = await timing.run("Timing SMOTE", async (engine) => {
    for (const cols of WIDTHS) {
      for (const rows of SIZES.filter((size) => size * cols <= MOST_CELLS)) {
        const found = await engine.timeSmote(rows, cols);
        timings.value = [...timings.value, found];
        if (found.seconds > SLOW_SECONDS) break;
      }
    }
    return true;
  });
  // This gives the worker's memory back.
  if (isDone) timing.cancel();
}

export function SpeedStep(): JSX.Element {
  const found = timings.value;
  return (
    <Page
      title="Speed"
      hint="Time SMOTE on this device, as it balances generated rows of which a tenth are rare."
      actions={
        <button type="button" class="primary" onClick={measure}>
          Run the benchmark
        </button>
      }
    >
      <Status task={timing} />
      {found.length === 0 ? (
        !timing.title.value && (
          <Empty
            title="Nothing is timed yet"
            hint="It needs no file, and takes under a minute. Other busy tabs slow it down."
          />
        )
      ) : (
        <div class="split wide-first">
          <Panel title="Time against size" hint="Medians after a warm-up. Both axes are logarithmic.">
            <Key items={WIDTHS.map((cols, place) => ({ name: `${cols} columns`, colour: `series-${place}` }))} />
            <Drawn fillsWidth of={found} draw={async (width) => (await plots()).timingPlot(found, SIZES, width)} />
          </Panel>
          <Panel title="The figures" hint="Rows by columns. Each run adds four rows for every five.">
            <Times found={found} />
          </Panel>
        </div>
      )}
    </Page>
  );
}

function Times({ found }: { readonly found: readonly Timing[] }): JSX.Element {
  const cell = (rows: number, cols: number) => {
    const seconds = found.find((each) => each.rows === rows && each.cols === cols)?.seconds ?? NaN;
    return seconds < 0.01 ? `${(1000 * seconds).toFixed(1)} ms` : duration(seconds);
  };
  return (
    <table class="lined times">
      <thead>
        <tr>
          <th>Rows</th>
          {WIDTHS.map((cols) => (
            <th key={cols} class="number">
              × {cols}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {SIZES.map((rows) => (
          <tr key={rows}>
            <th>{whole(rows)}</th>
            {WIDTHS.map((cols) => (
              <td key={cols} class="number">
                {cell(rows, cols)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

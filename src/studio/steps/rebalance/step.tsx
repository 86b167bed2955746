import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { download } from "../../download.ts";
import type { Rebalancing, Recipe } from "../../engine/rebalance.ts";
import { Field, Form, named, Select } from "../../parts/controls.tsx";
import { Empty, Page, Panel, WithData } from "../../parts/layout.tsx";
import { hasOnlyTexts, keepIfOffered, methods } from "../../parts/offers.ts";
import { findChangedSettings, ResultSettings, type Setting } from "../../parts/result-settings.tsx";
import { Notes, Status } from "../../parts/status.tsx";
import { dataSettings, outline, resetWithData, resetWithFile, tickedData } from "../../session.ts";
import { Task } from "../../task.ts";
import { Counts, NewTexts } from "./changes.tsx";
import { Scatter } from "./scatter.tsx";

export const rebalancing = new Task();
const result = signal<Rebalancing>();
const [method, strategy] = [signal<string>(), signal<string>()];
resetWithData(rebalancing, result);
resetWithFile(method, strategy);

const FORMATS = ["csv", "tsv", "xlsx", "json", "jsonl", "parquet", "arrow", "arff", "keel", "libsvm"];

const listSettings = (recipe: Recipe): Setting[] => [
  ["Method", recipe.method],
  ["Target", recipe.strategy ?? "auto"],
  ...dataSettings.value,
];

async function rebalance(recipe: Recipe): Promise<void> {
  rebalancing.cancel();
  result.value = undefined;
  const made = await rebalancing.run(`Running ${recipe.method}`, (engine) =>
    engine.rebalance(tickedData.value, recipe),
  );
  if (made) result.value = made;
}

export function RebalanceStep(): JSX.Element {
  const chosen = keepIfOffered(method.value, methods.value) ?? (hasOnlyTexts.value ? "eda" : "smote");
  const recipe = { method: chosen, strategy: strategy.value?.trim() || undefined };
  return (
    <Page
      title="Rebalance"
      hint="Add rows to the rare classes, or drop some from the common ones, and see what changed."
    >
      <WithData>
        <Form onSubmit={() => rebalance(recipe)}>
          <Select label="Method" value={chosen} groups={methods.value} onChange={(name) => (method.value = name)} />
          <Field label="Target">
            <input
              placeholder="auto, 0.5, 200% or spam=500"
              value={strategy.value ?? ""}
              onInput={(event) => (strategy.value = event.currentTarget.value || undefined)}
            />
          </Field>
          <button class="primary">Rebalance</button>
        </Form>
        <Status task={rebalancing} />
        {result.value ? (
          <Result made={result.value} current={listSettings(recipe)} />
        ) : (
          !rebalancing.title.value && (
            <Empty title="Nothing has changed yet" hint="Choose a method. Your own file stays as it is." />
          )
        )}
      </WithData>
    </Page>
  );
}

function Result({ made, current }: { readonly made: Rebalancing; readonly current: readonly Setting[] }): JSX.Element {
  const used = listSettings(made.recipe);
  const format = useSignal<string>(outline.value!.format);
  const hasOrigin = useSignal(false);
  const hasNewTexts = made.texts.length > 0;
  const save = async () =>
    download(
      await rebalancing.run("Writing the file", (engine) =>
        engine.rebalancedFile(tickedData.value, made.recipe, format.value, hasOrigin.value),
      ),
    );
  return (
    <>
      <ResultSettings used={used} current={current} action="Rebalance" />
      <div class="split wide-first">
        {hasNewTexts ? <NewTexts made={made} /> : <Scatter map={made.map} />}
        <div class="stack">
          <Counts made={made} />
          <Panel title="Take it with you" hint="Train on it, but never test on it: new rows are relatives of old ones.">
            {findChangedSettings(used, current).length > 0 && (
              <p class="result-settings stale">
                These are the rows of {made.recipe.method} with the target {made.recipe.strategy ?? "auto"}, not of the
                settings that are chosen now.
              </p>
            )}
            <div class="controls">
              <Select
                label="Format"
                value={format.value}
                choices={named(FORMATS)}
                onChange={(name) => (format.value = name!)}
              />
              <button type="button" onClick={save}>
                Download rows
              </button>
            </div>
            <label class="tick">
              <input type="checkbox" checked={hasOrigin} onChange={() => (hasOrigin.value = !hasOrigin.value)} />
              Say where each row came from
            </label>
          </Panel>
        </div>
      </div>
      <Notes notes={made.notes} />
      {hasNewTexts && <Scatter map={made.map} />}
    </>
  );
}

import { signal } from "@preact/signals";
import { proxy } from "comlink";
import type { JSX } from "preact";
import type { Metrics } from "../../../validate/evaluate.ts";
import type { Comparison, Interim } from "../../../workflow/comparison.ts";
import { DEFAULT_REMEDIES, METRIC_TITLES, WRAPPER_NAMES } from "../../../workflow/names.ts";
import { download } from "../../download.ts";
import { Chips, Form } from "../../parts/controls.tsx";
import { Drawn, plots } from "../../parts/drawn.tsx";
import { goal, GoalSelect } from "../../parts/goal.tsx";
import { Empty, Page, WithData } from "../../parts/layout.tsx";
import { models, remedies } from "../../parts/offers.ts";
import { ResultSettings, type Setting } from "../../parts/result-settings.tsx";
import { Status } from "../../parts/status.tsx";
import { data, dataSettings, resetWithData } from "../../session.ts";
import { Task } from "../../task.ts";
import { wordedNotes } from "../../wording.ts";
import { Standings } from "./standings.tsx";

const USUAL_MODELS = ["logistic-regression", "naive-bayes", "random-forest", "gradient-boosting"];
const USUAL_REMEDIES = DEFAULT_REMEDIES.filter((name) => name !== "none");

export const comparing = new Task();
const result = signal<Comparison>();
const interim = signal<Interim & { readonly metric: keyof Metrics }>();
const chosenModels = signal<readonly string[]>([]);
const chosenRemedies = signal<readonly string[]>(USUAL_REMEDIES);
const usedSettings = signal<readonly Setting[]>([]);
resetWithData(comparing, result, interim);

const listSettings = (): Setting[] => [
  ["Models", chosenModels.value.toSorted().join(", ") || "those that suit the data"],
  ["Remedies", ["none", ...chosenRemedies.value.toSorted()].join(", ")],
  ["Goal", METRIC_TITLES[goal.value]],
  ...dataSettings.value,
];

async function compare(): Promise<void> {
  comparing.cancel();
  result.value = interim.value = undefined;
  usedSettings.value = listSettings();
  const metric = goal.value;
  const choices = {
    metric,
    models: chosenModels.value.length > 0 ? chosenModels.value : undefined,
    remedies: ["none", ...chosenRemedies.value],
  };
  const report = proxy((standing: Interim) => {
    // The last one of a cancelled run may still be on its way.
    if (comparing.title.value) interim.value = { ...standing, metric };
  });
  const found = await comparing.run("Comparing", (engine) => engine.compare(data.value!, choices, report));
  if (found) result.value = { ...found, notes: wordedNotes(found.notes) };
}

async function saveReport(): Promise<void> {
  const html = (await plots()).comparisonReport(result.value!, { title: data.value!.file.name, document });
  download(new File([html], "report.html"));
}

export function CompareStep(): JSX.Element {
  const comparison = result.value;
  return (
    <Page
      title="Compare"
      hint="Every model meets every remedy on the same folds. A remedy only ever sees training rows."
      actions={
        comparison && (
          <button type="button" onClick={saveReport}>
            Download report
          </button>
        )
      }
    >
      <WithData>
        <Form onSubmit={compare}>
          <Chips
            label="Models (tick none for those that suit the data)"
            chosen={chosenModels}
            usual={USUAL_MODELS}
            others={{ models: models.value }}
          />
          <Chips
            label="Remedies"
            chosen={chosenRemedies}
            usual={USUAL_REMEDIES}
            others={{ "around a model": WRAPPER_NAMES, ...remedies.value }}
          />
          <GoalSelect />
          <button class="primary">Compare</button>
        </Form>
        <Status task={comparing} />
        {(comparison ?? interim.value) && (
          <ResultSettings used={usedSettings.value} current={listSettings()} action="Compare" />
        )}
        {comparison ? (
          <div class="panel">
            <Drawn of={comparison} draw={async () => (await plots()).reportBody(comparison, data.value!.file.name)} />
          </div>
        ) : interim.value ? (
          <Standings {...interim.value} />
        ) : (
          !comparing.title.value && (
            <Empty
              title="No comparison yet"
              hint="Results arrive fold by fold, and end in a verdict on whether any remedy helps."
            />
          )
        )}
      </WithData>
    </Page>
  );
}

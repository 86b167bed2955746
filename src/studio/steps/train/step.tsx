import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import { METRIC_TITLES } from "../../../workflow/names.ts";
import { Field, FileButton, Form, named, Select } from "../../parts/controls.tsx";
import { Drawn, plots } from "../../parts/drawn.tsx";
import { goal, GoalSelect } from "../../parts/goal.tsx";
import { Key } from "../../parts/key.tsx";
import { Empty, Page, Panel, WithData } from "../../parts/layout.tsx";
import { keepIfOffered, models, remedies } from "../../parts/offers.ts";
import { findChangedSettings, ResultSettings, type Setting } from "../../parts/result-settings.tsx";
import { Notes, Status } from "../../parts/status.tsx";
import { dataSettings, isInspected, resetWithFile } from "../../session.ts";
import { curve, listTestSettings, model, openModel, testOnData, train, training } from "./state.ts";
import { Summary } from "./summary.tsx";
import { Threshold } from "./threshold.tsx";
import { TryIt } from "./try-it.tsx";

const [chosenModel, chosenRemedy] = [signal<string>(), signal<string>()];
const epochs = signal("10");
resetWithFile(chosenModel, chosenRemedy);

const BASIC_REMEDIES = ["none", "class-weight"];
const DEFAULT_MODEL_TITLE = "The best blend";

const modelName = computed(() => keepIfOffered(chosenModel.value, { models: models.value }));
const remedyName = computed(() => keepIfOffered(chosenRemedy.value, { basic: BASIC_REMEDIES, ...remedies.value }));
const isNetwork = computed(() => modelName.value === "bi-lstm");
const defaultRemedyTitle = computed(() => (isNetwork.value ? "Balanced class weights" : "Class weights, if they help"));
const settings = computed((): Setting[] => [
  ["Model", modelName.value ?? DEFAULT_MODEL_TITLE],
  ["Remedy", remedyName.value ?? defaultRemedyTitle.value],
  isNetwork.value ? ["Most epochs", epochs.value] : ["Goal", METRIC_TITLES[goal.value]],
  ...dataSettings.value,
]);

export function TrainStep(): JSX.Element {
  const card = model.value;
  const isTestStale = findChangedSettings(card?.testSettings ?? [], listTestSettings()).length > 0;
  const isFitting = training.title.value === "Training";
  return (
    <Page
      title="Train"
      hint="Fit a model, choose how readily it raises the alarm, and try it."
      actions={<FileButton onFile={openModel}>Open a model</FileButton>}
    >
      {(isInspected.value || !card) && (
        <WithData>
          <Settings />
        </WithData>
      )}
      <Status task={training} />
      <LossCurve />
      {card && !isFitting ? (
        <div class="stack" key={card.saved.id}>
          {card.settings && <ResultSettings used={card.settings} current={settings.value} action="Train" />}
          <Summary card={card} />
          <Notes notes={card.notes} />
          {card.testSettings && (
            <ResultSettings used={card.testSettings} current={listTestSettings()} action="“Score the open file”" />
          )}
          {(!card.tested || isTestStale) && <Untested />}
          {card.tested && <Threshold card={card} tested={card.tested} />}
          {card.columns.length > 0 && <TryIt card={card} />}
        </div>
      ) : (
        isInspected.value &&
        !isFitting && <Empty title="No model yet" hint="Train one here, or open a file from “rarefit train”." />
      )}
    </Page>
  );
}

function Settings(): JSX.Element {
  const listed = (name: string | undefined) => (name === undefined ? undefined : [name]);
  // The network's form has no Goal, so the one from another form must not apply.
  const metric = isNetwork.value ? undefined : goal.value;
  const choices = { models: listed(modelName.value), remedies: listed(remedyName.value), metric };
  return (
    <Form onSubmit={() => train(choices, Number(epochs.value), settings.value)}>
      <Select
        label="Model"
        blank={DEFAULT_MODEL_TITLE}
        value={modelName.value}
        choices={named(models.value)}
        onChange={(name) => (chosenModel.value = name)}
      />
      <Select
        label="Remedy"
        blank={defaultRemedyTitle.value}
        value={remedyName.value}
        choices={named(BASIC_REMEDIES)}
        groups={remedies.value}
        onChange={(name) => (chosenRemedy.value = name)}
      />
      {isNetwork.value ? (
        <Field label="Most epochs">
          <input
            type="number"
            required
            min={1}
            value={epochs}
            onInput={(event) => (epochs.value = event.currentTarget.value)}
          />
        </Field>
      ) : (
        <GoalSelect />
      )}
      <button class="primary">Train</button>
    </Form>
  );
}

function LossCurve(): JSX.Element | null {
  const drawn = curve.value;
  if (!drawn?.losses.length) return null;
  return (
    <Panel title="Loss" hint="Training stops when the held-out loss no longer falls, and keeps the best epoch.">
      <Key
        items={[
          { name: "training rows", colour: "series-0", shape: "line" },
          { name: "held-out rows", colour: "series-1", shape: "line" },
        ]}
      />
      <Drawn
        fillsWidth
        of={drawn}
        draw={async (width) => (await plots()).lossPlot(drawn.losses, drawn.epochs, width)}
      />
    </Panel>
  );
}

function Untested(): JSX.Element {
  return (
    <Panel
      title="Threshold"
      hint="To move it, open labelled rows that the model did not train on, and score them."
      actions={
        <button type="button" disabled={!isInspected.value} onClick={testOnData}>
          Score the open file
        </button>
      }
    />
  );
}

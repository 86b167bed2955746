import { batch, computed, effect, signal } from "@preact/signals";
import { decide, type Decision } from "../../../step/decision.ts";
import type { Choices, Trained } from "../../engine/contest.ts";
import type { Loss } from "../../parts/plots.ts";
import type { Setting } from "../../parts/result-settings.tsx";
import { data, dataSettings, resetWithData } from "../../session.ts";
import { Task } from "../../task.ts";

interface TrainResult extends Trained {
  /** Of a model that was trained here. */
  readonly settings?: readonly Setting[];
  /** Of the rows that an opened model was scored on. */
  readonly testSettings?: readonly Setting[];
}

export const training = new Task();
/** It outlasts its data, so that it can be tried on the next file. */
export const model = signal<TrainResult>();
/** Set once the threshold has been moved. */
export const override = signal<Decision>();
export const decider = computed(() => ({ ...model.value!, decision: override.value ?? model.value!.decision }));
/** What the model, as it would be downloaded, predicts for the rows that it was tested on. */
export const testPredictions = computed(() => model.value?.tested && decide(model.value.tested.scores, decider.value));
export const curve = signal<{ readonly epochs: number; readonly losses: readonly Loss[] }>();
resetWithData(training, curve);

effect(() => {
  const [at, drawn] = [training.progress.value, curve.peek()];
  if (at?.loss === undefined || !drawn) return;
  const epoch = (drawn.epochs * at.done) / at.total;
  const heldOut = at.heldOutLoss === undefined ? [] : [heldOutAt((drawn.epochs * (at.done - 1)) / at.total, at)];
  curve.value = { ...drawn, losses: [...drawn.losses, { epoch, loss: at.loss }, ...heldOut] };
});

const heldOutAt = (epoch: number, { heldOutLoss }: Partial<Loss>): Loss => ({ epoch, heldOutLoss });

function take(made: TrainResult | undefined): void {
  if (!made) return;
  batch(() => {
    model.value = made;
    override.value = undefined;
  });
}

export async function train(choices: Choices, epochs: number, settings: readonly Setting[]): Promise<void> {
  const isNetwork = choices.models?.[0] === "bi-lstm";
  training.cancel();
  curve.value = isNetwork ? { epochs, losses: [] } : undefined;
  const made = await training.run("Training", (engine) =>
    isNetwork ? engine.trainNetwork(data.value!, choices, epochs) : engine.train(data.value!, choices),
  );
  const last = made?.history?.at(-1);
  if (last) curve.value = { epochs: last.epoch, losses: [...curve.value!.losses, heldOutAt(last.epoch, last)] };
  else if (!training.title.value) curve.value = undefined;
  take(made && { ...made, settings });
}

export async function openModel(file: File): Promise<void> {
  training.cancel();
  curve.value = undefined;
  take(await training.run(`Opening ${file.name}`, (engine) => engine.openModelFile(file)));
}

/** A model reads its own columns, whichever are ticked. */
export const listTestSettings = (): Setting[] => dataSettings.value.filter(([name]) => name !== "Columns");

export async function testOnData(): Promise<void> {
  const [card, rows, testSettings] = [model.value!, data.value!, listTestSettings()];
  training.cancel();
  const scored = await training.run("Scoring", (engine) => engine.testModel(card.saved, rows));
  if (!scored) return;
  const { notes, ...tested } = scored;
  const how = card.trainingRows === undefined ? "on some of which it may have trained" : "none of which it trained on";
  // Unlike a new model, this one keeps the threshold as it was moved.
  model.value = { ...card, notes, tested: { ...tested, how: `from ${rows.file.name}, ${how}` }, testSettings };
}

// The open file, which all steps work on.
import { batch, computed, effect, type Signal, signal } from "@preact/signals";
import { clipped, whole } from "../report/words.ts";
import type { Inspection } from "../workflow/inspect.ts";
import { type ColumnChoices, getReadingFlags, type ReadingFlags, remapChoices } from "./column-choices.ts";
import type { Data, Flags, Outline } from "./engine/data.ts";
import type { Setting } from "./parts/result-settings.tsx";
import { Task } from "./task.ts";

export const reading = new Task();
export const data = signal<Data>();
export const outline = signal<Outline>();
export const inspection = signal<Inspection<string>>();

/** The kinds of the columns that models use. */
export const kinds = computed(
  () => new Set(inspection.value?.columns.filter(({ leftOut }) => !leftOut).map(({ kind }) => kind)),
);

/** The columns that the user had chosen and that the file, as it is read now, lacks. */
export const lostColumnNames = signal<readonly string[]>([]);

const inspectedData = signal<Data>();
/** False while `inspection` is that of earlier flags. Until then, the page cannot show which columns a step would use. */
export const isInspected = computed(() => inspection.value !== undefined && inspectedData.value === data.value);

/** The data with exactly the ticked columns, for samplers, which unlike models do not screen columns themselves. */
export const tickedData = computed((): Data => {
  const { flags } = data.value!;
  const references = new Map(outline.value!.columns.map(({ name, reference }) => [name, reference]));
  const { columns } = inspection.value!;
  const toReferences = (some: typeof columns) => some.flatMap(({ name }) => references.get(name) ?? []);
  const drop = [...(flags.drop ?? []), ...toReferences(columns.filter(({ leftOut }) => leftOut))];
  const tickedIds = toReferences(columns.filter(({ kind, leftOut }) => kind === "id" && !leftOut));
  return { ...data.value!, flags: { ...flags, drop, category: [...(flags.category ?? []), ...tickedIds] } };
});

/** What a result takes from the Data step. */
export const dataSettings = computed((): Setting[] => {
  if (!isInspected.value) return [];
  const { file, id, flags } = data.value!;
  const used = inspection.value!.columns.filter(({ leftOut }) => !leftOut);
  const label = outline.value!.columns.find(({ reference }) => reference === flags.label);
  const names = used.map(({ name }) => clipped(name, 30));
  const columns =
    outline.value!.format === "libsvm" ? "all" : names.length > 3 ? `${whole(names.length)} ticked` : names.join(", ");
  return [
    ["File", file.name, JSON.stringify([id, getReadingFlags(flags)])],
    ["Label", label?.name ?? flags.label!],
    ["Columns", columns || "none", JSON.stringify(used.map(({ name, kind }) => [name, kind]))],
  ];
});

let openedFileCount = 0;
/** As of the user's last change, so that a reading without those columns does not lose them. */
let choices: ColumnChoices | undefined;

export async function openFile(file: File, flags: Flags = {}): Promise<void> {
  choices = undefined;
  await readData({ file, id: ++openedFileCount, flags });
}

/** Reads the open file again, and keeps the label and the choices of columns. */
export async function setReadingFlags(changes: ReadingFlags): Promise<void> {
  await readData({ ...data.value!, flags: { ...getReadingFlags(data.value!.flags), ...changes } });
}

export async function setFlags(changes: Flags): Promise<void> {
  const flags = { ...data.value!.flags, ...changes };
  choices = { flags, columns: outline.value!.columns };
  lostColumnNames.value = [];
  await inspectData(flags);
}

async function readData(unread: Data): Promise<void> {
  reading.cancel();
  batch(() => {
    data.value = unread;
    outline.value = inspection.value = undefined;
  });
  const found = await reading.run(`Reading ${unread.file.name}`, (engine) => engine.outline(unread));
  if (!found) return;
  const kept = choices && remapChoices(choices, { flags: unread.flags, columns: found.columns });
  const flags = kept?.flags ?? unread.flags;
  const hasDeclinedLabel = choices !== undefined && choices.flags.label === undefined;
  const isFeature = [flags.text, ...(flags.with ?? []), ...(flags.keep ?? [])].includes(found.label);
  const label = flags.label ?? (hasDeclinedLabel || isFeature ? undefined : found.label);
  // A label that came with the file, as an example's does, counts as chosen.
  if (unread.flags.label !== undefined) choices = { flags, columns: found.columns };
  outline.value = found;
  lostColumnNames.value = kept?.lostNames ?? [];
  await inspectData({ ...flags, label });
}

async function inspectData(flags: Flags): Promise<void> {
  const changed = { ...data.value!, flags };
  data.value = changed;
  const found = await reading.run("Inspecting", async (engine) =>
    flags.label === undefined ? undefined : engine.inspect(changed),
  );
  if (data.value !== changed) return;
  batch(() => {
    inspection.value = found;
    inspectedData.value = changed;
  });
}

/** Stops a step's work and clears its results whenever the data changes. */
export function resetWithData(task: Task, ...results: Signal<unknown>[]): void {
  effect(() => {
    if (!data.value) return;
    task.cancel();
    for (const result of results) result.value = undefined;
  });
}

/** Clears a step's controls when another file opens. They outlast any other change to the data. */
export function resetWithFile(...controls: Signal<unknown>[]): void {
  const fileId = computed(() => data.value?.id);
  effect(() => {
    if (fileId.value === undefined) return;
    for (const control of controls) control.value = undefined;
  });
}

// The steps that need a large package, which is loaded only when one of them is named.
import { holdsSpecs } from "../step/restore.ts";
import type { Spec } from "../step/spec.ts";
import { ENTRY_POINTS } from "./model-file/built-in.ts";
import { unpack } from "./model-file/container.ts";
import { type LoadedModel, restoreModel, stepsIn } from "./model-file/load.ts";
import { AUGMENTER_FAMILIES, camelCase } from "./names.ts";

const MODULES = {
  english: () => import("../english/clean-english.ts"),
  wordnet: () => import("../english/index.ts"),
  neural: () => import("../neural/bi-lstm.ts"),
  pretrained: () => import("../pretrained/index.ts"),
};

/** `libreTranslate` is left out: its key is in no spec, and a job must not choose where a worker sends texts. */
const HOMES = new Map<string, keyof typeof MODULES>([
  ...ENTRY_POINTS,
  ...AUGMENTER_FAMILIES.English.map((name) => [camelCase(name), "wordnet"] as const),
  ...AUGMENTER_FAMILIES.pretrained.map((name) => [camelCase(name), "pretrained"] as const),
  ["modelTranslator", "pretrained"],
]);

/** The factories of those names that are large steps. */
export async function largeFactories<Factory>(names: readonly string[]): Promise<Map<string, Factory>> {
  const factories = new Map<string, Factory>();
  for (const name of names) {
    const home = HOMES.get(name);
    if (home) factories.set(name, ((await MODULES[home]()) as Record<string, unknown>)[name] as Factory);
  }
  return factories;
}

/** The names of a step and of all steps within it. */
export function namesIn({ name, options }: Spec): string[] {
  return [name, ...(Object.values(options).filter(holdsSpecs).flat() as Spec[]).flatMap(namesIn)];
}

/** Like `loadModel`, with whichever of the package's own steps the file names. */
export async function openModel(bytes: Uint8Array): Promise<LoadedModel> {
  const contents = unpack(bytes);
  return restoreModel(contents, [...(await largeFactories(stepsIn(contents))).values()]);
}

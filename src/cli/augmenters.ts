// Turns --method and its flags into an augmenter.
import type { Augmenter } from "../augment/augmenter.ts";
import { inSequence, oneOf } from "../augment/compose.ts";
import { RarefitError } from "../data/errors.ts";
import type { Run } from "../step/job.ts";
import { augmenterNamed } from "../workflow/augmenters.ts";
import { AUGMENTER_FAMILIES, AUGMENTER_NAMES, camelCase, kebabCase } from "../workflow/names.ts";
import { checkName } from "../workflow/steps.ts";
import { readSynonymFile, readVectorFile } from "./input.ts";
import { parseValue, type Setting } from "./methods.ts";

export interface AugmenterFlags {
  readonly rate?: number;
  readonly vectors?: string;
  readonly synonyms?: string;
  readonly pretrained?: string;
  readonly from?: string;
  readonly to?: string;
  readonly via?: readonly string[];
  readonly translateUrl?: string;
  readonly set?: readonly Setting[];
}

type Flag = Exclude<keyof AugmenterFlags, "set">;

const TRANSLATING = ["translation", "back-translation"];
const WHOLE_TEXT = [...TRANSLATING, "generation", "word-shuffle"];
/** The methods that each flag is for. */
const USERS: Record<Flag, readonly string[]> = {
  rate: AUGMENTER_NAMES.filter((name) => !WHOLE_TEXT.includes(name)),
  vectors: ["vector-synonyms", "bi-lstm"],
  synonyms: ["dictionary-synonyms"],
  pretrained: AUGMENTER_FAMILIES.pretrained,
  from: TRANSLATING,
  to: ["translation"],
  via: ["back-translation"],
  translateUrl: TRANSLATING,
};

/** The names in "a+b,c", which means either a and then b, or c. */
export function partsOf(method: string): string[][] {
  return method
    .split(",")
    .map((choice) => choice.split("+").map((name) => checkName(name.trim(), AUGMENTER_NAMES, "augmenter")));
}

/** Refuses a flag that none of the methods would read. */
export function checkFlagsAreUsed(flags: AugmenterFlags, methods: readonly string[]): void {
  for (const [flag, users] of Object.entries(USERS)) {
    if (flags[flag as Flag] === undefined || methods.some((method) => users.includes(method))) continue;
    throw new RarefitError("INVALID_OPTION", `--${kebabCase(flag)} is only for ${users.join(", ")}.`);
  }
}

export async function augmenterFor(method: string, flags: AugmenterFlags, run: Run): Promise<Augmenter> {
  const named = async (name: string) => augmenterNamed(name, await optionsFor(name, flags, run));
  const choices = await Promise.all(
    partsOf(method).map(async (names) => {
      const steps = await Promise.all(names.map(named));
      return steps.length === 1 ? steps[0] : inSequence(...steps);
    }),
  );
  return choices.length === 1 ? choices[0] : oneOf(...choices);
}

async function optionsFor(name: string, flags: AugmenterFlags, run: Run): Promise<Record<string, unknown>> {
  const own = Object.entries(flags).filter(([flag]) => (USERS[flag as Flag] as string[] | undefined)?.includes(name));
  const { vectors, synonyms, pretrained: model, translateUrl, ...plain } = Object.fromEntries(own) as AugmenterFlags;
  for (const flag of ["vectors", "synonyms"] as const) {
    if (USERS[flag].includes(name) && flags[flag] === undefined)
      throw new RarefitError("INVALID_OPTION", `${name} needs --${flag}, with a file of them.`);
  }
  return {
    ...plain,
    ...(vectors !== undefined && { vectors: await readVectorFile(vectors, run) }),
    ...(synonyms !== undefined && { synonyms: await readSynonymFile(synonyms) }),
    ...(TRANSLATING.includes(name) ? { translator: await translatorFor(model, translateUrl) } : model && { model }),
    ...Object.fromEntries(flags.set?.map(([option, text]) => [camelCase(option), parseValue(text)]) ?? []),
  };
}

async function translatorFor(model: string | undefined, url: string | undefined): Promise<unknown> {
  const { libreTranslate, modelTranslator } = await import("../pretrained/index.ts");
  // A key on the command line would show in the list of processes.
  return url ? libreTranslate({ url, apiKey: process.env.LIBRETRANSLATE_API_KEY }) : modelTranslator({ model });
}

// What `translation` and `backTranslation` share.
import { counted, isRecord, RarefitError, show } from "../data/errors.ts";
import type { Job } from "../step/job.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import type { Sentence } from "./by-sentence.ts";
import { modelTranslator } from "./model-translator.ts";
import { type Masked, maskLiterals } from "./stand-ins.ts";
import { LANGUAGE, type Translator } from "./translator.ts";

export interface TranslatingOptions {
  /** The language of the texts, such as "en". */
  readonly from: string;
  /** Default: `modelTranslator()`. */
  readonly translator: Translator;
  /** How far a model strays from its likeliest translation, so that a text has several. 0 is not at all. */
  readonly temperature: number;
  /** Carry numbers, addresses and placeholders over unchanged. Default true. */
  readonly protect: boolean;
}

export function translatingOptions(temperature: number): Schema<TranslatingOptions> {
  return {
    from: LANGUAGE,
    translator: option.custom(
      modelTranslator(),
      "a translator, such as modelTranslator()",
      (value) => isRecord(value) && value.kind === "translator" && typeof value.translate === "function",
    ),
    temperature: option.nonNegative(temperature),
    protect: option.flag(true),
  };
}

export function mask(sentence: string, { protect }: TranslatingOptions): Masked {
  return protect ? maskLiterals(sentence) : { text: sentence, restore: (translated) => translated };
}

/** By the options of an augmenter, so that it lasts through all draws and folds, and no longer than the augmenter. */
const memories = new WeakMap<TranslatingOptions, Map<string, string | undefined>>();

/** Sentences with a random stream are sampled, if the translator can. Any other is translated once and remembered. */
export async function translateSentences(
  sentences: readonly Sentence[],
  pair: { readonly from: string; readonly to: string },
  options: TranslatingOptions,
  job: Job,
): Promise<(string | undefined)[]> {
  const { translator, temperature } = options;
  const texts = sentences.map(({ text }) => text);
  const ask = async (asked: string[], sampling?: Parameters<Translator["translate"]>[1]["sampling"]) =>
    asked.length === 0
      ? []
      : readTranslations(translator, await translator.translate(asked, { ...pair, sampling }, job.control), asked);

  if (translator.canSample && temperature > 0 && sentences.every(({ random }) => random))
    return ask(texts, { temperature, random: (place) => sentences[place].random! });

  const memory = memories.get(options) ?? new Map<string, string | undefined>();
  memories.set(options, memory);
  const keyOf = (text: string) => `${pair.from} ${pair.to} ${text}`;
  const unseen = [...new Set(texts)].filter((text) => !memory.has(keyOf(text)));
  for (const [place, translated] of (await ask(unseen)).entries()) memory.set(keyOf(unseen[place]), translated);
  return texts.map((text) => memory.get(keyOf(text)));
}

function readTranslations({ spec }: Translator, made: unknown, asked: readonly string[]): (string | undefined)[] {
  const isValid = (text: unknown) => text === undefined || typeof text === "string";
  if (Array.isArray(made) && made.length === asked.length && made.every(isValid))
    return made.map((text) => text?.trim() || undefined);
  throw new RarefitError(
    "INVALID_INPUT",
    `${spec.name}: translate got ${counted(asked.length, "text")} and must return a string or undefined for each, but returned ${show(made)}.`,
  );
}

import { isRecord, RarefitError } from "../data/errors.ts";
import { readTexts, type Texts } from "../data/input.ts";
import type { Random } from "../data/random.ts";
import { Job, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import type { Spec } from "../step/spec.ts";
import { bySentence } from "./by-sentence.ts";

export interface TranslateOptions {
  /** A language code, such as "en". */
  readonly from: string;
  readonly to: string;
  /** Asks a translator that can sample for one of the plausible translations, in place of the likeliest. */
  readonly sampling?: { readonly temperature: number; readonly random: (place: number) => Random };
}

/** Turns texts of one language into another. `translation` and `backTranslation` make augmenters of it. */
export interface Translator {
  readonly kind: "translator";
  /** It goes into reports and model files, so it must hold no secret. */
  readonly spec: Spec;
  /** Whether it heeds `sampling`. Otherwise it is asked for each sentence only once. */
  readonly canSample?: boolean;
  /** One translation of each text, or undefined for a text that could not be translated to its end. */
  readonly translate: (texts: Texts, options: TranslateOptions, run?: Run) => Promise<(string | undefined)[]>;
}

/** Language codes become part of a model's name, so they hold nothing but letters, digits, "-" and "_". */
export function isLanguage(value: unknown): boolean {
  return typeof value === "string" && /^[a-z][\w-]{1,15}$/i.test(value);
}

export const LANGUAGE = option.custom(undefined as never, 'a language code such as "en"', isLanguage);

const OPTIONS: Schema<TranslateOptions> = {
  from: LANGUAGE,
  to: LANGUAGE,
  sampling: option.custom(
    undefined,
    "an object with temperature and random",
    (value) => isRecord(value) && typeof value.temperature === "number" && typeof value.random === "function",
  ),
};

/** Throws unless the named options were given. */
export function requireOptions<Options>(
  owner: string,
  schema: Schema<Options>,
  options: Options,
  names: readonly (keyof Options & string)[],
): void {
  const missing = names.find((name) => options[name] === undefined);
  if (missing === undefined) return;
  throw new RarefitError("INVALID_OPTION", `${owner} needs the option ${missing}: ${schema[missing].expected}.`);
}

/** Makes a translator from a function that translates a batch of sentences. */
export function assembleTranslator(
  { spec, canSample, batchSize }: { spec: Spec; canSample: boolean; batchSize: number },
  translateBatch: (sentences: Texts, options: TranslateOptions, job: Job) => Promise<(string | undefined)[]>,
): Translator {
  const translate: Translator["translate"] = async (texts, given, run) => {
    const job = new Job(run);
    const options = readOptions(`${spec.name}.translate`, OPTIONS, given);
    requireOptions(`${spec.name}.translate`, OPTIONS, options, ["from", "to"]);
    const { sampling } = options;

    return bySentence(readTexts(texts, "texts"), sampling?.random, async (sentences) => {
      // A batch takes as long as its longest sentence, so those of like length go together.
      const order = [...sentences.keys()].toSorted((a, b) => sentences[a].text.length - sentences[b].text.length);
      const translated = sentences.map((): string | undefined => undefined);
      for (let first = 0; first < order.length; first += batchSize) {
        const batch = order.slice(first, first + batchSize).map((index) => sentences[index]);
        const made = await translateBatch(
          batch.map(({ text }) => text),
          { ...options, sampling: sampling && { ...sampling, random: (place) => batch[place].random! } },
          job,
        );
        for (const [place, text] of made.entries()) translated[order[first + place]] = text?.trim() || undefined;
        await job.checkpoint("translating", first + batch.length, order.length);
      }
      return translated;
    });
  };
  return Object.freeze({ kind: "translator", spec, canSample, translate });
}

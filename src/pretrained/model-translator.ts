import type { PreTrainedTokenizer, Tensor } from "@huggingface/transformers";
import { sum } from "../data/arrays.ts";
import { isRecord, RarefitError, show, showAll } from "../data/errors.ts";
import type { Texts } from "../data/input.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { specify } from "../step/spec.ts";
import { decode } from "./decode.ts";
import { findLanguageCode, getEnglishName } from "./language-codes.ts";
import { type Loaded, loadModel } from "./load.ts";
import { type ModelOptions, modelOptions } from "./options.ts";
import { assembleTranslator, type TranslateOptions, type Translator } from "./translator.ts";

export interface ModelTranslatorOptions extends Omit<ModelOptions, "model"> {
  /**
   * A hub name or a folder, in which {from} and {to} stand for the languages, or one for each pair, as in
   * `{ "en-de": "./en-de" }`. Default "Xenova/opus-mt-{from}-{to}".
   */
  readonly model: string | Readonly<Record<string, string>>;
}

/** The tokenizers of NLLB, M2M100 and mBART-50. The method also writes the target's token into `settings`. */
interface Multilingual extends PreTrainedTokenizer {
  readonly language_codes: string[];
  ["_build_translation_inputs"](texts: Texts, options: object, settings: object): object;
}

interface TranslationConfig {
  readonly model_type: string;
  readonly feed_forward_proj?: string;
  readonly task_specific_params?: Record<string, { prefix?: string } | undefined>;
}

const NAME = "modelTranslator";
const SHARED = modelOptions("Xenova/opus-mt-{from}-{to}", 16);
const OPTIONS: Schema<ModelTranslatorOptions> = {
  ...SHARED,
  model: option.custom(SHARED.model.fallback, `${SHARED.model.expected}, or one for each pair of languages`, (value) =>
    (isRecord(value) ? Object.values(value) : [value]).every(SHARED.model.accepts),
  ),
};

/**
 * Translates on this machine, with a Marian (opus-mt), T5, NLLB, M2M100 or mBART-50 model.
 *
 * @example await modelTranslator().translate(["My card is lost."], { from: "en", to: "hi" });
 */
export function modelTranslator(given?: Partial<ModelTranslatorOptions>): Translator {
  const { spec, options } = specify({ name: NAME, options: OPTIONS }, given);
  const { dtype, batchSize } = options;
  return assembleTranslator({ spec, canSample: true, batchSize }, async (sentences, call, job) => {
    const model = modelFor(options.model, call);
    const loaded = await loadModel(NAME, "AutoModelForSeq2SeqLM", { model, dtype }, job);
    const { inputs, settings } = encode(loaded, sentences, call);
    const masks = (inputs as { attention_mask: Tensor }).attention_mask.tolist() as bigint[][];
    // What runs far longer than its source is a model that repeats itself. Positions end at 512.
    const rows = masks.map((mask, place) => ({
      limit: Math.min(500, 16 + 3 * sum(mask.map(Number))),
      random: call.sampling?.random(place),
    }));
    return decode(loaded, inputs, { rows, temperature: call.sampling?.temperature ?? 0, settings }, job);
  });
}

function modelFor(model: ModelTranslatorOptions["model"], { from, to }: TranslateOptions): string {
  if (typeof model === "string") return model.replaceAll("{from}", from).replaceAll("{to}", to);
  const pair = `${from}-${to}`;
  if (Object.hasOwn(model, pair)) return model[pair];
  throw new RarefitError(
    "INVALID_OPTION",
    `${NAME}: model names none for ${show(pair)}, only for ${showAll(Object.keys(model))}. Add one.`,
  );
}

/** Tokenizes sentences, and tells the model the languages in the way of its family. */
function encode(loaded: Loaded, sentences: Texts, call: TranslateOptions): { inputs: object; settings?: object } {
  if (!("_build_translation_inputs" in loaded.tokenizer)) {
    const prefix = prefixFor(loaded, call);
    const prompts = sentences.map((sentence) => prefix + sentence);
    return { inputs: loaded.tokenizer(prompts, { padding: true }) };
  }
  const tokenizer = loaded.tokenizer as Multilingual;
  const settings = {
    src_lang: findLanguageCode(tokenizer.language_codes, call.from),
    tgt_lang: findLanguageCode(tokenizer.language_codes, call.to),
  };
  return { inputs: tokenizer["_build_translation_inputs"](sentences, { padding: true }, settings), settings };
}

function prefixFor({ model, tokenizer }: Loaded, { from, to }: TranslateOptions): string {
  const config = model.config as unknown as TranslationConfig;
  if (config.model_type === "marian") return markerFor(tokenizer, to);
  if (!config.model_type.endsWith("t5")) return "";
  const tasks = config.task_specific_params ?? {};
  const prefix = tasks[`translation_${from}_to_${to}`]?.prefix;
  if (prefix !== undefined) return prefix;

  // The first T5 knows only the pairs that it lists, and answers any other in German. Flan-T5 has gated layers.
  const pairs = Object.keys(tasks).filter((task) => task.startsWith("translation_"));
  if (pairs.length > 0 && !config.feed_forward_proj?.startsWith("gated")) {
    const known = pairs.map((task) => task.slice("translation_".length).replace("_to_", "-"));
    throw new RarefitError(
      "INVALID_OPTION",
      `${NAME}: this T5 model translates ${showAll(known)}, but not "${from}-${to}". Give another model for that pair.`,
    );
  }
  return `translate ${getEnglishName(from)} to ${getEnglishName(to)}: `;
}

const markersOf = new WeakMap<PreTrainedTokenizer, string[]>();

/** A Marian model with several target languages is told which one by a token such as ">>fra<<". */
function markerFor(tokenizer: PreTrainedTokenizer, to: string): string {
  const codes =
    markersOf.get(tokenizer) ??
    [...tokenizer.get_vocab().keys()].filter((token) => /^>>\w+<<$/.test(token)).map((token) => token.slice(2, -2));
  markersOf.set(tokenizer, codes);
  return codes.length === 0 ? "" : `>>${findLanguageCode(codes, to)}<< `;
}

import { type AugmenterCall, type Corpus, defineAugmenter } from "../augment/augmenter.ts";
import { findWords } from "../augment/words.ts";
import { isRecord, RarefitError, showAll } from "../data/errors.ts";
import { checkLength, type Label } from "../data/labels.ts";
import { type Random, randomBelow, randomStream } from "../data/random.ts";
import { foldWord } from "../preprocess/characters.ts";
import type { Job } from "../step/job.ts";
import * as option from "../step/option.ts";
import { decode } from "./decode.ts";
import { type Loaded, loadLibrary, loadModel } from "./load.ts";
import { type ModelOptions, modelOptions } from "./options.ts";
import { writePrompt } from "./prompts.ts";

export interface GenerationOptions extends ModelOptions {
  /** How many texts of the class the model is shown, the source among them. Default 5. */
  readonly examples: number;
  /** For each label, what its texts are about. Default: the label, with spaces for "_". */
  readonly descriptions?: Readonly<Record<string, string>>;
  /** What the model is asked. {label} stands for the description, and {examples} for a list with one on each line. */
  readonly prompt?: string;
  /** Higher gives more varied texts, and more that leave their class. Default 0.8. */
  readonly temperature: number;
}

interface Prepared {
  readonly textsOf: ReadonlyMap<Label, readonly string[]>;
  /** The wording of every text in the corpus. */
  readonly known: ReadonlySet<string>;
}

const NAME = "generation";

/**
 * Has a language model write a new text of a class, from its label and examples of it. It takes T5 models, and GPT
 * models with or without a chat template. Nothing ensures that a text belongs to its class, so read some.
 *
 * @example await augment(generation({ descriptions: { fraud: "a payment that the customer did not make" } })).resample(texts, labels);
 */
export const generation = defineAugmenter<GenerationOptions, Prepared>({
  name: NAME,
  options: {
    ...modelOptions("HuggingFaceTB/SmolLM2-360M-Instruct", 8),
    examples: option.integerUpTo(5, 100),
    descriptions: option.custom(
      undefined,
      "an object with a text for each label",
      (value) => isRecord(value) && Object.values(value).every((text) => typeof text === "string" && text.trim()),
    ),
    prompt: option.custom(
      undefined,
      "a text that holds {label} or {examples}",
      (value) => typeof value === "string" && /\{(label|examples)\}/.test(value),
    ),
    temperature: option.nonNegative(0.8),
  },
  prepare: ({ corpus, options, job }) => indexCorpus(corpus, options, job),
  async vary(call) {
    const { texts, labels, options, job } = call;
    if (!labels) throw missingLabels();
    const loaded = await loadWriter(options, job);
    const variants: string[] = [];
    for (let first = 0; first < texts.length; first += options.batchSize) {
      const places = [...texts.keys()].slice(first, first + options.batchSize);
      variants.push(...(await writeBatch(loaded, places, call)));
      await job.pause();
    }
    return variants;
  },
});

/** The configuration says which family a model is of. Without one, `loadModel` explains what is missing. */
async function loadWriter(options: GenerationOptions, job: Job): Promise<Loaded> {
  const { AutoConfig } = await loadLibrary(NAME);
  const config = await AutoConfig.from_pretrained(options.model).catch(() => undefined);
  return loadModel(NAME, config?.is_encoder_decoder ? "AutoModelForSeq2SeqLM" : "AutoModelForCausalLM", options, job);
}

function missingLabels(): RarefitError {
  return new RarefitError(
    "INVALID_LABELS",
    `${NAME} writes to a label, so it needs labels for its texts and its corpus. Use it in augment(), or give them to vary.`,
  );
}

function indexCorpus({ texts, labels }: Corpus, { descriptions = {} }: GenerationOptions, job: Job): Prepared {
  if (!labels) throw missingLabels();
  checkLength(labels, "corpus.labels", texts.length);
  const textsOf = new Map<Label, string[]>();
  for (const [row, text] of texts.entries()) {
    if (!textsOf.has(labels[row])) textsOf.set(labels[row], []);
    if (text.trim()) textsOf.get(labels[row])!.push(text);
  }
  const names = new Set(Array.from(textsOf.keys(), String));
  const unused = Object.keys(descriptions).filter((label) => !names.has(label));
  if (unused.length > 0)
    job.note("DESCRIPTIONS_UNUSED", `${NAME} has descriptions for ${showAll(unused)}, but no text has such a label.`);
  return { textsOf, known: new Set(texts.map(wording)) };
}

async function writeBatch(
  loaded: Loaded,
  places: readonly number[],
  { texts, labels, random, prepared, options, job }: AugmenterCall<GenerationOptions, Prepared>,
): Promise<string[]> {
  const prompts = places.map((place) => {
    const label = labels![place];
    const peers = prepared.textsOf.get(label) ?? [];
    const examples = drawExamples(texts[place], peers, options.examples, random(place));
    return writePrompt(loaded, { topic: describe(label, options), examples, template: options.prompt }, job);
  });
  const { tokenizer, model } = loaded;
  const isSeq2Seq = model.config.is_encoder_decoder;
  // A GPT model goes on from the last token, which must not be padding. Its prompts have their special tokens.
  tokenizer.padding_side = isSeq2Seq ? "right" : "left";
  const inputs = tokenizer(
    prompts.map(({ text }) => text),
    { padding: true, add_special_tokens: isSeq2Seq },
  );
  const rows = prompts.map(({ limit }, row) => ({ limit, random: randomStream(random(places[row])(0), "tokens") }));
  const written = await decode(loaded, inputs, { rows, temperature: options.temperature, oneLine: true }, job);

  return places.map((place, row) => {
    const text = unwrap(written[row] ?? "");
    const words = wording(text);
    const { text: prompt, instructions } = prompts[row];
    const isEcho = wording(prompt).includes(words) || instructions.some((stretch) => words.includes(wording(stretch)));
    return words.trim() === "" || isEcho || prepared.known.has(words) ? texts[place] : text;
  });
}

/** The source, then others of its class. The draws do not grow with the size of the class. */
function drawExamples(source: string, peers: readonly string[], count: number, random: Random): string[] {
  const examples = new Set([source]);
  for (let draw = 1; draw < 8 * count && examples.size < count && peers.length > 0; draw++)
    examples.add(peers[randomBelow(random, draw, peers.length)]);
  return [...examples];
}

function describe(label: Label, { descriptions = {} }: GenerationOptions): string {
  if (Object.hasOwn(descriptions, String(label))) return descriptions[String(label)];
  // 1 and true tell the model nothing.
  return typeof label === "string" && /\D/.test(label) ? label.replaceAll("_", " ") : "one topic";
}

/** Without the bullet and the quotes that models put around a text. */
function unwrap(line: string): string {
  return line.replace(/^(?:[-*•]|\d+[.)])\s+/, "").replace(/^["“]([^"“”]*)["”]$/, "$1");
}

/** A text without its case and punctuation, between spaces. */
function wording(text: string): string {
  const words = findWords(text).map((word) => foldWord(word.text));
  return ` ${words.join(" ")} `;
}

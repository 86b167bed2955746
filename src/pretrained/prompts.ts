// What `generation` says to each family of models.
import { findWords } from "../augment/words.ts";
import { RarefitError } from "../data/errors.ts";
import type { Job } from "../step/job.ts";
import { findPieces } from "./by-sentence.ts";
import type { Loaded } from "./load.ts";

export interface Prompt {
  readonly text: string;
  /** The stretches of the template that a text of the class would not repeat by chance. */
  readonly instructions: readonly string[];
  /** The most tokens that a text like the examples takes. */
  readonly limit: number;
}

interface Request {
  readonly topic: string;
  /** The most important first. */
  readonly examples: readonly string[];
  readonly template?: string;
}

const TEMPLATES = {
  seq2seq: "Topic: {label}\n{examples}\nParaphrase the last sentence.",
  plain: "Messages about {label}:\n{examples}\n-",
  chat: "Write a list of different messages about {label}.",
};

const SLOT = /\{label\}|\{examples\}/g;
/** T5 reads no more, and a GPT model's scores for a batch of such prompts take most of a gigabyte. */
const MAX_TOKENS = 512;
const EXAMPLE_CHARACTERS = 400;

/** A prompt with as many of the examples as fit. */
export function writePrompt(loaded: Loaded, request: Request, job: Job): Prompt {
  const { tokenizer } = loaded;
  const lines = request.examples.map((example) => openingOf(example, job));
  const limit = 16 + Math.ceil(1.5 * Math.max(...lines.map((line) => tokenizer.encode(line).length)));
  for (let count = lines.length; count > 0; count--) {
    const prompt = fill(loaded, { ...request, examples: lines.slice(0, count) });
    if (tokenizer.encode(prompt.text).length <= MAX_TOKENS) return { ...prompt, limit: Math.min(limit, 500) };
    job.note("EXAMPLES_CUT", `generation left examples out of prompts that were longer than ${MAX_TOKENS} tokens.`);
  }
  throw new RarefitError(
    "INVALID_OPTION",
    `generation: a prompt with one example is longer than ${MAX_TOKENS} tokens. Shorten prompt or descriptions.`,
  );
}

function fill({ model, tokenizer }: Loaded, { topic, examples, template }: Request): Omit<Prompt, "limit"> {
  const family = model.config.is_encoder_decoder ? "seq2seq" : tokenizer.chat_template ? "chat" : "plain";
  // The source comes last, where it has the most pull.
  const list = examples
    .toReversed()
    .map((example) => `- ${example}`)
    .join("\n");
  const form = template ?? TEMPLATES[family];
  const content = form.replace(SLOT, (slot) => (slot === "{label}" ? topic : list));
  const instructions = form.split(SLOT).filter((stretch) => findWords(stretch).length > 2);
  if (family === "seq2seq") return { text: content, instructions };
  if (family === "plain") return { text: (tokenizer.bos_token ?? "") + content, instructions };
  const asked = tokenizer.apply_chat_template([{ role: "user", content }], {
    tokenize: false,
    add_generation_prompt: true,
  });
  // Shown examples, a small chat model answers them or comments. An answer that opens with them, it carries on.
  return { text: template?.includes("{examples}") ? asked : `${asked}${list}\n-`, instructions };
}

/** An example on one line. Of a long one, the sentences that it opens with. */
function openingOf(example: string, job: Job): string {
  const line = example.replace(/\s+/g, " ").trim();
  if (line.length <= EXAMPLE_CHARACTERS) return line;
  job.note(
    "EXAMPLES_CUT",
    `generation showed the model only the first ${EXAMPLE_CHARACTERS} characters of longer texts, and writes texts of about that length.`,
  );
  const pieces = findPieces(line.slice(0, 2 * EXAMPLE_CHARACTERS));
  return line.slice(0, pieces.findLast(({ end }) => end <= EXAMPLE_CHARACTERS)?.end ?? EXAMPLE_CHARACTERS);
}

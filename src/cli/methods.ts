// Turns --method and its flags into a sampler.
import { RarefitError } from "../data/errors.ts";
import type { MatrixInput, TableInput } from "../data/input.ts";
import { mlSmote, multiLabelOverSampler } from "../multilabel/over-samplers.ts";
import type { MultiLabelSampler } from "../multilabel/sampler.ts";
import { multiLabelUnderSampler } from "../multilabel/under-sampler.ts";
import { CLASS_CHOICES, type ClassChoice } from "../resample/strategy.ts";
import type { Sampler } from "../step/sampler.ts";
import type { Spec } from "../step/spec.ts";
import { METHOD_NAMES } from "../workflow/names.ts";
import { checkName, samplerNamed } from "../workflow/steps.ts";
import { MULTI_LABEL_METHODS, splitList } from "./names.ts";

export type Setting = readonly [name: string, value: string];

export interface MethodFlags {
  readonly method: string;
  readonly strategy?: string;
  readonly k?: number;
  readonly seed: number;
  readonly set?: readonly Setting[];
}

type AnySampler = Sampler<MatrixInput | TableInput> | MultiLabelSampler<MatrixInput | TableInput>;
type Factory = (options: Record<string, unknown>) => AnySampler;

const MULTI_LABEL: Record<(typeof MULTI_LABEL_METHODS)[number], Factory> = {
  "multi-label-over-sampler": multiLabelOverSampler,
  "multi-label-under-sampler": multiLabelUnderSampler,
  "ml-smote": mlSmote,
};

/** `names` are the headers of several label columns, once the file has shown them. */
export function samplerFor(flags: MethodFlags, names?: readonly string[]): AnySampler {
  const method = checkName(flags.method, [...METHOD_NAMES, ...MULTI_LABEL_METHODS], "method");
  const make = (MULTI_LABEL as Partial<Record<string, Factory>>)[method] ?? ((given) => samplerNamed(method, given));
  const known = Object.keys(make({}).spec.options);
  const texts = new Map(
    flags.set?.map(([name, text]) => [known.find((each) => fold(each) === fold(name)) ?? name, text]),
  );
  const strategy = texts.get("strategy") ?? flags.strategy;
  return make({
    seed: flags.seed,
    ...(flags.k && { k: flags.k }),
    ...Object.fromEntries([...texts].map(([name, text]) => [name, parseValue(text)])),
    ...(strategy !== undefined && { strategy: takesClassList(make) ? parseClasses(strategy) : parseTarget(strategy) }),
    ...(names && { names }),
  });
}

/** False where only labels decide. Cells then need not be parsed, and cannot be at fault. */
export function readsCells({ name, options }: Spec): boolean {
  if ("shrinkage" in options) return options.shrinkage !== 0;
  if ("growth" in options) return options.growth !== "copies";
  return !["randomUnderSampler", "multiLabelOverSampler", "multiLabelUnderSampler"].includes(name);
}

const fold = (name: string) => name.toLowerCase().replace(/[_-]/g, "");

export function parseValue(text: string): unknown {
  if (/^\[.*\]$/.test(text)) return splitList(text.slice(1, -1)).filter(Boolean).map(parseValue);
  if (text === "true" || text === "false") return text === "true";
  return text === "" || Number.isNaN(Number(text)) ? text : Number(text);
}

/** Cleaning samplers have no target counts, and are the ones that accept a list. */
function takesClassList(make: Factory): boolean {
  try {
    make({ strategy: [] });
    return true;
  } catch (error) {
    if (error instanceof RarefitError) return false;
    throw error;
  }
}

function parseClasses(text: string): unknown {
  const choice = text.replace("not-", "not ");
  return CLASS_CHOICES.includes(choice as ClassChoice) ? choice : splitList(text).filter(Boolean);
}

/** What is not understood here is passed on as it is, for the sampler to refuse. */
export function parseTarget(text: string): unknown {
  if (/^[\d.]+%$/.test(text)) return { percent: Number(text.slice(0, -1)) };
  if (/^-?[\d.]+$/.test(text)) return Number(text);
  const counts = [...text.matchAll(/(.+?)=\s*(\d+)\s*(?:,|$)/gy)];
  if (counts.map(([whole]) => whole).join("") !== text) return text.replace("not-", "not ");
  return { counts: Object.fromEntries(counts.map(([, label, count]) => [label.trim(), Number(count)])) };
}

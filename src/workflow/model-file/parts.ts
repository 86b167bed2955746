// What a file keeps of a fitted step: all that predicting needs, and only an outline of how it was trained.
import { isRecord } from "../../data/errors.ts";
import type { Model } from "../../step/classifier.ts";
import type { Note } from "../../step/job.ts";
import { holdsSpecs, isSpec, type Restorer } from "../../step/restore.ts";
import type { Spec } from "../../step/spec.ts";
import type { GridSearchModel } from "../../validate/grid-search.ts";

/** Options that may be large, and that a step's state makes needless. */
const FOR_FITTING = new Map([
  ["biLstm", "vectors"],
  ["pooledVectors", "vectors"],
]);
/** Such as "auto", "not minority", "borderline-1" and "l2". */
const CHOICE = /^[a-z]{1,20}(?:[ -][a-z]{1,12})?-?\d?$/i;
const SECRET = /key|token|secret|password/i;
const MOST_SETTINGS = 32;

/** Undefined unless the value is a fitted step. */
export function kindOf(value: unknown): Restorer["kind"] | undefined {
  if (!isRecord(value) || !isSpec(value.spec)) return undefined;
  if (typeof value.transform === "function") return "transformer";
  if (typeof value.predictScores !== "function") return undefined;
  return "classes" in value ? "classifier" : "multi-label classifier";
}

export function partsToStore(fitted: object, kind: Restorer["kind"]): { readonly spec: Spec } {
  const { spec, state, notes, classes, calibration, decision } = fitted as Model;
  const options = Object.entries(spec.options)
    .filter(([name, value]) => FOR_FITTING.get(spec.name) !== name || typeof value === "string")
    .map(([name, value]) => [name, holdsSpecs(value) ? outline(value) : value] as const);
  const parts = {
    spec: { name: spec.name, options: Object.fromEntries(options) },
    state,
    notes: notes.map(withoutExample),
  };
  if (spec.name === "gridSearch") {
    const { model, best, candidates } = state as GridSearchModel;
    const outlined = candidates.map((each) => ({ ...each, parameters: outlineOptions(each.parameters) }));
    parts.spec.options.parameters = outlined.map(({ parameters }) => parameters);
    parts.state = { model, best: { ...best, parameters: outlineOptions(best.parameters) }, candidates: outlined };
  }
  return { ...parts, ...(kind === "classifier" && { classes, calibration, decision }) };
}

/** This note ends by quoting a training text. */
function withoutExample({ code, message }: Note): Note {
  return { code, message: code === "TEXTS_COPIED" ? message.replace(/texts such as ".*/s, "some texts.") : message };
}

/** Keeps numbers, flags, choices and steps. Texts, dictionaries, vectors, addresses, keys and functions go. */
function outlineOptions(options: Spec["options"]): Spec["options"] {
  const isKept = ([name, value]: [string, unknown]) =>
    typeof value === "string" ? CHOICE.test(value) && !SECRET.test(name) : holdsSpecs(value) || isSetting(value, 3);
  const kept = Object.entries(options).filter(isKept);
  return Object.fromEntries(kept.map(([name, value]) => [name, holdsSpecs(value) ? outline(value) : value]));
}

function outline(steps: unknown): unknown {
  if (Array.isArray(steps)) return steps.map(outline);
  return isSpec(steps) ? { name: steps.name, options: outlineOptions(steps.options) } : null;
}

function isSetting(value: unknown, depth: number): boolean {
  if (value === null || typeof value === "number" || typeof value === "boolean") return true;
  if (depth === 0 || !(Array.isArray(value) || isRecord(value))) return false;
  const items = Object.values(value);
  return items.length <= MOST_SETTINGS && items.every((item) => isSetting(item, depth - 1));
}

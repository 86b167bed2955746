// Plain data and fitted steps as JSON, and back. What JSON lacks is an object with a tag in "$".
import { isRecord, RarefitError, show } from "../../data/errors.ts";
import type { Restorer } from "../../step/restore.ts";
import { type Contents, damaged, isTypedArray } from "./container.ts";
import { kindOf, partsToStore } from "./parts.ts";

const MAX_DEPTH = 200;
/** A list of so many strings, such as the words of word vectors, is stored once however many steps hold it. */
const LONG_LIST = 64;

export type Restore = (kind: Restorer["kind"], parts: Record<string, unknown>) => unknown;

const isStringList = (value: unknown) => Array.isArray(value) && value.every((item) => typeof item === "string");
const mapValues = (record: object, change: (value: unknown, key: string) => unknown) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

export function encodeValues(values: Readonly<Record<string, unknown>>): Contents {
  const [arrays, lists] = [new Map<ArrayBufferView, number>(), new Map<unknown, number>()];
  const steps = new Set<string>();
  const placeIn = <T>(places: Map<T, number>, item: T) => places.get(item) ?? places.set(item, places.size).size - 1;

  function encode(value: unknown, where: string, depth: number): unknown {
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (value === undefined) return { $: "undefined" };
    if (Object.is(value, -0)) return { $: "number", value: "-0" };
    if (typeof value === "number") return Number.isFinite(value) ? value : { $: "number", value: String(value) };
    if (isTypedArray(value)) return { $: "array", value: placeIn(arrays, value) };
    if (depth > MAX_DEPTH) throw unsavable(where.split(".", 3).join("."), "holds itself, or is nested too deeply");
    if (Array.isArray(value)) {
      if (value.length >= LONG_LIST && isStringList(value)) return { $: "list", value: placeIn(lists, value) };
      return Array.from(value, (item) => encode(item, where, depth + 1));
    }
    if (!isPlainRecord(value)) throw unsavable(where, `is ${show(value)}`);
    const kind = kindOf(value);
    if (kind) {
      const { spec, ...parts } = partsToStore(value, kind);
      steps.add(spec.name);
      const options = mapValues(spec.options, (item, key) =>
        encode(item, `the option ${key} of ${spec.name}`, depth + 1),
      );
      const others = mapValues(parts, (item, key) => encode(item, `${spec.name}'s ${key}`, depth + 1));
      return { $: kind, value: { spec: { name: spec.name, options }, ...others } };
    }
    const record = mapValues(value, (item, key) => encode(item, `${where}.${key}`, depth + 1));
    return Object.hasOwn(record, "$") ? { $: "record", value: record } : record;
  }

  const encoded = mapValues(values, (value, key) => encode(value, key, 0));
  return { header: { steps: [...steps], ...encoded, lists: [...lists.keys()] }, arrays: [...arrays.keys()] };
}

export function decodeValue(encoded: unknown, { header: { lists }, arrays }: Contents, restore: Restore): unknown {
  if (!Array.isArray(lists) || !lists.every(isStringList)) throw damaged("its lists of words are not such lists");
  const itemAt = (items: readonly unknown[], place: unknown) => {
    if (typeof place === "number" && place in items) return items[place];
    throw damaged("it refers to an array that it does not hold");
  };

  function decode(node: unknown, depth: number): unknown {
    if (typeof node !== "object" || node === null) return node;
    if (depth > 2 * MAX_DEPTH) throw damaged("it is nested too deeply");
    const inner = (item: unknown) => decode(item, depth + 1);
    if (Array.isArray(node)) return node.map(inner);
    if (!Object.hasOwn(node, "$")) return mapValues(node, inner);
    const { $: tag, value } = node as Record<string, unknown>;
    if (tag === "undefined") return undefined;
    if (tag === "number" && typeof value === "string") return Number(value);
    if (tag === "array") return itemAt(arrays, value);
    if (tag === "list") return itemAt(lists as unknown[], value);
    if (tag === "record" && isRecord(value)) return mapValues(value, inner);
    if ((tag === "classifier" || tag === "transformer" || tag === "multi-label classifier") && isRecord(value))
      return restore(tag, mapValues(value, inner));
    throw damaged("it holds a value of an unknown kind");
  }
  return decode(encoded, 0);
}

/** An instance of a class would come back without its methods. The test also holds for objects of another realm. */
function isPlainRecord(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
}

function unsavable(where: string, problem: string): RarefitError {
  return new RarefitError(
    "INVALID_OPTION",
    `saveModel: ${where} ${problem}, but a model file holds only plain data: strings, numbers, booleans, arrays, typed arrays and objects of them. Put code in a step of your own (defineTransformer), and pass that to loadModel.`,
  );
}

// Writes a classifier out as the TypeScript that makes it.
import { printable } from "../data/align.ts";
import { isRecord, showAll } from "../data/errors.ts";
import { chosenOptions, type Spec } from "../step/spec.ts";
import type { Arena } from "./arena.ts";
import type { CompareOptions } from "./compare.ts";
import { AUGMENTER_FAMILIES, camelCase } from "./names.ts";

/** The line that a caller who knows the file can replace with code that reads it. */
export const DATA_COMMENT = /^\/\/ X and y are .*$/m;

/** The options that factories take as arguments of their own. */
const POSITIONAL = ["steps", "augmenters", "augmenter", "classifier"];
const IDENTIFIER = /^[a-z]\w*$/i;
const LONGEST_SHOWN = 20;
const ENTRY_POINTS = new Map([
  ["biLstm", "rarefit/neural"],
  ...AUGMENTER_FAMILIES.English.map((name) => [camelCase(name), "rarefit/english"] as const),
  ...[...AUGMENTER_FAMILIES.pretrained, "modelTranslator", "libreTranslate"].map(
    (name) => [camelCase(name), "rarefit/pretrained"] as const,
  ),
]);

export function programFor(
  spec: Spec,
  { leftOut, split, repeats }: Arena,
  { folds, seed, positive }: CompareOptions,
): string {
  const names = new Set<string>();
  const classifier = sourceOf(spec, names);
  const settings = sourceOf({ folds, seed, positive }, names);
  const which = repeats.length > 1 ? `the first of ${repeats.length} repeats` : "as in the comparison";
  const validation = `const { metrics } = await crossValidate(classifier, X, y, ${settings}); // ${which}\nconsole.log(metrics);\n\n`;
  if (split === "stratified") names.add("crossValidate");
  const entryOf = (name: string) => ENTRY_POINTS.get(name) ?? "rarefit";
  const imported = (from: string) =>
    [...names]
      .filter((name) => entryOf(name) === from)
      .toSorted()
      .join(", ");
  return [
    ...[...new Set([...names].map(entryOf))].map((from) => `import { ${imported(from)} } from "${from}";`),
    "",
    `// X and y are your rows and their labels${leftOut.length > 0 ? `, without the columns ${printable(showAll(leftOut))}` : ""}.`,
    `const classifier = ${classifier};`,
    "",
    `${split === "stratified" ? validation : ""}const model = await classifier.fit(X, y);`,
  ].join("\n");
}

/** JSON that is also safe in a line comment: `JSON.stringify` leaves U+2028 and U+2029, which end a line of code. */
export function toLiteral(value: unknown): string {
  return printable(JSON.stringify(value) ?? "undefined");
}

/** Adds the factories that it calls to `names`. */
function sourceOf(value: unknown, names: Set<string>): string {
  if (Array.isArray(value)) return `[${value.map((item) => sourceOf(item, names)).join(", ")}]`;
  if (!isRecord(value)) return toLiteral(value);
  if (typeof value.name === "string" && IDENTIFIER.test(value.name) && isRecord(value.options))
    return callOf(value as unknown as Spec, names);
  const fields = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => {
      const name = IDENTIFIER.test(key) ? key : toLiteral(key);
      // The reader has to supply these, under the same name.
      return isTooLarge(item) ? name : `${name}: ${sourceOf(item, names)}`;
    });
  return `{ ${fields.join(", ")} }`;
}

function callOf(spec: Spec, names: Set<string>): string {
  names.add(spec.name);
  const options = Object.entries(chosenOptions(spec, { calibrate: true, seed: 0, strategy: "auto" }));
  const steps = POSITIONAL.flatMap((name) => spec.options[name] ?? []).map((step) => sourceOf(step, names));
  const rest = options.filter(([name]) => !POSITIONAL.includes(name));
  return `${spec.name}(${[...steps, ...(rest.length > 0 ? [sourceOf(Object.fromEntries(rest), names)] : [])].join(", ")})`;
}

function isTooLarge(value: unknown): boolean {
  if (typeof value === "function" || ArrayBuffer.isView(value)) return true;
  if (value instanceof Object && !("options" in value))
    return Object.keys(value).length > LONGEST_SHOWN || Object.values(value).some(isTooLarge);
  return false;
}

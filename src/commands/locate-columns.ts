// Finds a model's columns in a new file.
import { counted, RarefitError, show, showAll, suggest } from "../data/errors.ts";
import { findColumn, foldName, getNames, type Schema } from "../io/batch/schema.ts";
import { PICK_COLUMN } from "../io/labelling-columns.ts";
import type { ExpectedColumn, ExpectedRows } from "../workflow/model-file/expected.ts";
import type { LocatedColumn } from "./model-columns.ts";
import type { NewRowOptions } from "./new-rows.ts";

export interface Located {
  /** With their positions in the new file. */
  readonly columns: readonly LocatedColumn[];
  readonly label?: number;
  readonly group?: number;
  /** In a file that `rarefit label` wrote. */
  readonly pick?: number;
}

const createError = (message: string) => new RarefitError("INVALID_FILE", message);

export function locateColumns(schema: Schema, expected: ExpectedRows, options: NewRowOptions): Located {
  const names = getNames(schema);
  const at = (reference: string) => findColumn(schema, reference);
  const isByName = schema.hasHeader && expected.file?.hasHeader !== false;
  const label = options.label === undefined ? findLabel(schema, expected, isByName, options) : at(options.label);
  const group = options.by === undefined ? undefined : at(options.by);
  const pick = options.labelled && names.includes(PICK_COLUMN) ? names.indexOf(PICK_COLUMN) : undefined;
  const others = new Set([label, ...(options.drop ?? []).map(at)]);
  const rest = [...names.keys()].filter((col) => !others.has(col));

  if (expected.form === "matrix") {
    if (rest.length !== (expected.cols ?? rest.length)) {
      const advice = rest.length > expected.cols! ? " Name the others in --drop." : "";
      throw createError(
        `The model takes ${counted(expected.cols!, "column")} of numbers, but the file has ${rest.length}.${advice}`,
      );
    }
    return {
      label,
      group,
      pick,
      columns: rest.map((position) => ({ name: names[position], kind: "number", position })),
    };
  }
  const { columns } = expected;
  const texts = columns.filter(({ kind }) => kind === "text");
  if (options.text !== undefined && texts.length !== 1) {
    const message = `--text is for a model of one column of texts, but this one has ${texts.length}.`;
    throw new RarefitError("INVALID_OPTION", message);
  }
  const sought = options.text === undefined ? columns : columns.filter(({ kind }) => kind !== "text");
  const requested = sought.map(({ name }) => name);
  const hint =
    sought.length === 1 && sought[0].kind === "text"
      ? " Name the column of texts with --text, or pass --no-header."
      : "";
  const positions = isByName
    ? findByName(schema, requested, hint)
    : findByPosition(names.length, rest, sought, expected);
  if (options.text !== undefined) positions.splice(columns.indexOf(texts[0]), 0, at(options.text));
  return { label, group, pick, columns: columns.map((column, place) => ({ ...column, position: positions[place] })) };
}

function findLabel(schema: Schema, { file }: ExpectedRows, isByName: boolean, { labelled }: NewRowOptions) {
  if (!labelled) return undefined;
  if (file && isByName)
    return findByName(schema, [file.label.name], " Name the column of true classes with --label.")[0];
  if (file?.width === schema.fields.length) return file.label.position;
  throw new RarefitError("INVALID_OPTION", "Name the column of true classes with --label.");
}

function findByName(schema: Schema, requested: readonly string[], hint = ""): number[] {
  const [names, firstRow] = [getNames(schema), schema.fields.map(({ header }) => header.trim())];
  const exact = new Map(names.map((name, col) => [name, col]));
  const alike = new Map<string, number[]>();
  for (const [col, name] of firstRow.entries()) alike.set(foldName(name), [...(alike.get(foldName(name)) ?? []), col]);
  const requestedSet = new Set(requested);

  const positions = requested.map((name) => {
    // Namesakes are told apart only if training had them too.
    const found = (alike.get(foldName(name)) ?? []).filter(
      (col) => names[col] === name || !requestedSet.has(names[col]),
    );
    const same = found.filter((col) => firstRow[col] === name);
    const fitting = same.length > 0 ? same : found;
    if (fitting.length <= 1) return fitting.at(0) ?? exact.get(name) ?? -1;
    const places = fitting.map((col) => col + 1).join(" and ");
    throw createError(`The model needs the column ${show(name)}, but columns ${places} share that name. Rename one.`);
  });
  const missing = requested.filter((_, place) => positions[place] < 0);
  if (missing.length === 0) return positions;
  const taken = new Set(positions);
  const spare = names.filter((_, col) => !taken.has(col));
  const nearest = missing.slice(0, 12).map((name) => suggest(name, spare));
  const advice = nearest.find((each) => each.startsWith("Did")) ?? `It has ${showAll(names)}.`;
  throw createError(`The file lacks the column${missing.length > 1 ? "s" : ""} ${showAll(missing)}. ${advice}${hint}`);
}

/** The file is laid out like that of training, with or without the label, or holds just the used columns. */
function findByPosition(
  width: number,
  rest: number[],
  columns: readonly ExpectedColumn[],
  { file }: ExpectedRows,
): number[] {
  if (columns.length === 0) return [];
  const trained = columns.map(({ position }) => position ?? -1);
  if (file && !trained.includes(-1)) {
    if (width === file.width) return trained;
    if (rest.length === file.width - 1) return trained.map((col) => rest[col - Number(col > file.label.position)]);
  }
  if (rest.length === columns.length) return rest;
  const widths = file ? `${file.width} as in training, or ${file.width - 1} without the label` : columns.length;
  const names = columns.map(({ name }) => name);
  throw createError(
    `Columns without names go by position, so the file must have ${widths}, but it has ${width}. The model needs ${showAll(names)}.`,
  );
}

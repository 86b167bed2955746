// What `inspect` found, for a terminal.
import { alignColumns, printable } from "../data/align.ts";
import { sum } from "../data/arrays.ts";
import { counted, show, showAll } from "../data/errors.ts";
import type { InspectedColumn, Inspection, NextStep } from "../workflow/inspect.ts";

const MOST_CLASSES = 15;
const MOST_COLUMNS = 40;
const NAME_WIDTH = 40;
const BAR_WIDTH = 24;

const number = (count: number) => counted(count, "", "").trim();
const percent = (share: number) => `${(100 * share).toFixed(share < 0.001 ? 3 : 1)}%`;
const short = (name: string) => (name.length > NAME_WIDTH ? `${name.slice(0, NAME_WIDTH - 1)}…` : name);
const section = (title: string, lines: readonly string[]) =>
  lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)].join("\n") : "";
const page = (...parts: readonly string[]) => printable(parts.filter(Boolean).join("\n\n"));

/** `typed` gives a command as the user would type it for this file. */
export function formatInspection(
  found: Inspection,
  typed: (command: NonNullable<NextStep["command"]>) => string,
): string {
  const { rows, classes, columns, imbalanceRatio, next } = found;
  const ratio = classes.length > 1 ? ` Largest to smallest class: ${imbalanceRatio.toFixed(1)} to 1.` : "";
  const reasons = (isLeftOut: boolean) =>
    atMost(
      columns
        .filter(({ leftOut, why }) => why && isLeftOut === Boolean(leftOut))
        .map(({ name, why }) => `${show(name)}: ${why}.`),
    );
  return page(
    `${counted(rows, "row")}, ${counted(classes.length, "class", "classes")}.${ratio}`,
    classTable(found),
    columnTable(columns),
    section("Left out of models (--keep COLUMNS uses them all the same)", reasons(true)),
    section("Used, but worth a look", reasons(false)),
    section("Rows", rowFindings(found)),
    section(
      "Signs of earlier resampling",
      found.resamplingSigns.map(({ message }) => message),
    ),
    section(
      "Next",
      next.flatMap(({ command, advice }) => (command ? [advice, `  ${typed(command)}`] : [advice])),
    ),
  );
}

/** For a file whose label is not yet known. `commands` would inspect it with each likely one. */
export function formatColumns(rows: number, columns: readonly InspectedColumn[], commands: readonly string[]): string {
  return page(
    `${counted(rows, "row")}, ${counted(columns.length, "column")}.`,
    columnTable(columns),
    section("Name the label, likeliest first", commands) || "No column looks like a label. Name one with --label.",
  );
}

function classTable({ classes }: Inspection): string {
  const lines = classes.map(({ label, rows, share }) => [
    short(String(label)),
    number(rows),
    percent(share),
    ("█".repeat(Math.round((BAR_WIDTH * rows) / classes[0].rows)) || "▏").padEnd(BAR_WIDTH),
  ]);
  if (classes.length > MOST_CLASSES) {
    // The smallest classes matter most, so it is the middle that goes.
    const [start, hidden] = [MOST_CLASSES / 3, classes.length - MOST_CLASSES + 1];
    const middle = classes.slice(start, start + hidden);
    const totals = [number(sum(middle.map(({ rows }) => rows))), percent(sum(middle.map(({ share }) => share)))];
    lines.splice(start, hidden, [`… ${number(hidden)} more`, ...totals]);
  }
  return alignColumns([["class", "rows", "share"], ...lines]);
}

function columnTable(columns: readonly InspectedColumn[]): string {
  if (columns.length === 0) return "";
  const isPlain = ({ kind, missing, why }: InspectedColumn) => !why && missing === 0 && kind === "number";
  const first = new Set(
    columns.length > MOST_COLUMNS
      ? columns
          .toSorted((a, b) => Number(!a.why) - Number(!b.why) || Number(isPlain(a)) - Number(isPlain(b)))
          .slice(0, MOST_COLUMNS / 2)
      : columns,
  );
  const lines = columns
    .filter((column) => first.has(column))
    .map(({ name, kind, missing, distinct, leftOut }) => [
      short(name),
      kind,
      number(missing),
      number(distinct),
      leftOut ? "left out" : "",
    ]);
  const table = alignColumns([["column", "kind", "missing", "distinct"], ...lines], 2);
  const others = columns.filter((column) => !first.has(column)).map(({ kind }) => kind);
  if (others.length === 0) return table;
  const kinds = [...new Set(others)].map(
    (kind) => `${number(others.filter((other) => other === kind).length)} ${kind}`,
  );
  return `${table}\n… ${number(others.length)} more (${kinds.join(", ")}). --json lists them all.`;
}

export function rowFindings({ rows, duplicates, conflicts, tooSmallClasses }: Inspection): string[] {
  const lines = [
    duplicates === 0
      ? "No duplicates."
      : `${counted(duplicates, "duplicate")} of earlier rows (${percent(duplicates / rows)}), going by the columns that models use.`,
  ];
  if (conflicts.sets > 0) {
    lines.push(
      `${counted(conflicts.sets, "set")} of identical rows with conflicting labels (${counted(conflicts.rows, "row")}), such as:`,
      ...conflicts.examples.map(
        (example) => `  ${example.rows.map((row, place) => `row ${row} is ${show(example.labels[place])}`).join(", ")}`,
      ),
    );
  }
  if (tooSmallClasses.length > 0) lines.push(`Too few to be in every fold: ${showAll(tooSmallClasses)}.`);
  return lines;
}

function atMost(lines: readonly string[]): readonly string[] {
  const most = MOST_COLUMNS / 2;
  return lines.length > most ? [...lines.slice(0, most), `… ${number(lines.length - most)} more`] : lines;
}

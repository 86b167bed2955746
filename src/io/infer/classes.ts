// Turns the cells of a label column into classes.
import { sum } from "../../data/arrays.ts";
import { counted, RarefitError, show, showAll } from "../../data/errors.ts";
import { compareLabels } from "../../data/labels.ts";
import type { Note } from "../../step/job.ts";
import { type Cell, toText } from "../batch/cell.ts";
import type { DecimalMark, Field, Format } from "../batch/schema.ts";
import type { Dictionary } from "../batch/vector.ts";
import { parseNumber } from "./numbers.ts";

export interface FileClasses {
  /** Sorted. */
  readonly classes: readonly string[];
  readonly counts: Int32Array;
  /** The index in `classes` of a cell that was counted, or -1 if it means that the row has no label. */
  readonly getCode: (cell: Cell) => number;
  /** The first cell of each class. */
  readonly firstCells: readonly Cell[];
  readonly notes: readonly Note[];
}

interface Spelling {
  readonly cell: Cell;
  rowCount: number;
}

export const MAX_CLASSES = 1000;
const MAX_SPELLING_COUNT = 100 * MAX_CLASSES;
export const NO_LABEL = /^(?:|\?|NA|N\/A|n\/a|#N\/A|NaN|nan|null|NULL)$/;

/** People type the cells of these formats, so one class may have several spellings there. */
export const isHandWritten = (format: Format): boolean => format === "csv" || format === "xlsx";

export class ClassCounter {
  readonly #field: Field;
  readonly #format: Format;
  /** In the order of the file. */
  readonly #spellings = new Map<string, Spelling>();

  constructor(field: Field, format: Format) {
    this.#field = field;
    this.#format = format;
  }

  /** Before all cells are known, "NA" may be misjudged. */
  readonly isUnlabelled = (cell: Cell): boolean =>
    isHandWritten(this.#format) ? NO_LABEL.test(this.#getText(cell)) : toText(cell).trim() === "";

  add({ cells, indices }: Dictionary): void {
    const rowCounts = new Int32Array(cells.length);
    for (let row = 0; row < indices.length; row++) rowCounts[indices[row]]++;
    for (const [index, cell] of cells.entries())
      this.#spellings.getOrInsert(this.#getText(cell), { cell, rowCount: 0 }).rowCount += rowCounts[index];
    if (this.#spellings.size > MAX_SPELLING_COUNT)
      throw this.#createError(
        `over ${counted(MAX_SPELLING_COUNT, "class", "classes")}, but the limit is ${MAX_CLASSES}`,
      );
  }

  /** Spellings of one class become the commonest. */
  finish(): FileClasses {
    const entries = [...this.#spellings].toSorted((a, b) => b[1].rowCount - a[1].rowCount);
    const texts = entries.map(([text]) => text);
    // Among other two-letter codes, NA is North America or Namibia.
    const areCodes =
      texts.some((text) => text !== "NA" && /^[A-Z]{2,4}$/.test(text)) &&
      texts.every((text) => /^[A-Z]{0,4}$/.test(text) && text !== "TRUE" && text !== "YES");
    const [classByKey, classByText] = [new Map<string | number, string>(), new Map<string, string>()];
    const notes: Note[] = [];
    for (const [text, { cell, rowCount }] of entries) {
      if (this.isUnlabelled(cell) && !(areCodes && text === "NA")) {
        const reason = text.trim() === "" ? "no label" : `the label ${show(text)}, which means none`;
        notes.push({ code: "UNLABELLED_ROWS", message: `Set aside ${counted(rowCount, "row")} with ${reason}.` });
        continue;
      }
      const isExact = typeof cell === "string" && !isHandWritten(this.#format);
      const label = isExact ? text : text.replace(/^'(.+)'$/, "$1");
      const key = isExact ? `\0${text}` : getKey(label, typeof cell === "string" ? this.#field.decimal?.mark : ".");
      if (classByKey.has(key))
        notes.push({
          code: "LABELS_MERGED",
          message: `The label ${show(text)} was read as ${show(classByKey.get(key))}.`,
        });
      classByText.set(text, classByKey.getOrInsert(key, label));
    }
    this.#checkClassCount(classByKey.size);

    const classes = [...classByKey.values()].toSorted(compareLabels);
    const codeByClass = new Map(classes.map((label, code) => [label, code]));
    const getCode = (cell: Cell) => codeByClass.get(classByText.get(this.#getText(cell))!) ?? -1;
    const [counts, firstCells] = [new Int32Array(classes.length), [] as Cell[]];
    for (const { cell, rowCount } of this.#spellings.values()) {
      if (getCode(cell) < 0) continue;
      counts[getCode(cell)] += rowCount;
      firstCells[getCode(cell)] ??= cell;
    }
    return { classes, counts, getCode, firstCells, notes };
  }

  #getText(cell: Cell): string {
    return isHandWritten(this.#format) ? toText(cell).trim() : toText(cell);
  }

  #checkClassCount(classCount: number): void {
    if (classCount === 0)
      throw new RarefitError(
        "INVALID_LABELS",
        `Column ${show(this.#field.name)} has no label in any row. Is it the label?`,
      );
    const areMostlyUnique =
      classCount > 20 && 2 * classCount > sum([...this.#spellings.values()].map(({ rowCount }) => rowCount));
    const rule = areMostlyUnique ? "so most would have a single row" : `but the limit is ${MAX_CLASSES}`;
    if (classCount > MAX_CLASSES || areMostlyUnique)
      throw this.#createError(`${counted(classCount, "class", "classes")}, ${rule}`);
  }

  #createError(problem: string): RarefitError {
    const examples = showAll([...this.#spellings.keys().take(3)]);
    const message = `Column ${show(this.#field.name)} has ${problem}. Is it the label? It starts with ${examples}.`;
    return new RarefitError("INVALID_LABELS", message);
  }
}

/** Whole numbers match by value, while 250.1 and 250.10 are two codes. Single letters keep their case. */
function getKey(label: string, decimal: DecimalMark = "."): string | number {
  const value = /^[\d.,+-]+$/.test(label) ? parseNumber(label, decimal) : NaN;
  if (Number.isInteger(value)) return value;
  if (label.length === 1) return label;
  return label
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/(?<=\p{L}{2})\.$/u, "");
}

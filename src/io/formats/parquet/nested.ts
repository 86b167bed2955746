// Lists, maps and structs. A cell keeps its leaves' entries for the writer, and computes its JSON text on demand.
import { assembleColumn } from "hyparquet/src/assemble.js";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { listOf, pick, range } from "../../../data/arrays.ts";
import { show } from "../../../data/errors.ts";
import { type Cell, type Literal, toJson, toText } from "../../batch/cell.ts";
import { CellVector, listCells, takeVector, type Vector } from "../../batch/vector.ts";
import { wrapErrors } from "../binary.ts";
import { createLazyVector, type Entries } from "./cursor.ts";
import type { Column } from "./reader.ts";

/** Some rows of a nested column. */
export interface NestedRows {
  /** The row -1 is null. */
  readonly takeEntries: (leafIndex: number, rows: ArrayLike<number>) => Entries;
  readonly formatRow: (row: number) => string;
}

export class NestedCell implements Literal {
  readonly kind = "json";
  readonly native: NestedRows;
  readonly row: number;

  constructor(native: NestedRows, row: number) {
    this.native = native;
    this.row = row;
  }

  get text(): string {
    return this.native.formatRow(this.row);
  }
}

export function createNestedVector(column: Column, entries: readonly Entries[], rowCount: number): Vector {
  const { takeEntries } = createNestedRows(column, entries, rowCount);
  const isOptional = column.node.element.repetition_type === "OPTIONAL";
  return createLazyVector(range(rowCount), (rows) => {
    const takenEntries = column.leaves.map((_, leafIndex) => takeEntries(leafIndex, rows));
    const source = createNestedRows(column, takenEntries, rows.length);
    const [{ definitions, repetitions }] = takenEntries;
    const rowDefinitions = definitions.filter((_, entry) => !repetitions[entry]);
    const toCell = (row: number) => (isOptional && rowDefinitions[row] === 0 ? null : new NestedCell(source, row));
    return new CellVector({ cells: listOf(rows.length, toCell), indices: range(rows.length) });
  });
}

function createNestedRows({ node, leaves }: Column, leafEntries: readonly Entries[], rowCount: number): NestedRows {
  /** For each leaf, the first entry and the first value of each row. */
  const rowStarts = leaves.map(() => ({ entries: [] as number[], values: [] as number[] }));
  let rowValues: unknown[] | undefined;

  function takeEntries(leafIndex: number, rows: ArrayLike<number>): Entries {
    const { vector, definitions, repetitions } = leafEntries[leafIndex];
    const starts = rowStarts[leafIndex];
    const entryCount = definitions.length || rowCount;
    if (starts.entries.length === 0) {
      for (let entry = 0, valueCount = 0; entry <= entryCount; entry++) {
        if (!repetitions[entry]) starts.values[starts.entries.push(entry) - 1] = valueCount;
        if ((definitions[entry] ?? 0) === leaves[leafIndex].maxDefinition) valueCount++;
      }
    }
    const entries: number[] = [];
    const values: number[] = [];
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      if (row < 0) entries.push(entryCount);
      for (let entry = starts.entries[row]; entry < starts.entries[row + 1]; entry++) entries.push(entry);
      for (let value = starts.values[row]; value < starts.values[row + 1]; value++) values.push(value);
    }
    // An index past the end gives level 0.
    const takeLevels = (levels: Uint8Array) => (levels.length > 0 ? pick(levels, entries) : levels);
    const levels = { definitions: takeLevels(definitions), repetitions: takeLevels(repetitions) };
    return { vector: takeVector(vector, new Int32Array(values)), ...levels };
  }

  function assembleRows(): unknown[] {
    const columns = leafEntries.map(({ vector, definitions, repetitions }, index) => {
      const data = [listCells(vector).map(toLeafValue)];
      const column = { skipped: 0, data, definitionLevels: definitions, repetitionLevels: repetitions };
      return [leaves[index].path.join("."), column] as const;
    });
    return assembleColumn(node, new Map(columns), DEFAULT_PARSERS, 0, rowCount) as unknown[];
  }

  const subject = `A nested value in column ${show(node.element.name)}`;
  return {
    takeEntries,
    formatRow: (row) => wrapErrors(subject, () => formatJson((rowValues ??= assembleRows())[row])),
  };
}

const CELL = Symbol("cell");

/** The library decodes a VARIANT from its bytes, and converts the key of a map to a string. */
function toLeafValue(cell: Cell): unknown {
  if (cell === null || typeof cell !== "object") return cell;
  return Object.assign(cell.kind === "binary" ? (cell.native as Uint8Array).subarray() : {}, {
    [CELL]: cell,
    toString: () => toText(cell),
  });
}

function formatJson(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  if (Object.hasOwn(value, CELL)) return toJson((value as { [CELL]: Cell })[CELL]);
  if (value instanceof Date || value instanceof Uint8Array)
    return JSON.stringify(value instanceof Date ? value : value.toBase64());
  if (Array.isArray(value)) return `[${value.map(formatJson).join(",")}]`;
  const members = Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}:${formatJson(member)}`);
  return `{${members.join(",")}}`;
}

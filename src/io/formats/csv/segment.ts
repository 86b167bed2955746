// A run of CSV bytes, split into rows and cells by the kernel.
import { listOf } from "../../../data/arrays.ts";
import { type Exports, kernel } from "../../../wasm/generated/csv.ts";
import type { Block } from "../../../wasm/heap.ts";
import type { Instance } from "../../../wasm/kernel.ts";
import type { DecimalMark, Syntax } from "../../batch/schema.ts";
import type { Numbers } from "../../batch/vector.ts";
import { MAX_COLUMNS } from "../../limits.ts";

export interface LineSyntax extends Syntax {
  /** The last character ends a row. */
  readonly newline: string;
}

/** Each array but `brokenFlags` has an entry after the last row. */
interface Rows {
  readonly count: number;
  readonly starts: Int32Array;
  /** Before the line break. */
  readonly ends: Int32Array;
  /** From 0. */
  readonly lines: Int32Array;
  readonly brokenFlags: Uint8Array;
}

interface Loaded {
  readonly rowCount: number;
  readonly text: Block<Uint8Array>;
  readonly brokenFlags: Block<Uint8Array>;
  readonly arrays: Record<"starts" | "ends" | "lines" | "firstBounds" | "bounds", Block<Int32Array>>;
}

const QUOTE = 34;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** It keeps only its bytes. The kernel keeps the cells of the segment that was used last, and splits any other again. */
export class Segment {
  readonly bytes: Uint8Array;
  readonly #syntax: LineSyntax;
  readonly #isLast: boolean;
  readonly #maxRowCount: number;

  /** Unless it `isLast`, a row without a line break is incomplete. */
  constructor(bytes: Uint8Array, syntax: LineSyntax, isLast: boolean, maxRowCount = Infinity) {
    this.bytes = bytes;
    this.#syntax = syntax;
    this.#isLast = isLast;
    this.#maxRowCount = maxRowCount;
  }

  readRows(): Rows {
    return this.#use((_, { rowCount: count, arrays, brokenFlags }) => {
      const [starts, ends, lines] = [arrays.starts, arrays.ends, arrays.lines].map((block) =>
        block.view().slice(0, count + 1),
      );
      return { count, starts, ends, lines, brokenFlags: brokenFlags.view().slice(0, count) };
    });
  }

  /** For each row. Beyond `MAX_COLUMNS`, cells are not counted. */
  countCells(): Int32Array {
    return this.#use((_, { rowCount, arrays }) => {
      const firstBounds = arrays.firstBounds.view();
      return firstBounds.subarray(1, rowCount + 1).map((end, row) => end - firstBounds[row] - 1);
    });
  }

  /** 1 for each row that may be blank, may repeat `headers`, has another width, or has a broken quote. */
  flagRows(headers: readonly string[]): Uint8Array {
    return this.#use(({ wasm, heap }, { rowCount, brokenFlags }) => {
      const signatures = headers.map((header) => {
        const { pointer, length } = heap.copy(Uint8Array, new TextEncoder().encode(header.slice(0, 100)));
        return wasm.getSignature(pointer, pointer + length);
      });
      const flags = heap.copy(Uint8Array, brokenFlags.view().slice(0, rowCount));
      wasm.flagRows(flags.pointer, heap.copy(Int32Array, signatures).pointer, rowCount, headers.length);
      return flags.view().slice();
    });
  }

  /** The row's cells without their quotes, not trimmed. */
  readRow(row: number): string[] {
    return this.#use((instance, { text, arrays }) => {
      const [first, end] = arrays.firstBounds.view().subarray(row, row + 2);
      const spans = instance.heap.reserve(Int32Array, 2 * (end - first));
      const [bounds, spanView, gap] = [arrays.bounds.view(), spans.view(), this.#syntax.delimiter.length];
      for (let bound = first; bound < end - 1; bound++) {
        spanView[2 * (bound - first)] = text.pointer + bounds[bound] + gap;
        spanView[2 * (bound - first) + 1] = bounds[bound + 1] - bounds[bound] - gap;
      }
      return decodeCells(instance, spans, end - first - 1);
    });
  }

  /** The distinct cells of `rows`, without their quotes and not trimmed. */
  readCells(column: number, rows: Int32Array): { cells: string[]; indices: Int32Array } {
    if (rows.length === 0) return { cells: [], indices: rows };
    return this.#use((instance) => {
      const { wasm, heap } = instance;
      const [groups, spans, slots] = [1, 2, 4].map((factor) => heap.reserve(Int32Array, factor * rows.length));
      const { pointer } = heap.copy(Int32Array, rows);
      const count = wasm.groupCells(groups.pointer, spans.pointer, slots.pointer, pointer, rows.length, column);
      return { indices: groups.view().slice(), cells: decodeCells(instance, spans, count) };
    });
  }

  readNumbers(column: number, rows: Int32Array, decimal: DecimalMark): Numbers {
    return this.#use(({ wasm, heap }) => {
      const [values, others] = [heap.reserve(Float64Array, rows.length), heap.reserve(Int32Array, rows.length + 1)];
      const { pointer } = heap.copy(Int32Array, rows);
      const count = wasm.readNumbers(
        values.pointer,
        others.pointer,
        pointer,
        rows.length,
        column,
        decimal.charCodeAt(0),
      );
      return {
        values: values.view().slice(),
        otherRows: others.view().slice(1, count + 1),
        decimals: others.view()[0],
      };
    });
  }

  #use<T>(work: (instance: Instance<Exports>, loaded: Loaded) => T): T {
    return kernel.borrowSync((instance) =>
      work(
        instance,
        instance.heap.keep(this, () => this.#load(instance)),
      ),
    );
  }

  #load({ wasm, heap }: Instance<Exports>): Loaded {
    const { length } = this.bytes;
    const { delimiter, hasQuotes, newline } = this.#syntax;
    const [delimiterByte, newlineByte] = [delimiter.charCodeAt(0), newline.charCodeAt(newline.length - 1)];
    wasm.setSyntax(delimiterByte, delimiter.length, hasQuotes ? QUOTE : newlineByte, newlineByte);
    const text = heap.reserve(Uint8Array, length + 1);
    text.view().set(this.bytes);
    text.view()[length] = newlineByte;
    const capacity = Math.min(this.#maxRowCount, wasm.countByte(text.pointer, length, newlineByte) + 1);
    const delimiterCount = Math.min(wasm.countByte(text.pointer, length, delimiterByte), capacity * MAX_COLUMNS);
    const [starts, ends, lines, firstBounds] = listOf(4, () => heap.reserve(Int32Array, capacity + 1));
    const [bounds, brokenFlags] = [
      heap.reserve(Int32Array, delimiterCount + 2 * capacity),
      heap.reserve(Uint8Array, capacity),
    ];
    wasm.setText(text.pointer, bounds.pointer, firstBounds.pointer);
    const rowCount = wasm.splitRows(
      starts.pointer,
      ends.pointer,
      lines.pointer,
      brokenFlags.pointer,
      length,
      this.#isLast,
      capacity,
      MAX_COLUMNS + 1,
    );
    return { rowCount, text, brokenFlags, arrays: { starts, ends, lines, firstBounds, bounds } };
  }
}

function decodeCells({ wasm, heap }: Instance<Exports>, spans: Block<Int32Array>, count: number): string[] {
  let capacity = 0;
  for (let index = 0, view = spans.view(); index < count; index++) capacity += view[2 * index + 1];
  const [output, ends] = [heap.reserve(Uint8Array, capacity), heap.reserve(Int32Array, count)];
  const byteCount = wasm.copyCells(output.pointer, ends.pointer, spans.pointer, count);
  const [text, offsets] = [decoder.decode(output.view().subarray(0, byteCount)), ends.view()];
  return listOf(count, (index) => text.slice(index === 0 ? 0 : offsets[index - 1], offsets[index]));
}

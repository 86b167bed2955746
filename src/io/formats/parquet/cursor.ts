// Reads a leaf's entries as vectors, across pages and row groups.
import { concatenate, listOf, pick } from "../../../data/arrays.ts";
import type { Cell } from "../../batch/cell.ts";
import { CellVector, concatVectors, NumberVector, toVector, type Vector } from "../../batch/vector.ts";
import { checkRange, hasNumbers } from "../binary.ts";
import type { Leaf } from "./leaf.ts";
import { MAX_ENTRY_COUNT, type Page } from "./pages.ts";
import { createRunReader, getBitWidth } from "./runs.ts";
import { decodeCell, decodeNumbers, decodeValues, type Values } from "./values.ts";

/** Part of a leaf. In a nested column `vector` omits the nulls, which `definitions` locate. */
export interface Entries {
  readonly vector: Vector;
  readonly definitions: Uint8Array;
  readonly repetitions: Uint8Array;
}

/** The values of a page or dictionary. The index `count` stands for null. */
interface Lookup {
  readonly count: number;
  /** Keeps no reference to `indices`. */
  readonly take: (indices: Int32Array) => Vector;
  readonly slice?: (start: number, end: number) => Vector;
}

/** Decodes only the rows that are read. */
export function createLazyVector(indices: Int32Array, decode: (indices: Int32Array) => Vector): Vector {
  let vector: Vector | undefined;
  return {
    readNumbers: () => (vector ??= decode(indices)).readNumbers(),
    readCells: (rows) => (rows ? decode(pick(indices, rows)) : (vector ??= decode(indices))).readCells(),
  };
}

function createCellLookup(values: readonly Cell[]): Lookup {
  const cells = [...values, null];
  return { count: values.length, take: (indices) => new CellVector({ cells, indices: indices.slice() }) };
}

function createLookup(leaf: Leaf, values: Values): Lookup {
  if (hasNumbers(leaf.fieldType)) return createNumberLookup(decodeNumbers(leaf, values));
  const getCell = (index: number) => (index < values.count ? decodeCell(leaf, values, index) : null);
  const decode = (indices: Int32Array) => toVector(listOf(indices.length, (row) => getCell(indices[row])));
  return { count: values.count, take: (indices) => createLazyVector(indices.slice(), decode) };
}

function createNumberLookup({ fieldType, values, storage: { nanFlags, exact } }: NumberVector): Lookup {
  const count = values.length;
  const slice = (start: number, end: number) => {
    const storage = { nanFlags: nanFlags?.subarray(start, end), exact: exact?.slice(start, end) };
    return new NumberVector(fieldType, values.subarray(start, end), storage);
  };
  const take = (indices: Int32Array) => {
    if (values.length === count) values = concatenate([values, Float64Array.of(NaN)]);
    const takenExact = exact && listOf(indices.length, (row) => exact[indices[row]] ?? 0n);
    const storage = { nanFlags: nanFlags && pick(nanFlags, indices), exact: takenExact };
    return new NumberVector(fieldType, takeNumbers(values, indices), storage);
  };
  return { count, slice, take };
}

/** Unlike `pick`, it sees one type of array, so V8 specialises it. */
function takeNumbers(numbers: Float64Array, indices: Int32Array): Float64Array {
  const taken = new Float64Array(indices.length);
  for (let row = 0; row < taken.length; row++) taken[row] = numbers[indices[row]];
  return taken;
}

/** Empty `definitions` mean that no entry is null. */
function countValues(definitions: Uint8Array, maxDefinition: number, entryCount: number): number {
  let count = entryCount;
  for (let entry = 0; entry < definitions.length; entry++) count -= (definitions[entry] - maxDefinition) >>> 31;
  return count;
}

let scratch = new Int32Array(0);

export class LeafCursor {
  /** The entries left in the current page. */
  remainingCount = 0;
  /** Of the last dictionary page, unless it holds numbers. */
  dictionaryCells?: Cell[];
  readonly #leaf: Leaf;
  readonly #pages: AsyncIterator<Page>;
  #dictionary = createCellLookup([]);
  #lookup = this.#dictionary;
  /** Undefined where values are stored in order. */
  #readIndices?: (indices: Int32Array) => void;
  #valueIndex = 0;
  /** Of the remaining entries. */
  #definitions = new Uint8Array(0);
  #repetitions = new Uint8Array(0);

  constructor(leaf: Leaf, pages: AsyncIterator<Page>) {
    this.#leaf = leaf;
    this.#pages = pages;
  }

  /** Makes `remainingCount` positive, except at the end of the file. */
  async loadPage(): Promise<void> {
    while (this.remainingCount === 0) {
      const { done, value: page } = await this.#pages.next();
      if (done) return;
      await (page.isDictionary ? this.#loadDictionary(page) : this.#loadValues(page));
    }
  }

  async readRows(rowCount: number): Promise<Entries> {
    const isRepeated = this.#leaf.maxRepetition > 0;
    const parts: Entries[] = [];
    // The last row of a list column may continue in the next page.
    for (let entryCount = 0; rowCount > 0 || (isRepeated && this.remainingCount === 0);) {
      if (this.remainingCount === 0) await this.loadPage();
      if (this.remainingCount === 0) break;
      let count = isRepeated ? 0 : Math.min(rowCount, this.remainingCount);
      rowCount -= count;
      for (const levels = this.#repetitions; count < levels.length && (levels[count] > 0 || rowCount > 0); count++)
        if (levels[count] === 0) rowCount--;
      checkRange("the value count of a batch", (entryCount += count), MAX_ENTRY_COUNT);
      if (count > 0) parts.push(this.#readEntries(count));
    }
    if (rowCount > 0) throw new Error("it has fewer rows than the file declares");
    if (parts.length === 1) return parts[0];
    const concatLevels = (key: "definitions" | "repetitions") => concatenate(parts.map((part) => part[key]));
    const vector = concatVectors(parts.map((part) => part.vector));
    return { vector, definitions: concatLevels("definitions"), repetitions: concatLevels("repetitions") };
  }

  async #loadDictionary({ count, encoding, valueBytes }: Page): Promise<void> {
    const leaf = this.#leaf;
    const values = await decodeValues(leaf, encoding, valueBytes, count);
    if (!hasNumbers(leaf.fieldType)) this.dictionaryCells = listOf(count, (index) => decodeCell(leaf, values, index));
    this.#dictionary = this.dictionaryCells ? createCellLookup(this.dictionaryCells) : createLookup(leaf, values);
  }

  async #loadValues({ count, encoding, repetitionBytes, definitionBytes, valueBytes }: Page): Promise<void> {
    const { maxDefinition, maxRepetition, element, isNested } = this.#leaf;
    const readLevels = (bytes: Uint8Array, maxLevel: number) =>
      createRunReader(bytes, getBitWidth(maxLevel), maxLevel)(new Uint8Array(maxLevel > 0 ? count : 0));
    this.#repetitions = readLevels(repetitionBytes, maxRepetition);
    this.#definitions = readLevels(definitionBytes, maxDefinition);
    if (!isNested && !this.#definitions.includes(0)) this.#definitions = new Uint8Array(0);
    this.#readIndices = undefined;
    this.#valueIndex = 0;
    if (element.type === "BOOLEAN" && (encoding === "PLAIN" || encoding === "RLE")) {
      this.#lookup = createCellLookup([false, true]);
      this.#readIndices = createRunReader(valueBytes.subarray(encoding === "RLE" ? 4 : 0), 1, 1, encoding === "PLAIN");
    } else if (encoding.endsWith("_DICTIONARY")) {
      this.#lookup = this.#dictionary;
      this.#readIndices = createRunReader(valueBytes.subarray(1), valueBytes[0] ?? 0, this.#lookup.count - 1);
    } else {
      const valueCount = countValues(this.#definitions, maxDefinition, count);
      this.#lookup = createLookup(this.#leaf, await decodeValues(this.#leaf, encoding, valueBytes, valueCount));
    }
    this.remainingCount = count;
  }

  #readEntries(count: number): Entries {
    const lookup = this.#lookup;
    const start = this.#valueIndex;
    const definitions = this.#definitions.subarray(0, count);
    const repetitions = this.#repetitions.subarray(0, count);
    this.#definitions = this.#definitions.subarray(count);
    this.#repetitions = this.#repetitions.subarray(count);
    const valueCount = countValues(definitions, this.#leaf.maxDefinition, count);
    const length = this.#leaf.isNested ? valueCount : count;
    this.remainingCount -= count;
    this.#valueIndex += valueCount;
    if (length === valueCount && !this.#readIndices && lookup.slice)
      return { vector: lookup.slice(start, start + length), definitions, repetitions };
    if (scratch.length < length) scratch = new Int32Array(length);
    const indices = scratch.subarray(0, length);
    if (this.#readIndices) this.#readIndices(indices.subarray(0, valueCount));
    else for (let index = 0; index < valueCount; index++) indices[index] = start + index;
    // Inserts the nulls in place, from the end.
    for (let row = length - 1, index = valueCount - 1; row > index; row--)
      indices[row] = definitions[row] === 0 ? lookup.count : indices[index--];
    return { vector: lookup.take(indices), definitions, repetitions };
  }
}

// Collects a leaf's entries for one row group, and encodes them as a column chunk.
import { snappyCompressor } from "hysnappy";
import { concatenate, flagsAt, indicesWhere, pick } from "../../../data/arrays.ts";
import { type Cell, toText } from "../../batch/cell.ts";
import type { Field } from "../../batch/schema.ts";
import { type Dictionary, NumberVector, type Vector } from "../../batch/vector.ts";
import { castVector, createValueError, encodeIntegers, hasNumbers } from "../binary.ts";
import type { Entries } from "./cursor.ts";
import type { Leaf } from "./leaf.ts";
import { buildDictionary, countElements, type EncodedValues, encodeIndices, encodeRuns, packBits } from "./runs.ts";
import { type ChunkMetadata, serializePageHeader } from "./thrift.ts";
import { encodeCells, encodeNumbers } from "./values.ts";

/** Offsets in `metadata` count from the start of `parts`. */
export interface Chunk {
  readonly parts: Iterable<Uint8Array>;
  readonly metadata: ChunkMetadata;
}

/** A chunk is compressed only if a sample of this size shrinks to `MAX_COMPRESSED_FRACTION`. */
const COMPRESSION_SAMPLE_BYTES = 1 << 13;
const MAX_COMPRESSED_FRACTION = 0.85;

let snappy: ReturnType<typeof snappyCompressor> | undefined;
const compress = (bytes: Uint8Array) => (snappy ??= snappyCompressor())(bytes);

function isCompressible({ parts, dictionary }: EncodedValues): boolean {
  const largest = parts.reduce((a, b) => (b.length > a.length ? b : a), dictionary?.bytes ?? parts[0]);
  const sample = largest.subarray(0, COMPRESSION_SAMPLE_BYTES);
  return sample.length < COMPRESSION_SAMPLE_BYTES || compress(sample).length < MAX_COMPRESSED_FRACTION * sample.length;
}

export class ChunkBuilder {
  /** An estimate of the memory in use. */
  byteCount = 0;
  readonly #leaf: Leaf;
  readonly #field: Field;
  readonly #definitions: Uint8Array[] = [];
  readonly #repetitions: Uint8Array[] = [];
  /** Numbers are kept in PLAIN encoding, and cells as indices into a dictionary. */
  readonly #numberParts: Uint8Array[] = [];
  readonly #indices: Int32Array[] = [];
  readonly #indexByCell = new Map<Cell, number>();
  /** NaN if a number is NaN or has more digits than a float. */
  #min = Infinity;
  #max = -Infinity;

  constructor(leaf: Leaf, field: Field) {
    this.#leaf = leaf;
    this.#field = leaf.isNested ? { ...field, ...leaf.fieldType } : field;
    for (const cell of leaf.categories ?? []) this.#getIndex(cell);
  }

  /** A flat column has no `levels`, since its nulls are in `vector`. */
  add(vector: Vector, levels?: Omit<Entries, "vector">): void {
    const leaf = this.#leaf;
    const validity = hasNumbers(leaf.fieldType) ? this.#addNumbers(vector) : this.#addCells(vector.readCells());
    if (leaf.maxDefinition === 0 && validity.includes(0))
      throw createValueError(leaf.path[0], "null, as it is REQUIRED");
    const definitions = levels && leaf.maxDefinition > 0 ? levels.definitions : validity;
    this.#definitions.push(definitions);
    if (levels) this.#repetitions.push(levels.repetitions);
    this.byteCount += 2 * definitions.length + 500;
  }

  build(): Chunk {
    const { element, path, maxDefinition, maxRepetition, byteWidth, fieldType } = this.#leaf;
    const values = hasNumbers(fieldType) ? buildDictionary(this.#numberParts, byteWidth) : this.#encodeCells();
    const { dictionary } = values;
    const codec = isCompressible(values) ? "SNAPPY" : "UNCOMPRESSED";
    let uncompressedSize = 0;
    function encodePage(type: "dictionary" | "indices" | "values", count: number, content: Uint8Array[]): Uint8Array[] {
      const stored = codec === "SNAPPY" ? [compress(concatenate(content))] : content;
      const header = serializePageHeader(type, count, countElements(content), countElements(stored));
      uncompressedSize += header.length + countElements(content);
      return [header, ...stored];
    }
    const count = countElements(this.#definitions);
    const levels = [encodeLevels(this.#repetitions, maxRepetition), encodeLevels(this.#definitions, maxDefinition)];
    const dictionaryPage = dictionary ? encodePage("dictionary", dictionary.count, [dictionary.bytes]) : [];
    const dataPage = encodePage(dictionary ? "indices" : "values", count, [...levels.flat(), ...values.parts]);
    const parts = [...dictionaryPage, ...dataPage];
    const metadata: ChunkMetadata = {
      type: element.type!,
      encodings: dictionary ? ["PLAIN", "RLE", "RLE_DICTIONARY"] : ["PLAIN", "RLE"],
      path_in_schema: path,
      codec,
      num_values: BigInt(count),
      total_uncompressed_size: BigInt(uncompressedSize),
      total_compressed_size: BigInt(countElements(parts)),
      data_page_offset: BigInt(countElements(dictionaryPage)),
      statisticsStruct: this.#encodeStatistics(count),
    };
    return { parts, metadata };
  }

  /** Returns 0 for each null and 1 for each value, as `#addCells` does. */
  #addNumbers(input: Vector): Uint8Array {
    const leaf = this.#leaf;
    let vector = castVector(input, this.#field, leaf);
    const { values, storage } = vector;
    const validity = new Uint8Array(values.length).fill(1);
    // A REQUIRED float column holds a missing value as NaN.
    const keepsNan = leaf.maxDefinition === 0 && leaf.fieldType.type.startsWith("float");
    if (!keepsNan && values.includes(NaN)) {
      const rows = indicesWhere(values.length, (row) => !Number.isNaN(values[row]) || storage.nanFlags?.[row] === 1);
      validity.set(flagsAt(values.length, rows));
      vector = vector.take(rows);
    }
    this.#updateBounds(storage.exact ? Float64Array.of(NaN) : vector.values);
    this.#numberParts.push(encodeNumbers(leaf, vector));
    this.byteCount += Math.max(8, leaf.byteWidth) * values.length;
    return validity;
  }

  #addCells({ cells, indices }: Dictionary): Uint8Array {
    const remapping = new Int32Array(cells.map((cell) => (cell === null ? -1 : this.#getIndex(cell))));
    const validity = new Uint8Array(indices.length);
    const remapped = new Int32Array(indices.length);
    let count = 0;
    for (let row = 0; row < indices.length; row++) {
      if (remapping[indices[row]] < 0) continue;
      validity[row] = 1;
      remapped[count++] = remapping[indices[row]];
    }
    this.#indices.push(remapped.subarray(0, count));
    this.byteCount += remapped.byteLength;
    return validity;
  }

  #getIndex(cell: Cell): number {
    // Encoding takes up to 3 bytes for each character, and compression copies the result.
    if (!this.#indexByCell.has(cell)) this.byteCount += 6 * toText(cell).length + 64;
    return this.#indexByCell.getOrInsert(cell, this.#indexByCell.size);
  }

  #updateBounds(values: Float64Array): void {
    for (let row = 0; row < values.length; row++) {
      if (values[row] < this.#min || Number.isNaN(values[row])) this.#min = values[row];
      if (values[row] > this.#max) this.#max = values[row];
    }
  }

  #encodeCells(): EncodedValues {
    const cells = [...this.#indexByCell.keys()];
    const indices = concatenate(this.#indices);
    if (this.#leaf.element.type === "BOOLEAN" || indices.length === 0) {
      const flags = new Int32Array(cells.map((cell) => Number(toText(cell).toLowerCase() === "true")));
      return { parts: [packBits(pick(flags, indices), 1)] };
    }
    const dictionary = { count: cells.length, bytes: encodeCells(this.#leaf, cells) };
    return { dictionary, parts: encodeIndices(indices, cells.length) };
  }

  /** The fields of Statistics are null_count, max_value and min_value. An INT96 has no defined order. */
  #encodeStatistics(count: number): object | undefined {
    const { element, byteWidth, fieldType } = this.#leaf;
    if (!(this.#min <= this.#max) || byteWidth === 0 || element.type === "INT96") return undefined;
    const encode = (value: number) => encodeNumbers(this.#leaf, new NumberVector(fieldType, Float64Array.of(value)));
    const nullCount = BigInt(count - countElements(this.#numberParts) / byteWidth);
    return { 3: nullCount, 5: encode(this.#max || 0), 6: encode(this.#min || -0) };
  }
}

function encodeLevels(parts: readonly Uint8Array[], maxLevel: number): Uint8Array[] {
  if (maxLevel === 0) return [];
  const runs = encodeRuns(concatenate(parts), maxLevel);
  return [encodeIntegers([countElements(runs)], 4), ...runs];
}

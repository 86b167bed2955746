// Writes columns as rows of text. A row is a sequence of parts, and a part is a constant prefix and then a cell.
//
//   parts  usize[partCount][9]:
//     0 prefix, 1 prefixLength
//     2 values   f64[rowCount], or 0 for a part of strings
//     3 indices  i32[rowCount]: the string of each row
//     4 strings, 5 starts, 6 ends: bytes, and two i32[] of offsets into them. A part of numbers has three strings, for
//       NaN, Infinity and -Infinity.
//     7 decimals: 0 to 14, SHORTEST or SHORTEST_FLOAT
//     8 mark
import { get } from "../shared/memory";
import { writeFixed, writeShortest } from "./numbers";

const PART_BYTES = 36;
const SHORTEST = -1;
const SHORTEST_FLOAT = -2;

/** May overwrite 16 bytes beyond its result. */
function writeBytes(output: usize, source: usize, length: usize): usize {
  v128.store(output, v128.load(source));
  if (length > 16) memory.copy(output, source, length);
  return output + length;
}

function writeString(output: usize, part: usize, index: i32): usize {
  const start = get<usize>(get<usize>(part, 5), index);
  return writeBytes(output, get<usize>(part, 4) + start, get<usize>(get<usize>(part, 6), index) - start);
}

function writeNumber(output: usize, part: usize, value: f64): usize {
  if (!isFinite(value)) return writeString(output, part, i32(value > 0) + 2 * i32(value < 0));
  const decimals = get<i32>(part, 7);
  const mark = get<u32>(part, 8);
  if (decimals > SHORTEST) return inline.always(writeFixed(output, value, decimals, mark));
  return writeShortest(output, value, mark, decimals == SHORTEST_FLOAT);
}

/** Returns the address after the last row. */
export function writeRows(output: usize, parts: usize, partCount: i32, rowCount: i32): usize {
  const end = parts + partCount * PART_BYTES;
  for (let row = 0; row < rowCount; row++) {
    for (let part = parts; part < end; part += PART_BYTES) {
      output = inline.always(writeBytes(output, get<usize>(part, 0), get<usize>(part, 1)));
      const values = get<usize>(part, 2);
      const indices = get<usize>(part, 3);
      if (values) output = inline.always(writeNumber(output, part, get<f64>(values, row)));
      else if (indices) output = writeString(output, part, get<i32>(indices, row));
    }
  }
  return output;
}

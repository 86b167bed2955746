// The text that is being read, and where its cells lie. Offsets count from the start of the text.
import { get } from "../shared/memory";

export const SPACE: u32 = 32;
export const CARRIAGE_RETURN: u32 = 13;

export let delimiter: u32 = 0;
/** 2 if a space after the delimiter is part of it. */
export let delimiterLength: usize = 1;
/** The newline, in a text without quotes. */
export let quote: u32 = 0;
export let newline: u32 = 0;

export let text: usize = 0;
export let bounds: usize = 0;
export let firstBounds: usize = 0;

export function setSyntax(delimiterByte: u32, length: usize, quoteByte: u32, newlineByte: u32): void {
  delimiter = delimiterByte;
  delimiterLength = length;
  quote = quoteByte;
  newline = newlineByte;
}

/**
 *   textPointer         u8[], followed by a newline
 *   boundsPointer       i32[]: for each row, its start minus `delimiterLength`, and then the end of each cell
 *   firstBoundsPointer  i32[rowCount + 1]: the index of each row's first bound
 */
export function setText(textPointer: usize, boundsPointer: usize, firstBoundsPointer: usize): void {
  text = textPointer;
  bounds = boundsPointer;
  firstBounds = firstBoundsPointer;
}

export function getByte(address: usize): u32 {
  return <u32>load<u8>(address);
}

export function countCells(row: i32): i32 {
  return get<i32>(firstBounds, row + 1) - get<i32>(firstBounds, row) - 1;
}

/** Addresses, which `locateCell` sets. */
export let cellStart: usize = 0;
export let cellEnd: usize = 0;

/** A cell that the row lacks is empty. */
export function locateCell(row: i32, column: i32): void {
  const index = get<i32>(firstBounds, row) + column;
  const exists = index + 1 < get<i32>(firstBounds, row + 1);
  cellEnd = exists ? text + get<usize>(bounds, index + 1) : text;
  cellStart = exists ? text + get<usize>(bounds, index) + delimiterLength : text;
}

// Validates JSON, which may also have NaN, Infinity, `//` comments and Markdown fences.
// The input is followed by a zero byte. A function returns the address after what it read, or 0 on an error.

export const QUOTE: u32 = 34;
export const COMMA: u32 = 44;
export const MINUS: u32 = 45;
export const POINT: u32 = 46;
export const ZERO: u32 = 48;
export const OPEN_BRACKET: u32 = 91;
export const BACKSLASH: u32 = 92;
export const OPEN_BRACE: u32 = 123;
export const CAPITAL_I: u32 = 73;
export const CAPITAL_N: u32 = 78;
export const LETTER_F: u32 = 102;
export const LETTER_N: u32 = 110;
export const LETTER_T: u32 = 116;
const TAB: u32 = 9;
const LINE_FEED: u32 = 10;
const CARRIAGE_RETURN: u32 = 13;
const SPACE: u32 = 32;
const PLUS: u32 = 43;
const SLASH: u32 = 47;
const COLON: u32 = 58;
const BACKTICK: u32 = 96;
const LOWER_CASE_BIT: u32 = 32;
const LETTER_A: u32 = 97;
const LETTER_E: u32 = 101;
const LETTER_U: u32 = 117;
/** As in src/io/formats/json/scan.ts. */
const MAX_DEPTH = 1000;

export let inputEnd: usize = 0;
export let errorAddress: usize = 0;
export let isTooDeep = false;
export let lineBreakCount = 0;
/** The longest run from one comma to another of the same container: its address, bytes and line breaks. */
export let longestRun = i32x4(0, 0, 0, 0);

export function resetSyntax(end: usize): void {
  inputEnd = end;
  errorAddress = 0;
  isTooDeep = false;
  lineBreakCount = 0;
  longestRun = i32x4(0, 0, 0, 0);
}

/** For a caller that reads the same bytes twice. */
export function setLineBreakCount(count: i32): void {
  lineBreakCount = count;
}

export function getByte(address: usize): u32 {
  return load<u8>(address);
}

export function isDigit(address: usize): bool {
  return getByte(address) - ZERO < 10;
}

export function isContainer(address: usize): bool {
  return (getByte(address) | LOWER_CASE_BIT) == OPEN_BRACE;
}

export function fail(address: usize): usize {
  errorAddress = address;
  return 0;
}

/** Never fails. */
export function skipSpace(address: usize): usize {
  address += usize(getByte(address) == SPACE);
  const byte = getByte(address);
  return byte > SPACE && byte != SLASH && byte != BACKTICK ? address : skipLines(address);
}

function skipLines(address: usize): usize {
  for (; ; address++) {
    const byte = getByte(address);
    if (byte == LINE_FEED || (byte == CARRIAGE_RETURN && getByte(address + 1) != LINE_FEED)) lineBreakCount++;
    else if ((byte == SLASH || byte == BACKTICK) && (getByte(address + 1) == byte || address + 1 == inputEnd)) {
      while (address + 1 < inputEnd && getByte(address + 1) != LINE_FEED && getByte(address + 1) != CARRIAGE_RETURN)
        address++;
    } else if (byte != SPACE && byte != TAB && byte != CARRIAGE_RETURN) break;
  }
  return address;
}

export function skipString(address: usize): usize {
  if (getByte(address) != QUOTE) return fail(address);
  for (address++; ;) {
    const bytes = v128.load(address);
    const delimiters = v128.or(i8x16.eq(bytes, i8x16.splat(<i8>QUOTE)), i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH)));
    const mask = i8x16.bitmask(v128.or(delimiters, i8x16.lt_u(bytes, i8x16.splat(<i8>SPACE))));
    address += mask == 0 ? 16 : ctz(mask);
    if (mask == 0) continue;
    if (getByte(address) != BACKSLASH) break;
    address = skipEscape(address + 1);
    if (!address) return 0;
  }
  return getByte(address) == QUOTE ? address + 1 : fail(address);
}

function skipEscape(address: usize): usize {
  const byte = getByte(address);
  if (byte != LETTER_U) return includesByte('"\\/bfnrt', byte) ? address + 1 : fail(address);
  for (let count = 0; count < 4; count++)
    if (!isDigit(++address) && (getByte(address) | LOWER_CASE_BIT) - LETTER_A > 5) return fail(address);
  return address + 1;
}

function includesByte(text: string, byte: u32): bool {
  for (let index = 0; index < text.length; index++) if (<u32>text.charCodeAt(index) == byte) return true;
  return false;
}

function skipKeyword(address: usize, keyword: string): usize {
  for (let index = 0; index < keyword.length; index++, address++)
    if (getByte(address) != <u32>keyword.charCodeAt(index)) return fail(address);
  return address;
}

function skipDigits(address: usize): usize {
  if (!isDigit(address)) return fail(address);
  let count: i32;
  do {
    const digits = i8x16.sub(v128.load(address), i8x16.splat(<i8>ZERO));
    count = ctz(i8x16.bitmask(i8x16.gt_u(digits, i8x16.splat(9))) | 0x1_0000);
    address += count;
  } while (count == 16);
  return address;
}

function skipNumber(address: usize): usize {
  address += usize(getByte(address) == MINUS);
  if (getByte(address) == CAPITAL_I) return skipKeyword(address, "Infinity");
  address = getByte(address) == ZERO ? address + 1 : skipDigits(address);
  if (address && getByte(address) == POINT) address = skipDigits(address + 1);
  if (!address || (getByte(address) | LOWER_CASE_BIT) != LETTER_E) return address;
  address++;
  return skipDigits(address + usize(getByte(address) == PLUS || getByte(address) == MINUS));
}

/** From the end of a key to the start of its value. */
export function skipColon(address: usize): usize {
  if (getByte(address) != COLON) address = skipSpace(address);
  return getByte(address) == COLON ? skipSpace(address + 1) : fail(address);
}

export function skipValue(address: usize, depth: i32): usize {
  const byte = getByte(address);
  if (byte == QUOTE) return skipString(address);
  if (byte <= CAPITAL_I) return skipNumber(address);
  if (isContainer(address)) return skipContainer(address, depth + 1);
  if (byte == CAPITAL_N) return skipKeyword(address, "NaN");
  return skipKeyword(address, byte == LETTER_T ? "true" : byte == LETTER_F ? "false" : "null");
}

/** `]` and `}` both follow their opening byte by 2. */
export function getClosingByte(openingByte: u32): u32 {
  return openingByte + 2;
}

function skipContainer(address: usize, depth: i32): usize {
  isTooDeep = depth > MAX_DEPTH;
  if (isTooDeep) return fail(address);
  const opening = getByte(address);
  address = skipSpace(address + 1);
  if (getByte(address) == getClosingByte(opening)) return address + 1;
  let firstComma: usize = 0;
  let firstLine = 0;
  for (; ; address = skipSpace(address + 1)) {
    if (opening == OPEN_BRACE) {
      address = skipString(address);
      if (address) address = skipColon(address);
    }
    if (address) address = skipValue(address, depth);
    if (!address) return 0;
    address = skipSpace(address);
    if (getByte(address) != COMMA) break;
    if (!firstComma) {
      firstComma = address;
      firstLine = lineBreakCount;
    } else if (address - firstComma > <usize>i32x4.extract_lane(longestRun, 1))
      longestRun = i32x4(<i32>firstComma, <i32>(address - firstComma), lineBreakCount - firstLine, 0);
  }
  return getByte(address) == getClosingByte(opening) ? address + 1 : fail(address);
}

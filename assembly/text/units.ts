// Cuts a text into units, words or characters, and writes them out normalised. Words are joined by spaces, so that
// every n-gram is one slice of the output.
//
//   normal  u8[twice the bytes of the longest text + 4]
//   bounds  {u32 start, u32 end}[twice its characters + 4]: addresses in `normal`
import { at } from "../shared/memory";
import { findSlot, idIn, keyOf } from "./terms";
import { decode, EMOJI, encode, kindIn, LETTER, MARK, smallIn, SPACE, traitsOf, UNSPACED, widthAt } from "./unicode";

const CAPITAL_SIGMA = 0x3a3;
const FINAL_SIGMA = 0x3c2;
const FIRST_REGIONAL_INDICATOR = 0x1_f1e6;

export let bounds: usize = 0;
let normal: usize = 0;
let lowercase = true;
let tokenizesEmoji = true;
/** Terms with ids below this are stop words. */
let stopWords = 0;

let units = 0;
let cursor: usize = 0;

export function useUnits(
  normalText: usize,
  unitBounds: usize,
  toLowercase: i32,
  emojiAreWords: i32,
  stopWordCount: i32,
): void {
  normal = normalText;
  bounds = unitBounds;
  lowercase = toLowercase != 0;
  tokenizesEmoji = emojiAreWords != 0;
  stopWords = stopWordCount;
}

function begin(): void {
  units = 0;
  cursor = normal;
}

function addUnit(start: usize, end: usize): void {
  const unit = at<u64>(bounds, units++);
  store<u32>(unit, start);
  store<u32>(unit, end, 4);
}

/** Ends the word at `cursor`, and keeps it unless it is a stop word. */
function addWord(end: usize): bool {
  const length = <i32>(end - cursor);
  if (stopWords > 0 && <u32>idIn(findSlot(keyOf(cursor, length), cursor, length)) < <u32>stopWords) return false;
  inline.always(addUnit(cursor, end));
  store<u8>(end, 0x20);
  cursor = end + 1;
  return true;
}

function inRange(bytes: v128, first: i32, last: i32): v128 {
  return i8x16.lt_s(i8x16.add(bytes, i8x16.splat(<i8>(0x80 - first))), i8x16.splat(<i8>(0x81 + last - first)));
}

function asciiWordBytes(bytes: v128): i32 {
  const letters = inline.always(inRange(v128.or(bytes, i8x16.splat(0x20)), 0x61, 0x7a));
  return i8x16.bitmask(
    v128.or(v128.or(letters, inline.always(inRange(bytes, 0x30, 0x39))), i8x16.eq(bytes, i8x16.splat(0x5f))),
  );
}

/** Words of at least `shortest` characters, emoji, and single characters of unspaced scripts. A space must follow the text. */
export function cutWords(text: usize, end: usize, shortest: i32): i32 {
  begin();
  const caseBit = i8x16.splat(lowercase ? 0x20 : 0);
  while (text < end) {
    const ahead = v128.load(text);
    const skipped = ctz(inline.always(asciiWordBytes(ahead)) | i8x16.bitmask(ahead) | 0x1_0000);
    text += skipped;
    if (skipped == 16 || text >= end) continue;

    // Most words are short and ASCII, and take one vector.
    const bytes = v128.load(text);
    const length = ctz(~inline.always(asciiWordBytes(bytes)));
    if (length == 16 || load<i8>(text + length) < 0) {
      text = cutAnyWord(text, shortest);
      continue;
    }
    v128.store(cursor, v128.or(bytes, v128.and(caseBit, inline.always(inRange(bytes, 0x41, 0x5a)))));
    if (length >= shortest) inline.always(addWord(cursor + length));
    text += length;
  }
  return units;
}

/** Takes one word, one run of an unspaced script or one other character, and returns what follows it. */
function cutAnyWord(text: usize, shortest: i32): usize {
  let code = decode(text);
  let traits = inline.always(traitsOf(code));
  const kind = kindIn(traits);
  if (kind == EMOJI && tokenizesEmoji) return cutEmoji(text, code);
  if (kind != LETTER && kind != UNSPACED) return text + widthAt(text);

  let joined = false;
  do {
    let output = cursor;
    let characters = 0;
    let last = code;
    do {
      output = inline.always(encode(output, lowercase ? smallIn(traits) : code));
      characters++;
      last = code;
      text += inline.always(widthAt(text));
      code = inline.always(decode(text));
      traits = inline.always(traitsOf(code));
    } while (kindIn(traits) == MARK || (kind == LETTER && kindIn(traits) == LETTER));

    if (kind == LETTER) {
      if (lowercase && characters > 1 && last == CAPITAL_SIGMA) encode(output - 2, FINAL_SIGMA);
      if (characters >= shortest) addWord(output);
      return text;
    }
    // No space goes between the characters of a run. It is put back if the run ends or a stop word breaks it.
    if (addWord(output)) {
      joined = kindIn(traits) == UNSPACED;
      cursor -= usize(joined);
    } else if (joined) {
      store<u8>(cursor++, 0x20);
      joined = false;
    }
  } while (kindIn(traits) == UNSPACED);
  return text;
}

/** Adds the emoji `code` at `text` as a word, and returns the address after it. A flag is one word. */
function cutEmoji(text: usize, code: i32): usize {
  let length = widthAt(text);
  if (isRegionalIndicator(code) && isRegionalIndicator(decode(text + length))) length *= 2;
  store<u64>(cursor, load<u64>(text));
  addWord(cursor + length);
  return text + length;
}

function isRegionalIndicator(code: i32): bool {
  return <u32>(code - FIRST_REGIONAL_INDICATOR) < 26;
}

/** The tokens that a user's function made, with a zero byte after each. */
export function cutTokens(text: usize, end: usize): i32 {
  begin();
  for (let output = cursor; text < end; text++) {
    if (load<u8>(text) != 0) {
      store<u8>(output++, load<u8>(text));
      continue;
    }
    if (output > cursor) addWord(output);
    output = cursor;
  }
  return units;
}

function addCharacter(code: i32): void {
  const start = cursor;
  cursor = inline.always(encode(start, code));
  inline.always(addUnit(start, cursor));
}

/**
 * Characters, where two or more white spaces become one space. With `padWords`, each word gets a space of its own on
 * both sides instead.
 */
export function cutCharacters(text: usize, end: usize, padWords: bool): i32 {
  begin();
  let inWord = false;
  while (text < end) {
    let code = inline.always(decode(text));
    const traits = inline.always(traitsOf(code));
    text += inline.always(widthAt(text));
    const isSpace = kindIn(traits) == SPACE;
    if (isSpace) {
      for (; text < end && kindIn(traitsOf(decode(text))) == SPACE; text += widthAt(text)) code = 0x20;
    } else if (lowercase) {
      code = smallIn(traits);
    }
    if (padWords && inWord == isSpace) addCharacter(0x20);
    if (!padWords || !isSpace) inline.always(addCharacter(code));
    inWord = !isSpace;
  }
  if (padWords && inWord) addCharacter(0x20);
  return units;
}

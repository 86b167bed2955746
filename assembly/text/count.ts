// Counts the n-grams of texts.
//
//   texts      u8[]: each text is followed by a space
//   starts     i32[texts + 1]
//   entries    {i32 id, i32 count}[capacity]: the distinct terms of each text, in order of arrival
//   entryEnds  i32[texts]
import { at, get, set } from "../shared/memory";
import { addTerm, findSlot, homeOf, idIn, keyOf } from "./terms";
import { bounds, cutCharacters, cutTokens, cutWords } from "./units";

export const WORDS = 0;
export const TOKENS = 1;
export const CHARACTERS = 2;
export const CHARACTERS_IN_WORDS = 3;
/** Every word gets an entry of its own, with a count of 1, and an unknown word the id -1. */
export const SEQUENCE = 4;

const LOOKAHEAD = 64;
const KEYS = memory.data(8 * LOOKAHEAD + 4, 16);

let analyzer = WORDS;
let shortest = 1;
let longest = 1;
let learns = true;

let entries: usize = 0;
let capacity = 0;
let firstOfText = 0;
let entryCount = 0;
let termsAreFull = false;

export function useAnalyzer(kind: i32, minUnits: i32, maxUnits: i32, addsTerms: i32): void {
  analyzer = kind;
  shortest = minUnits;
  longest = maxUnits;
  learns = addsTerms != 0;
}

/** Whether `countTexts` stopped early for want of room for terms, rather than for entries. */
export function needsMoreTerms(): i32 {
  return i32(termsAreFull);
}

/** Counts from text `first` on, until `end` or until something is full. Returns the first text that it did not finish. */
export function countTexts(
  output: usize,
  outputCapacity: i32,
  entryEnds: usize,
  texts: usize,
  starts: usize,
  first: i32,
  end: i32,
): i32 {
  entries = output;
  capacity = outputCapacity;
  entryCount = 0;
  termsAreFull = false;
  for (let text = first; text < end; text++) {
    firstOfText = entryCount;
    if (!countText(texts + get<i32>(starts, text), texts + get<i32>(starts, text + 1) - 1)) return text;
    set<i32>(entryEnds, text - first, entryCount);
  }
  return end;
}

function countText(text: usize, end: usize): bool {
  if (analyzer == TOKENS) return countGrams(0, cutTokens(text, end));
  if (analyzer == CHARACTERS) return countGrams(0, cutCharacters(text, end, false));
  if (analyzer == CHARACTERS_IN_WORDS) return countWithinWords(cutCharacters(text, end, true));
  if (analyzer == SEQUENCE) return listWords(cutWords(text, end, 1));
  const units = cutWords(text, end, 2);
  return countGrams(0, units) && (longest > 1 || countUnspacedPairs(units));
}

function startOf(unit: i32): usize {
  return load<u32>(at<u64>(bounds, unit));
}

function endOf(unit: i32): usize {
  return load<u32>(at<u64>(bounds, unit), 4);
}

function countGrams(first: i32, end: i32): bool {
  for (let size = shortest; size <= min(longest, end - first); size++) {
    for (let unit = first; unit + size <= end; unit += LOOKAHEAD) {
      const grams = min(LOOKAHEAD, end + 1 - size - unit);
      // Touching the slots first, in a loop that nothing interrupts, lets their cache misses overlap.
      let touched = 0;
      for (let gram = 0; gram < grams; gram++) {
        const key = inline.always(
          keyOf(startOf(unit + gram), <i32>(endOf(unit + gram + size - 1) - startOf(unit + gram))),
        );
        set<u64>(KEYS, gram, key);
        touched |= idIn(inline.always(homeOf(key)));
      }
      set<i32>(KEYS, 2 * LOOKAHEAD, touched);
      for (let gram = 0; gram < grams; gram++) {
        if (!inline.always(countKeyed(get<u64>(KEYS, gram), startOf(unit + gram), endOf(unit + gram + size - 1))))
          return false;
      }
    }
  }
  return true;
}

/** One character of an unspaced script is less than a word, so pairs of them count among the words. */
function countUnspacedPairs(units: i32): bool {
  for (let unit = 1; unit < units; unit++) {
    if (endOf(unit - 1) == startOf(unit) && !countTerm(startOf(unit - 1), endOf(unit))) return false;
  }
  return true;
}

/** A padded word that is too short for any n-gram counts as one, as in scikit-learn. */
function countWithinWords(units: i32): bool {
  for (let first = 0, last = 1; first < units; first = last + 1, last = first + 1) {
    while (load<u8>(startOf(last)) != 0x20) last++;
    if (!(last + 1 - first < shortest ? countTerm(startOf(first), endOf(last)) : countGrams(first, last + 1)))
      return false;
  }
  return true;
}

function listWords(units: i32): bool {
  if (units > capacity - entryCount) return false;
  for (let unit = 0; unit < units; unit++) {
    const start = startOf(unit);
    const length = <i32>(endOf(unit) - start);
    const key = inline.always(keyOf(start, length));
    const slot = inline.always(findSlot(key, start, length));
    termsAreFull = learns && idIn(slot) < 0 && !addTerm(slot, key, start, length);
    if (termsAreFull) return false;
    const entry = at<u64>(entries, entryCount++);
    store<i32>(entry, idIn(slot));
    store<i32>(entry, 1, 4);
  }
  return true;
}

function countTerm(start: usize, end: usize): bool {
  return countKeyed(keyOf(start, <i32>(end - start)), start, end);
}

function countKeyed(key: u64, start: usize, end: usize): bool {
  const slot = inline.always(findSlot(key, start, <i32>(end - start)));
  if (idIn(slot) < 0) {
    if (!learns) return true;
    termsAreFull = !addTerm(slot, key, start, <i32>(end - start));
    if (termsAreFull) return false;
  }
  if (entryCount == capacity) return false;

  // The slot remembers the term's place among a text's entries. Whether that was this text shows from the entry.
  const id = idIn(slot);
  const next = entryCount - firstOfText;
  const guess = min(load<i32>(slot, 12), next);
  const seen = i32(guess < next) & i32(load<i32>(at<u64>(entries, firstOfText + guess)) == id);
  const place = select(guess, next, seen);
  const entry = at<u64>(entries, firstOfText + place);
  store<i32>(entry, id);
  store<i32>(entry, (load<i32>(entry, 4) & -seen) + 1, 4);
  store<i32>(slot, place, 12);
  entryCount += 1 - seen;
  return true;
}

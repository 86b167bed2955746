// Reads, classifies and writes the characters of valid UTF-8.
import { at, get, set } from "../shared/memory";
import { CASE_RUN_COUNT, CASE_RUNS, KIND_RUNS } from "./unicode-tables";

/** A letter, a number or the underscore. */
export const LETTER = 1;
/** Belongs to the character before it. */
export const MARK = 2;
/** A letter of a script that is written without spaces. */
export const UNSPACED = 3;
export const SPACE = 4;
/** A pictograph, or a regional indicator, of which two make a flag. */
export const EMOJI = 5;

/** Searching the tables is slow, so each character is looked up once: {i32 code + 1, i32 traits} by its low bits. */
const CACHE_SIZE = 0x1_0000;
const CACHE = memory.data(8 * CACHE_SIZE, 16);

export function widthAt(text: usize): usize {
  return <usize>max(1, clz<i32>(~((<i32>load<u8>(text)) << 24)));
}

export function decode(text: usize): i32 {
  const lead = <i32>load<u8>(text);
  if (lead < 0x80) return lead;
  const second = <i32>load<u8>(text, 1) & 0x3f;
  if (lead < 0xe0) return ((lead & 0x1f) << 6) | second;
  const rest = (second << 6) | (<i32>load<u8>(text, 2) & 0x3f);
  return lead < 0xf0
    ? ((lead & 0x0f) << 12) | rest
    : ((lead & 0x07) << 18) | (rest << 6) | (<i32>load<u8>(text, 3) & 0x3f);
}

/** Returns the end of what it wrote. */
export function encode(output: usize, code: i32): usize {
  if (code < 0x80) {
    store<u8>(output, code);
    return output + 1;
  }
  const width = code < 0x800 ? 2 : code < 0x1_0000 ? 3 : 4;
  for (let place = width - 1; place > 0; place--, code >>= 6) store<u8>(output + place, 0x80 | (code & 0x3f));
  store<u8>(output, (0xff00 >> width) | code);
  return output + width;
}

/** A character's kind and small letter, packed: see `kindIn` and `smallIn`. */
export function traitsOf(code: i32): i32 {
  const slot = at<i64>(CACHE, code & (CACHE_SIZE - 1));
  if (load<i32>(slot) != code + 1) {
    set<i32>(slot, 0, code + 1);
    set<i32>(slot, 1, (findSmall(code) << 3) | findKind(code));
  }
  return load<i32>(slot, 4);
}

export function kindIn(traits: i32): i32 {
  return traits & 7;
}

export function smallIn(traits: i32): i32 {
  return traits >> 3;
}

function findKind(code: i32): i32 {
  let run = 0;
  while ((code -= <i32>get<u16>(KIND_RUNS, run) >> 3) >= 0) run++;
  return get<u16>(KIND_RUNS, run) & 7;
}

function findSmall(code: i32): i32 {
  for (let index = 0; index < CASE_RUN_COUNT; index++) {
    const run = at<v128>(CASE_RUNS, index);
    const distance = code - get<i32>(run, 0);
    if (distance < 0) break;
    if (distance <= get<i32>(run, 1) && distance % get<i32>(run, 2) == 0) return code + get<i32>(run, 3);
  }
  return code;
}

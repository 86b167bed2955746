// The tokeniser's Unicode tables on their own, for TypeScript that reads texts character by character.
import { EMOJI, kindIn, smallIn, traitsOf } from "../text/unicode";

/** An emoji has kind 0, as other symbols do. */
export function kindOf(code: i32): i32 {
  const kind = kindIn(traitsOf(code));
  return kind == EMOJI ? 0 : kind;
}

export function smallOf(code: i32): i32 {
  return smallIn(traitsOf(code));
}

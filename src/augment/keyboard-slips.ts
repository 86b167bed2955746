import * as option from "../step/option.ts";
import { type EditOptions, RATE_OPTIONS, upperCase } from "./edits.ts";
import { defineRule } from "./rule.ts";
import { type Confusions, slipEdit } from "./slips.ts";

export interface KeyboardSlipsOptions extends EditOptions {
  /** The keyboard for Latin letters: "qwerty" (the default), "qwertz" or "azerty". */
  readonly layout: "qwerty" | "qwertz" | "azerty";
}

/** The rows of letter keys, each about half a key to the right of the one above. A space is a key without a letter. */
const LATIN = {
  qwerty: ["qwertyuiop", "asdfghjkl", "zxcvbnm"],
  qwertz: ["qwertzuiopü", "asdfghjklöä", "yxcvbnm"],
  azerty: ["azertyuiop", "qsdfghjklmù", "wxcvbn"],
};
const RUSSIAN = ["йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"];
const GREEK = ["  ερτυθιοπ", "ασδφγηξκλ", "ζχψωβνμ"];
const ARABIC = ["ضصثقفغعهخحجد", "شسيبلاتنمكط", "ئءؤر ىةوزظ"];
/** Steps in row and column to the keys that touch one. */
const AROUND = [
  [0, -1],
  [0, 1],
  [-1, 0],
  [-1, 1],
  [1, -1],
  [1, 0],
];

function neighboringKeys(keyboards: readonly (readonly string[])[]): Confusions {
  const neighbors = new Map<number, string[]>();
  for (const rows of keyboards.flatMap((small) => [small, small.map(upperCase)])) {
    for (const [row, keys] of rows.entries()) {
      for (let column = 0; column < keys.length; column++) {
        const around = AROUND.map(([down, right]) => rows[row + down]?.[column + right] ?? " ");
        if (keys[column] !== " ")
          neighbors.set(
            keys.charCodeAt(column),
            around.filter((key) => key !== " "),
          );
      }
    }
  }
  return neighbors;
}

/**
 * Mistypes one letter in some words, as a key next to it. Russian, Greek and Arabic have their usual keyboards. In other
 * scripts, two characters change places or one is doubled.
 *
 * @example await keyboardSlips({ layout: "qwertz" }).vary(["Karte verloren"]); // such as "Karte verlorwn"
 */
export const keyboardSlips = defineRule<KeyboardSlipsOptions>({
  name: "keyboardSlips",
  options: { ...RATE_OPTIONS, layout: option.oneOf("qwerty", ["qwerty", "qwertz", "azerty"]) },
  edit: ({ options }) =>
    slipEdit(
      neighboringKeys([LATIN[options.layout], RUSSIAN, GREEK, ARABIC]),
      (character, next) => (next && next !== character ? next + character : character + character + next),
      options,
    ),
});

import { type EditOptions, RATE_OPTIONS } from "./edits.ts";
import { defineRule } from "./rule.ts";
import { type Confusions, slipEdit } from "./slips.ts";

/** Characters of like shape: Latin and digits, Cyrillic, Greek, Arabic, Devanagari, Thai, Chinese and Japanese. */
const ALIKE = `
  O0DQ o0 oa oce l1I il ij tf S5 s5 B8 b6 bh G6C Z2 z2 g9q uv un nr vy VY UV EF PR MN HN KX kx T7 A4 38 éèêe àâáäa öóôo üúùu íìi ñn çc
  ий инп шщ ьъ ес ос лд её з3 б6 ИЙ ИНП ШЩ ОС ВБ
  οσ νυ γν ζξ άα έε ήη ίι όο ύυ ώω ΟΘ ΑΔΛ
  بتثن جحخ دذ رز سش صض طظ عغ فق هة يى
  घध बव भम पषय ङड टठढ
  ขชซ คดต บปษ ผฝ พฟ ถภก ฎฏ ฑท อฮ ลส มน
  己已巳 土士 日曰目 人入八 大太犬 千干于 王玉主 天夭 我找 今令 问间 鸟乌 贝见 本木 白自 午牛
  シツ ソン クケ ワウ ぬめ ねれわ はほ るろ さち`;
/** One letter that is read as two. */
const SPLIT = { m: "rn", d: "cl", w: "vv", W: "VV", h: "li", p: "jo", ы: "ьі", ю: "іо" };

function lookAlikes(): Confusions {
  const alike = new Map(Object.entries(SPLIT).map(([letter, pair]) => [letter.charCodeAt(0), [pair]]));
  for (const group of ALIKE.trim().split(/\s+/)) {
    for (const character of group) {
      const code = character.charCodeAt(0);
      alike.set(code, [...(alike.get(code) ?? []), ...group.replace(character, "").split("")]);
    }
  }
  return alike;
}

/**
 * Misreads one character in some words, as one of like shape. A word that has none loses or doubles a character.
 *
 * @example await ocrSlips().vary(["my card is lost"]); // such as "my card is l0st"
 */
export const ocrSlips = defineRule<EditOptions>({
  name: "ocrSlips",
  options: RATE_OPTIONS,
  edit: ({ options }) => slipEdit(lookAlikes(), (character, next) => next || character + character, options),
});

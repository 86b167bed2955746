const UNSPACED = String.raw`(?=[\p{L}\p{Nl}\p{No}])[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const MARK = String.raw`[\p{M}\p{Join_Control}]`;
const LETTER = String.raw`(?!${UNSPACED})[\p{L}\p{N}_]`;
export const EMOJI = String.raw`\p{Regional_Indicator}{1,2}|(?![©®™ℹ])\p{Extended_Pictographic}`;
const TOKEN = new RegExp(`(${UNSPACED}${MARK}*)|${EMOJI}|${LETTER}(?:${LETTER}|${MARK})+`, "gu");

export const normalizeText = (text) =>
  text
    .replace(/(?<![\u0590-\u18af])\p{Join_Control}|\p{Emoji_Modifier}|(?!\p{Join_Control})\p{DI}/gu, "")
    .normalize("NFC")
    .toLowerCase();

function grams(units, [shortest, longest], join) {
  const found = [];
  for (let size = shortest; size <= longest; size++) {
    for (let first = 0; first + size <= units.length; first++) found.push(join(units.slice(first, first + size)));
  }
  return found;
}

const follows = (token, before) => token[1] && before?.[1] && before.index + before[0].length === token.index;
const joinTokens = (tokens) =>
  tokens.map((token, place) => (place === 0 || follows(token, tokens[place - 1]) ? "" : " ") + token[0]).join("");

/** A text's terms, by regular expressions and strings. */
export function slowTerms(raw, { analyzer, ngramRange, stopWords = [] }) {
  const text = normalizeText(raw);
  if (analyzer === "char") return grams(Array.from(text.replace(/\s\s+/g, " ")), ngramRange, (part) => part.join(""));
  const tokens = [...text.matchAll(TOKEN)].filter(([word]) => !stopWords.includes(word));
  const pairs =
    ngramRange[1] > 1
      ? []
      : tokens.flatMap((token, place) => (follows(token, tokens[place - 1]) ? [tokens[place - 1][0] + token[0]] : []));
  return [...grams(tokens, ngramRange, joinTokens), ...pairs];
}

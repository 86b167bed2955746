import type { Part, WordNet } from "./read.ts";

/** The inflections of each part of speech, by their Penn Treebank tags. */
export const TAGS = {
  noun: ["NN", "NNS"],
  verb: ["VB", "VBZ", "VBG", "VBD", "VBN"],
  adj: ["JJ", "JJR", "JJS"],
  adv: ["RB"],
} as const satisfies Record<Part, string[]>;

export type Tag = (typeof TAGS)[Part][number];

const table = (entries: string) =>
  new Map(entries.split(/,\s+/).map((entry) => [entry.split(" ")[0], entry.split(" ").slice(1)]));

/** The past, then the participle if it differs. */
const VERBS = table(`arise arose arisen, awake awoke awoken, bear bore borne, beat beat beaten, begin began begun,
  bend bent, bet bet, bid bid, bind bound, bite bit bitten, bleed bled, blow blew blown, break broke broken, breed bred,
  bring brought, build built, burst burst, buy bought, cast cast, catch caught, choose chose chosen, cling clung,
  come came come, cost cost, creep crept, cut cut, deal dealt, dig dug, do did done, draw drew drawn, drink drank drunk,
  drive drove driven, dwell dwelt, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found,
  flee fled, fling flung, fly flew flown, forbid forbade forbidden, forget forgot forgotten, forsake forsook forsaken,
  freeze froze frozen, get got gotten, give gave given, go went gone, grind ground, grow grew grown, hang hung,
  hear heard, hide hid hidden, hit hit, hold held, hurt hurt, keep kept, kneel knelt, know knew known, lay laid,
  lead led, leave left, lend lent, let let, lie lay lain, light lit, lose lost, make made, mean meant, meet met,
  pay paid, put put, quit quit, read read, rend rent, rid rid, ride rode ridden, ring rang rung, rise rose risen,
  run ran run, say said, see saw seen, seek sought, sell sold, send sent, set set, sew sewed sewn, shake shook shaken,
  shed shed, shine shone, shoot shot, show showed shown, shrink shrank shrunk, shut shut, sing sang sung,
  sink sank sunk, sit sat, slay slew slain, sleep slept, slide slid, sling slung, slink slunk, slit slit,
  speak spoke spoken, speed sped, spend spent, spin spun, spit spat, split split, spread spread, spring sprang sprung,
  stand stood, steal stole stolen, stick stuck, sting stung, stink stank stunk, stride strode stridden, strike struck,
  string strung, strive strove striven, swear swore sworn, sweep swept, swell swelled swollen, swim swam swum,
  swing swung, take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
  thrust thrust, tread trod trodden, wake woke woken, wear wore worn, weave wove woven, weep wept, win won, wind wound,
  wring wrung, write wrote written`);
const PREFIX = /^(be|broad|fore|for|in|mis|off|out|over|par|re|under|un|up|with)(?!lay$)/;
const PLURALS =
  table(`calf calves, child children, criterion criteria, datum data, foot feet, fungus fungi, goose geese,
  half halves, human humans, knife knives, leaf leaves, life lives, loaf loaves, medium media, mouse mice,
  nucleus nuclei, ox oxen, person people, phenomenon phenomena, self selves, shelf shelves, stimulus stimuli,
  thief thieves, tooth teeth, wife wives, wolf wolves`);
const DEGREES = table("bad worse worst, far farther farthest, good better best");

/** The spellings of a lemma's inflection, the usual one first. */
export function inflect(lemma: string, tag: Tag, uses: WordNet["uses"]): string[] {
  const attach = (ending: string) =>
    withEnding(lemma, ending).toSorted((first, second) => (uses.get(second) ?? 0) - (uses.get(first) ?? 0));
  switch (tag) {
    case "NNS":
      return PLURALS.get(lemma) ?? (/(man|sis)$/.test(lemma) ? [lemma.replace(/.(.)$/, "e$1")] : attach("s"));
    case "VBZ":
      return attach("s");
    case "VBG":
      return attach("ing");
    case "VBD":
    case "VBN": {
      const stem = VERBS.has(lemma) ? lemma : lemma.replace(PREFIX, "");
      const form = VERBS.get(stem)?.at(tag === "VBD" ? 0 : -1);
      return form ? [lemma.slice(0, -stem.length) + form] : attach("ed");
    }
    case "JJR":
      return DEGREES.get(lemma)?.slice(0, 1) ?? attach("er");
    case "JJS":
      return DEGREES.get(lemma)?.slice(1) ?? attach("est");
    default:
      return [lemma];
  }
}

function withEnding(lemma: string, ending: string): string[] {
  if (ending !== "ing" && /[^aeiou]y$/.test(lemma))
    return [lemma.slice(0, -1) + (ending === "s" ? "ie" : "i") + ending];
  if (ending === "s") {
    if (/([^aeiou]o|ch)$/.test(lemma)) return [`${lemma}es`, `${lemma}s`];
    return [lemma + (/([sxz]|sh)$/.test(lemma) ? "es" : "s")];
  }
  if (ending === "ing") {
    if (lemma.endsWith("ie")) return [`${lemma.slice(0, -2)}ying`];
    if (/[eoy]e$/.test(lemma)) return [lemma + ending];
  }
  if (lemma.endsWith("e")) return [lemma.slice(0, -1) + ending];
  if (lemma.endsWith("ic") && !ending.startsWith("es") && ending !== "er") return [`${lemma}k${ending}`];
  if (!/([^aeiou]|qu)[aeiou][^aeiouwxy]$/.test(lemma)) return [lemma + ending];
  // In longer words the stress decides, which only usage tells: "preferred", "offered".
  const doubled = lemma + lemma.at(-1) + ending;
  return /^([^aeiou]|qu)+..$/.test(lemma) ? [doubled] : [lemma + ending, doubled];
}

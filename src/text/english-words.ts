/**
 * The 198 English stop words of NLTK's Stopwords Corpus (Bird, Klein and Loper 2009), which extends Snowball's list.
 * They include "not", "no" and "isn't".
 *
 * @example tfidf({ stopWords: ENGLISH_STOP_WORDS.filter((word) => word !== "not") });
 */
export const ENGLISH_STOP_WORDS: readonly string[] = Object.freeze(
  `a about above after again against ain all am an and any are aren aren't as at be because been before being below
  between both but by can couldn couldn't d did didn didn't do does doesn doesn't doing don don't down during each few
  for from further had hadn hadn't has hasn hasn't have haven haven't having he he'd he'll her here hers herself he's
  him himself his how i i'd if i'll i'm in into is isn isn't it it'd it'll it's its itself i've just ll m ma me mightn
  mightn't more most mustn mustn't my myself needn needn't no nor not now o of off on once only or other our ours
  ourselves out over own re s same shan shan't she she'd she'll she's should shouldn shouldn't should've so some such t
  than that that'll the their theirs them themselves then there these they they'd they'll they're they've this those
  through to too under until up ve very was wasn wasn't we we'd we'll we're were weren weren't we've what when where
  which while who whom why will with won won't wouldn wouldn't y you you'd you'll your you're yours yourself yourselves
  you've`.split(/\s+/),
);

/** Numbers that are spelled out, of which no other word is a synonym. */
export const ENGLISH_NUMBER_WORDS: readonly string[] = Object.freeze(
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
  eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion
  hundreds thousands millions billions dozen dozens half twice first second third fourth fifth sixth seventh eighth
  ninth tenth`.split(/\s+/),
);

/** The stop words, with modal verbs and other small words that no word of similar meaning can stand in for. */
export const ENGLISH_FUNCTION_WORDS: readonly string[] = Object.freeze([
  ...ENGLISH_STOP_WORDS,
  ...`may might must shall would could us hi ok okay please thanks let like even ever never none nothing nobody nowhere
  hardly barely scarcely well still yet also else much many less least last next back away ago since though although
  within`.split(/\s+/),
]);

export { cleanEnglish, type CleanEnglishOptions } from "./clean-english.ts";
export { eda } from "./eda.ts";
export { lemmatize, type PartOfSpeech } from "./lemmatize.ts";
export { ENGLISH_STOP_WORDS } from "../text/english-words.ts";
export { wordnetSynonyms } from "./wordnet-synonyms.ts";

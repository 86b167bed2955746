import { RarefitError, show, showAll, suggest } from "../data/errors.ts";

export function getEnglishName(language: string): string {
  const code = /^[a-z]{2,3}(?![a-z])/i.exec(language)?.[0];
  return (code && new Intl.DisplayNames("en", { type: "language" }).of(code)) ?? language;
}

/** The model's own code for a language: "hi" is "hi_IN" to mBART, and "hin_Deva" to NLLB. */
export function findLanguageCode(codes: readonly string[], language: string): string {
  if (codes.includes(language)) return language;
  const matches = codes.filter((code) => getEnglishName(code) === getEnglishName(language));
  const match = matches.length === 1 ? matches[0] : findByScript(matches, language);
  if (match !== undefined) return match;
  throw new RarefitError(
    "INVALID_OPTION",
    `modelTranslator: the model has no language ${show(language)}. ${matches.length > 1 ? `Choose from ${showAll(matches)}.` : suggest(language, codes)}`,
  );
}

/** Of several `codes` for `language`: the only one in its script ("zho_Hans" for "zh"), else the only one without a script. */
function findByScript(codes: readonly string[], language: string): string | undefined {
  const tag = /^[a-z]{2,3}(?:-[a-z]{4})?(?:-[a-z]{2})?$/i.exec(language.replaceAll("_", "-"));
  if (!tag) return undefined;
  const { script } = new Intl.Locale(tag[0]).maximize();
  const inScript = codes.filter((code) => code.endsWith(`_${script}`));
  const candidates = inScript.length > 0 ? inScript : codes.filter((code) => !code.includes("_"));
  return candidates.length === 1 ? candidates[0] : undefined;
}

declare module "wink-lemmatizer" {
  const lemmatizers: Readonly<Record<"noun" | "verb" | "adjective", (word: string) => string>>;
  export default lemmatizers;
}

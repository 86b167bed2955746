import { logisticRegression, randomSwap, smote, word2vec } from "../../src/index.ts";

/** The names of the functions in `exports` that create a step of `kind`. Each is tried with every usual signature. */
export async function getStepNames(exports, kind) {
  const argumentLists = [
    [],
    [logisticRegression()],
    [smote(), smote()],
    [randomSwap()],
    [randomSwap(), randomSwap()],
    [{ synonyms: [["a", "b"]] }],
    [{ vectors: await word2vec(["aa bb"], { minCount: 1 }) }],
    [logisticRegression, { C: [1] }],
  ];
  const names = [];
  for (const [name, factory] of Object.entries(exports)) {
    const results = await Promise.allSettled(argumentLists.map((list) => Promise.try(factory, ...list)));
    if (results.some(({ value }) => value?.kind === kind)) names.push(name);
  }
  return names;
}

import { gridSearch, logisticRegression, pipeline, smote, stratifiedKFold, tfidf, trainTestSplit } from "rarefit";
import { TEXTS, withData } from "../data.ts";
import { assertClose, contest, type Group } from "../job.ts";

const GRID = { C: [1, 10, 100], k: [3, 5] };

const search = gridSearch(
  ({ C, k }) => pipeline(tfidf(), smote({ k }), logisticRegression({ C }), { calibrate: false }),
  GRID,
);

export const gridSearchGroup: Group = {
  name: "gridSearch",
  eachGoal: 3,
  jobs: withData(
    [2000, 10_000].map((rows) => ({
      name: `TF-IDF, SMOTE and logistic regression, 6 candidates, ${rows.toLocaleString("en")} comments`,
      prepare() {
        const all = TEXTS.Jigsaw();
        const { X: texts, y } = trainTestSplit(all.X, all.y, { testSize: rows }).test;
        const folds = stratifiedKFold(texts, y).indices;
        return contest({
          peer: "grid_search",
          inputs: { texts, y, folds, ...GRID },
          run: () => search.fit(texts, y),
          check: ({ state }, theirs) =>
            assertClose(
              state.candidates.map(({ score }) => score),
              theirs,
              0.03,
            ),
        });
      },
    })),
  ),
};

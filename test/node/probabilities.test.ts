import { expect, test } from "vitest";
import { hasData } from "../../bench/data.ts";
import { breaches, outcomesMatching } from "../../bench/probability-grid.ts";

test.skipIf(!hasData)(
  "on a real table, probabilities stay honest after the samplers that distort scores most",
  async () => {
    const slice = /^oil spill: (near-miss|cluster-centroids): (logisticRegression|randomForest|gradientBoosting)$/;
    const outcomes = [];
    for await (const outcome of outcomesMatching(slice)) outcomes.push(outcome);
    expect(outcomes).toHaveLength(6);
    expect(outcomes.filter(breaches)).toEqual([]);
  },
);

// Scores of a fixed classifier, from 300 rows that were drawn for being likely rare.
import { type Draw, lureScores } from "rarefit";
import { listOf, sum } from "../../src/data/arrays.ts";
import { type Dice, drawLabels, type Scenario } from "./world.ts";

const [POOL, DRAWS, UNIFORM] = [3000, 300, 0.3];

type Pair = readonly [truth: number, predicted: number];

function scoresOf(pairs: readonly Pair[]) {
  const count = (test: (pair: Pair) => boolean) => pairs.filter(test).length;
  const [hits, rare, said] = [count(([a, b]) => a + b === 2), count(([a]) => a === 1), count(([, b]) => b === 1)];
  return {
    accuracy: count(([a, b]) => a === b) / pairs.length,
    share: rare / pairs.length,
    precision: hits / said,
    recall: hits / rare,
    f1: (2 * hits) / (rare + said),
  };
}

function chosen(name: string, share: number, gap: number): Scenario {
  async function run(dice: Dice): ReturnType<Scenario["run"]> {
    const y = drawLabels(POOL, [share], dice);
    const scores = y.map((label) => gap * label + dice.normal());
    const pairs = y.map((label, row): Pair => [label, Number(scores[row] + dice.normal() / 2 > 0.75 * gap)]);
    const appeal = scores.map((score) => 1 / (1 + Math.exp(gap * (gap / 2 - score)) / share));
    const left = listOf(POOL, (row) => row);
    const drawn: Pair[] = [];
    let total = sum(appeal);
    const answers = listOf(DRAWS, (): Draw => {
      const chanceOf = (row: number) => UNIFORM / left.length + ((1 - UNIFORM) * appeal[row]) / total;
      let luck = dice.uniform();
      const place = left.findIndex((row) => (luck -= chanceOf(row)) < 0);
      const probability = chanceOf(left.at(place)!);
      const [row] = left.splice(place, 1);
      total -= appeal[row];
      drawn.push(pairs[row]);
      return { label: y[row], probability };
    });
    const { accuracy, perClass } = lureScores(
      answers,
      drawn.map(([, predicted]) => predicted),
      { poolSize: POOL },
    );
    const [found, truth, naive] = [{ ...perClass[1], accuracy }, scoresOf(pairs), scoresOf(drawn)];
    const names = ["share", "accuracy", "precision", "recall", "f1"] as const;
    return Object.fromEntries(
      names.map((key) => [`LURE ${key}`, { ...found[key], truth: truth[key], naive: naive[key] }]),
    );
  }
  return { name, run };
}

export const LURE_SCENARIOS: readonly Scenario[] = [
  chosen("chosen rows, 3%", 0.03, 2.5),
  chosen("chosen rows, 20%", 0.2, 1.5),
];

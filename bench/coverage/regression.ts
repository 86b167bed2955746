// The slope of a predicted flag, beside a control that goes with it.
import { correctedRegression } from "rarefit";
import { listOf, range } from "../../src/data/arrays.ts";
import { type Dice, drawLabels, type Scenario, unlessRefused } from "./world.ts";

export interface Study {
  readonly rows: number;
  readonly trained: number;
  readonly checked: number;
  readonly share: number;
  /** How often the classifier is wrong on a 0, and on a 1. */
  readonly errors: readonly [number, number];
  readonly slope: number;
}

export function drawStudy({ rows, trained, checked, share, errors, slope }: Study, dice: Dice) {
  const flags = drawLabels(rows, [share], dice);
  const age = flags.map((flag) => 40 + 5 * flag + 10 * dice.normal());
  return {
    outcome: flags.map((flag, row) => slope * flag + 0.05 * age[row] + dice.normal()),
    predicted: { flag: flags.map((flag, row) => (row >= trained && dice.uniform() < errors[flag] ? 1 - flag : flag)) },
    labelled: { flag: listOf(rows, (row) => (row < trained + checked ? flags[row] : null)) },
    controls: { age },
    trainedRows: range(trained),
  };
}

function study(name: string, setting: Study, isSparse = false): Scenario {
  async function run(dice: Dice): ReturnType<Scenario["run"]> {
    const fit = await unlessRefused(() => correctedRegression(drawStudy(setting, dice)));
    const known = { truth: setting.slope, naive: fit?.naive[0].value ?? NaN };
    return {
      "Fong-Tyler": fit && { ...known, ...fit.coefficients[0] },
      "labelled only": fit && { ...known, ...fit.labelledOnly[0] },
    };
  }
  return { name, isSparse, run };
}

const USUAL: Study = { rows: 5000, trained: 200, checked: 300, share: 0.2, errors: [0.1, 0.1], slope: 1 };

export const REGRESSION_SCENARIOS: readonly Scenario[] = [
  study("slope 1, 20% flagged", USUAL),
  study("slope 1, 3% flagged", { ...USUAL, checked: 1000, share: 0.03, errors: [0.02, 0.25] }),
  // Here the classifier's errors outweigh the noise.
  study("slope 5, half labelled", { ...USUAL, rows: 1000, trained: 0, checked: 500, slope: 5 }),
  study("slope 1, 3 rare rows", { ...USUAL, rows: 1000, trained: 0, checked: 100, share: 0.03 }, true),
];

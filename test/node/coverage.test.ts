import { expect, test } from "vitest";
import { SCENARIOS, simulate } from "../../bench/coverage/simulate.ts";

// `npm run coverage` runs every case 400 times. Of 50 true 95% intervals, fewer than 42 hold once in 1,300 tries.
test.each(["2.8%, SMOTE, uncalibrated", "slope 1, 20% flagged", "chosen rows, 3%"])(
  "intervals hold the truth, with a fraction of the naive bias: %s",
  async (name) => {
    for (const { coverage, bias, naiveBias } of await simulate(
      SCENARIOS.find((each) => each.name === name),
      50,
    )) {
      expect(coverage).toBeGreaterThanOrEqual(0.84);
      expect(Math.abs(bias)).toBeLessThan(Math.abs(naiveBias) / 3);
    }
  },
);

// Generated readings of pumps. A few fail, either from a worn bearing or from running dry.
import { listOf } from "../../data/arrays.ts";
import { dice } from "./dice.ts";

const { chance, normal, oneOf } = dice("pumps");

function reading(row: number): unknown[] {
  const fails = chance(0.035);
  const isWorn = chance(0.6);
  const wear = normal(fails && isWorn ? 2.7 : 0, fails ? 0.7 : 1);
  const dryness = normal(fails && !isWorn ? 2.8 : 0, fails ? 0.7 : 1);
  return [
    `P-${1001 + row}`,
    normal(4.2 + 0.7 * wear, 0.35).toFixed(2),
    normal(61 + 4 * wear + 1.5 * dryness, 2.5).toFixed(1),
    normal(72 + 2.5 * wear, 2).toFixed(1),
    normal(6.5 - 0.6 * dryness, 0.3).toFixed(2),
    normal(120 - 11 * dryness, 6).toFixed(1),
    Math.round(Math.abs(normal(2400 + 350 * wear, 900))),
    oneOf(["north", "harbour", "quarry"]),
    fails ? "failed" : "fine",
  ];
}

const HEADER = "pump_id,vibration,temperature,noise,pressure,flow,hours,site,outcome";

export const file = new File([[HEADER, ...listOf(4000, reading), ""].join("\n")], "pumps.csv");
export const label = "outcome";

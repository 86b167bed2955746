import { portableMath } from "../wasm/math.ts";
import { listOf, sum } from "./arrays.ts";

const STEPS = 4000;

/** The t with this much of Student's distribution within ±t. For t = √ν tan θ, the density of θ is cos θ to the ν - 1. */
export function studentQuantile(degrees: number, confidence: number): number {
  const { cos, exp, log } = portableMath();
  const step = Math.PI / 2 / STEPS;
  const masses = listOf(STEPS, (slice) => exp((degrees - 1) * log(cos((slice + 0.5) * step))));
  let [slice, left] = [0, confidence * sum(masses)];
  while (left > masses[slice]) left -= masses[slice++];
  const angle = (slice + left / masses[slice]) * step;
  return (Math.sqrt(degrees) * cos(Math.PI / 2 - angle)) / cos(angle);
}

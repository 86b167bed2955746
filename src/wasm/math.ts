import { type Exports, kernel } from "./generated/math.ts";

let functions: Exports | undefined;

/** exp, log and cos that give the same bits in every engine, which Math's do not. */
export function portableMath(): Exports {
  // They use no memory, so they may outlive the loan.
  return (functions ??= kernel.borrowSync(({ wasm }) => wasm));
}

import { portableMath } from "../wasm/math.ts";

const TAIL = 0.024_25;

/** How many equally likely values normal noise takes. The outermost lie 4.2 deviations from the mean. */
export const NORMAL_LEVELS = 0x8000;

let levels: Float32Array | undefined;

/** Looking noise up is several times faster than working it out. */
export function normalLevels(): Float32Array {
  return (levels ??= new Float32Array(NORMAL_LEVELS).map((_, level) => normalQuantile((level + 0.5) / NORMAL_LEVELS)));
}

/** The standard normal value below which `share` of the distribution lies, to nine digits, by Acklam's approximation. */
export function normalQuantile(share: number): number {
  const offset = share - 0.5;
  if (Math.abs(offset) > 0.5 - TAIL) return offset < 0 ? lowerTail(share) : -lowerTail(1 - share);
  const x = offset * offset;
  const above = (-39.696_830_286_653_76 * x + 220.946_098_424_520_5) * x - 275.928_510_446_968_7;
  const below = (-54.476_098_798_224_06 * x + 161.585_836_858_040_9) * x - 155.698_979_859_886_6;
  return (
    (offset * (((above * x + 138.357_751_867_269) * x - 30.664_798_066_147_16) * x + 2.506_628_277_459_239)) /
    (((below * x + 66.801_311_887_719_72) * x - 13.280_681_552_885_72) * x + 1)
  );
}

function lowerTail(share: number): number {
  const x = Math.sqrt(-2 * portableMath().log(share));
  const above = (-0.007_784_894_002_430_293 * x - 0.322_396_458_041_136_5) * x - 2.400_758_277_161_838;
  const below = (0.007_784_695_709_041_462 * x + 0.322_467_129_070_039_8) * x + 2.445_134_137_142_996;
  return (
    (((above * x - 2.549_732_539_343_734) * x + 4.374_664_141_464_968) * x + 2.938_163_982_698_783) /
    ((below * x + 3.754_408_661_907_416) * x + 1)
  );
}

/** 2 to the power x, for x within ±0.5. */
const POWER_SERIES = memory.data<f32>([1, 0.693_147_2, 0.240_221_2, 0.055_503_27, 0.009_676_036, 0.001_340_043]);
/** log2(e); the lowest and highest power; and a number whose addition leaves a small one's nearest integer in the low bits. */
const CONSTANTS = memory.data<f32>([1.442_695, -60, 60, 12_582_912]);

/** e to four powers, to about six digits. Results stay within 2 to the ±60, well clear of slow subnormal numbers. */
export function exp32(power: v128): v128 {
  const twos = f32x4.mul(power, v128.load32_splat(CONSTANTS));
  const x = f32x4.pmin(f32x4.pmax(twos, v128.load32_splat(CONSTANTS, 4)), v128.load32_splat(CONSTANTS, 8));
  const shifted = f32x4.add(x, v128.load32_splat(CONSTANTS, 12));
  const rest = f32x4.sub(x, f32x4.sub(shifted, v128.load32_splat(CONSTANTS, 12)));
  // Summed as a tree, so that its branches overlap in time.
  const square = f32x4.mul(rest, rest);
  const upper = f32x4.add(line(POWER_SERIES + 8, rest), f32x4.mul(square, line(POWER_SERIES + 16, rest)));
  return i32x4.add(f32x4.add(line(POWER_SERIES, rest), f32x4.mul(square, upper)), i32x4.shl(shifted, 23));
}

function line(coefficients: usize, x: v128): v128 {
  return f32x4.add(v128.load32_splat(coefficients), f32x4.mul(x, v128.load32_splat(coefficients, 4)));
}

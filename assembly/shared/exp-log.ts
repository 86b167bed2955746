// V8 rebuilds a vector constant from integers wherever it is used; loading it from memory is several times cheaper.
const LOWEST = memory.data<f64>([-700]);
/** Adding the second leaves a small number's nearest integer in the low bits. */
const TO_TWOS = memory.data<f64>([6_755_399_441_055_744, 1.442_695_040_888_963_4]);
const LN2_PARTS = memory.data<f64>([0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10]);
const EXP_SERIES = memory.data<f64>([
  1,
  1,
  1.0 / 2,
  1.0 / 6,
  1.0 / 24,
  1.0 / 120,
  1.0 / 720,
  1.0 / 5040,
  1.0 / 40_320,
  1.0 / 362_880,
  1.0 / 3_628_800,
  1.0 / 39_916_800,
]);
const LOG_SERIES = memory.data<f64>([
  2,
  2.0 / 3,
  2.0 / 5,
  2.0 / 7,
  2.0 / 9,
  2.0 / 11,
  2.0 / 13,
  2.0 / 15,
  2.0 / 17,
  2.0 / 19,
  2.0 / 21,
  2.0 / 23,
]);

function join(low: v128, power: v128, high: v128): v128 {
  return f64x2.add(low, f64x2.mul(power, high));
}

function line(coefficients: usize, x: v128): v128 {
  return inline.always(join(v128.load64_splat(coefficients), x, v128.load64_splat(coefficients, 8)));
}

function cubic(coefficients: usize, x: v128, square: v128): v128 {
  return inline.always(join(inline.always(line(coefficients, x)), square, inline.always(line(coefficients + 16, x))));
}

/** A polynomial of 12 coefficients, summed as a tree so that its branches overlap in time. */
function series(coefficients: usize, x: v128): v128 {
  const square = f64x2.mul(x, x);
  const fourth = f64x2.mul(square, square);
  const upper = inline.always(
    join(
      inline.always(cubic(coefficients + 32, x, square)),
      fourth,
      inline.always(cubic(coefficients + 64, x, square)),
    ),
  );
  return inline.always(join(inline.always(cubic(coefficients, x, square)), fourth, upper));
}

/** e to two powers of at most 0, to about 14 digits. Results below 1e-304 stay there. */
export function expPair(powers: v128): v128 {
  const x = f64x2.pmax(powers, v128.load64_splat(LOWEST));
  const shifted = inline.always(line(TO_TWOS, x));
  const twos = f64x2.sub(shifted, v128.load64_splat(TO_TWOS));
  const rest = f64x2.sub(
    f64x2.sub(x, f64x2.mul(twos, v128.load64_splat(LN2_PARTS))),
    f64x2.mul(twos, v128.load64_splat(LN2_PARTS, 8)),
  );
  return i64x2.add(inline.always(series(EXP_SERIES, rest)), i64x2.shl(shifted, 52));
}

/** log(1 + x) for two x from 0 to 1, to about 12 digits, as twice the inverse hyperbolic tangent of x / (2 + x). */
export function log1pPair(x: v128): v128 {
  const z = f64x2.div(x, f64x2.add(x, v128.load64_splat(LOG_SERIES)));
  return f64x2.mul(z, inline.always(series(LOG_SERIES, f64x2.mul(z, z))));
}

/** The logarithms of two numbers above 0, from their powers of two and the rest. */
export function logPair(x: v128): v128 {
  const twos = f64x2.sub(
    v128.or(i64x2.shr_u(x, 52), v128.load64_splat(TO_TWOS)),
    f64x2.add(v128.load64_splat(TO_TWOS), f64x2.splat(1023)),
  );
  const one = f64x2.splat(1);
  const rest = f64x2.sub(v128.or(i64x2.shr_u(i64x2.shl(x, 12), 12), one), one);
  return f64x2.add(f64x2.mul(twos, f64x2.splat(Math.LN2)), inline.always(log1pPair(rest)));
}

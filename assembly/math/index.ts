// Engines round Math.exp and Math.log differently. These compile to plain arithmetic, which they all round alike.

export function exp(x: f64): f64 {
  return NativeMath.exp(x);
}

export function log(x: f64): f64 {
  return NativeMath.log(x);
}

export function cos(x: f64): f64 {
  return NativeMath.cos(x);
}

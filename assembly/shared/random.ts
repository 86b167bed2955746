// Counter-based random numbers for kernels. Keys come from the streams of src/data/random.ts, which mix bits alike.

/** 2^32 over the golden ratio: its multiples lie far apart. */
const STRIDE: u32 = 0x9e37_79b9;

/** The 32 bits at a position of a key's stream. They may be the key of another stream. */
export function randomBits(key: u32, position: i32): u32 {
  let bits = key + <u32>position * STRIDE;
  bits = (bits ^ (bits >> 16)) * 0x21f0_aaad;
  bits = (bits ^ (bits >> 15)) * 0x735a_2d97;
  return bits ^ (bits >> 15);
}

/** A whole number from 0 to `limit` - 1. */
export function below(bits: u32, limit: i32): i32 {
  return <i32>((<u64>bits * <u64>limit) >> 32);
}

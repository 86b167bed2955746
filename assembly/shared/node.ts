// The form of a tree in memory. Links are relative, so trees can be moved and joined as plain bytes.
//
//   a split   f64 threshold   i32 feature   i32 link to its two adjacent children, with flags in the low bits
//   a vote    f64 value       i32 ~output   i32 link to the leaf's next vote, or 0

export const NODE_BYTES: i32 = 16;
export const FEATURE: usize = 8;
export const LINK: usize = 12;

export const MISSING_GOES_RIGHT: i32 = 1;
/** A bit for each of 256 categories follows the children. Those that are set go right. */
export const BY_CATEGORY: i32 = 2;
export const CATEGORY_BYTES: i32 = 32;

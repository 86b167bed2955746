export const slowBlend = (source, partner, fraction) =>
  source.map((value, col) => value + fraction * (partner[col] - value));

/** The share of pairs of a positive and a negative that are in the right order, where a tie counts half. */
export function slowRocAuc(y, scores) {
  const [negatives, positives] = [0, 1].map((label) => scores.filter((_, row) => y[row] === label));
  let right = 0;
  for (const positive of positives)
    for (const negative of negatives) right += positive === negative ? 0.5 : Number(positive > negative);
  return right / (positives.length * negatives.length);
}

export function slowAveragePrecision(y, scores) {
  const positives = scores.filter((_, row) => y[row] === 1);
  const atLeast = (list, threshold) => list.filter((score) => score >= threshold).length;
  return (
    positives.reduce((total, score) => total + atLeast(positives, score) / atLeast(scores, score), 0) / positives.length
  );
}

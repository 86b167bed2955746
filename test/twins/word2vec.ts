import { randomBelow, randomStream, scramble } from "../../src/data/random.ts";
import { noiseTable, survivalChances } from "../../src/vectors/corpus.ts";
import { times } from "../support/data.ts";

const RANGE = 2 ** 32;
const bits = (key, position) => scramble(key + Math.imul(position, 0x9e3779b9)) >>> 0;
const dot = (left, right) => left.reduce((total, value, col) => total + value * right[col], 0);
const addTo = (row, other, factor = 1) => other.forEach((value, col) => (row[col] += factor * value));
/** At the middle of the score's 128th, as the kernel's table has it. */
const sigmoid = (score) => 1 / (1 + Math.exp(-(Math.floor(128 * score) + 0.5) / 128));

/** word2vec on plain arrays in 64 bits, with the kernel's random numbers. */
export function slowWord2vec({ tokens, counts }, options) {
  const { architecture, vectorSize, window, negative, epochs, sample, alpha, seed } = options;
  const zeros = () => times(vectorSize, () => 0);
  const start = randomStream(seed, "", "word2vec", "start");
  const inputs = times(counts.length, (row) =>
    times(vectorSize, (col) => (2 * start(row * vectorSize + col) - 1) / vectorSize),
  );
  const outputs = times(counts.length, zeros);
  const [noise, chances] = [noiseTable(counts), survivalChances(counts, sample)];

  function noiseWord(drawn) {
    const slot = Math.floor((drawn * counts.length) / RANGE);
    return (drawn * counts.length) % RANGE < noise[2 * slot] ? slot : noise[2 * slot + 1];
  }

  function errorOf(hidden, word, rate, key) {
    const error = zeros();
    const targets = times(negative + 1, (draw) => (draw === 0 ? word : noiseWord(bits(key, draw))));
    // Six targets are scored before any of them moves.
    for (let first = 0; first <= negative; first += 6) {
      const scores = targets.slice(first, first + 6).map((target) => dot(hidden, outputs[target]));
      for (const [place, score] of scores.entries()) {
        const [target, isWord] = [targets[first + place], first + place === 0];
        if (Math.abs(score) >= 6 || (target === word && !isWord)) continue;
        const step = (Number(isWord) - sigmoid(score)) * rate;
        addTo(error, outputs[target], step);
        addTo(outputs[target], hidden, step);
      }
    }
    return error;
  }

  for (let epoch = 0; epoch < epochs; epoch++) {
    const keys = times(2, (place) => randomBelow(randomStream(seed, "", "word2vec", epoch), place, RANGE));
    const kept = tokens.filter((word, position) => word < 0 || bits(keys[0], position) <= chances[word]);
    for (const [position, word] of kept.entries()) {
      if (word < 0) continue;
      const key = bits(keys[1], position);
      const rate = alpha - ((alpha - 0.0001) * (epoch + position / kept.length)) / epochs;
      const reach = 1 + Math.floor((bits(key, 0) * window) / RANGE);
      const first = Math.max(position - reach, kept.lastIndexOf(-1, position) + 1);
      const last = Math.min(position + reach, kept.indexOf(-1, position) - 1);
      const others = times(last + 1 - first, (place) => first + place).filter((other) => other !== position);
      if (architecture === "skip-gram") {
        for (const other of others)
          addTo(inputs[kept[other]], errorOf(inputs[kept[other]], word, rate, bits(key, 1 + other - first)));
      } else if (others.length > 0) {
        const mean = zeros();
        for (const other of others) addTo(mean, inputs[kept[other]], 1 / others.length);
        const error = errorOf(mean, word, rate, bits(key, 1));
        for (const other of others) addTo(inputs[kept[other]], error);
      }
    }
  }
  return inputs.flat();
}

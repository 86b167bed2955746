// Small seeded tables for the browser tests.
import { randomBelow, randomStream } from "../../src/data/random.ts";

function createRandom(key) {
  const stream = randomStream(0, key);
  let index = 0;
  return (limit) => randomBelow(stream, index++, limit);
}

const FILLERS = "please help with my order today again still about the account was not".split(" ");
const TOPICS = { ham: ["lunch", "meeting", "family", "weekend"], spam: ["prize", "winner", "bonus", "offer"] };

/** `{ text, kind }`, where every fourth text is spam. */
export function createMessages(rowCount) {
  const random = createRandom("messages");
  return Array.from({ length: rowCount }, (_, row) => {
    const kind = row % 4 === 1 ? "spam" : "ham";
    const words = Array.from({ length: 8 }, (__, index) =>
      index % 3 === 1 ? TOPICS[kind][random(4)] : FILLERS[random(FILLERS.length)],
    );
    return { text: words.join(" "), kind };
  });
}

/** `{ width, height, depth, site, grade }`, with overlapping classes of the given sizes, in a shuffled order. */
export function createMeasurements(classSizes) {
  const random = createRandom("measurements");
  const measure = (mean) => (mean + (random(1000) + random(1000) + random(1000)) / 500).toFixed(3);
  return Object.entries(classSizes)
    .flatMap(([grade, size], code) =>
      Array.from({ length: size }, () => ({
        width: measure(1.3 * (code % 2)),
        height: measure(1.3 * (code >> 1)),
        depth: measure(0),
        site: ["north", "south", "east"][random(3)],
        grade,
      })),
    )
    .map((record) => [random(1e6), record])
    .toSorted((a, b) => a[0] - b[0])
    .map(([, record]) => record);
}

// An inverted index that finds the near-duplicates of a text at a bounded cost.
import { findWords } from "../augment/words.ts";
import { lowerCase } from "../preprocess/characters.ts";

const MIN_OVERLAP = 0.7;
/** A near-duplicate lacks few of a text's words, so it has one of the rarest. */
const KEY_WORD_COUNT = 5;
const MAX_CANDIDATES_PER_WORD = 24;

export class WordIndex {
  /** The word ids of each text, in order. */
  readonly #texts: Int32Array[] = [];
  readonly #idByWord = new Map<string, number>();
  /** For each word id, the ascending texts that contain it. */
  readonly #postings: number[][] = [];

  addText(text: string): void {
    const index = this.#texts.length;
    const words = findWords(lowerCase(text));
    const ids = new Int32Array(words.length);
    for (let offset = 0; offset < words.length; offset++) {
      let id = this.#idByWord.get(words[offset].text);
      if (id === undefined) this.#idByWord.set(words[offset].text, (id = this.#postings.push([]) - 1));
      if (this.#postings[id].at(-1) !== index) this.#postings[id].push(index);
      ids[offset] = id;
    }
    this.#texts.push(ids);
  }

  countDistinctWords(index: number): number {
    return new Set(this.#texts[index]).size;
  }

  /** The other texts whose shared words are at least `MIN_OVERLAP` of the distinct words of both. */
  findRelatives(index: number): number[] {
    const words = new Set(this.#texts[index]);
    const postings = [...words]
      .map((id) => this.#postings[id])
      .filter(({ length }) => length > 1)
      .toSorted((a, b) => a.length - b.length);
    if (postings.length === 0 || postings.length < MIN_OVERLAP * words.size) return [];
    const candidates = new Set(
      postings.slice(0, KEY_WORD_COUNT).flatMap((texts) => texts.slice(0, MAX_CANDIDATES_PER_WORD)),
    );
    candidates.delete(index);
    return [...candidates].filter((other) => {
      const ids = this.#texts[other];
      let matchCount = 0;
      for (let offset = 0; offset < ids.length; offset++) if (words.has(ids[offset])) matchCount++;
      if (matchCount < MIN_OVERLAP * words.size) return false;
      const otherWords = new Set(ids);
      return words.intersection(otherWords).size >= MIN_OVERLAP * Math.max(words.size, otherWords.size);
    });
  }

  /** Whether two texts have the same words in a different order. */
  isPermutation(first: number, second: number): boolean {
    const [a, b] = [this.#texts[first], this.#texts[second]];
    return a.length === b.length && !isSameSequence(a, b) && isSameSequence(a.toSorted(), b.toSorted());
  }
}

function isSameSequence(a: Int32Array, b: Int32Array): boolean {
  return a.every((id, offset) => id === b[offset]);
}

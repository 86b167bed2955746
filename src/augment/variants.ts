import { pick } from "../data/arrays.ts";
import { counted } from "../data/errors.ts";
import type { Job } from "../step/job.ts";
import type { Augmenter, Corpus } from "./augmenter.ts";
import { type Filter, fitJudge, type Judge } from "./filter.ts";
import type { SeenTexts } from "./seen-texts.ts";

/** A text of two words then keeps its order once in a thousand times. */
const MAX_DRAWS = 10;

/** The whole input, of which the corpus may be only the classes that grow. */
export interface AllTexts {
  readonly count: number;
  /** It holds them all, and gains the variants. */
  readonly seen: SeenTexts;
  /** The place among them of a row of the corpus. */
  readonly placeOf: (row: number) => number;
}

/** Draws variants that are not blank, pass the filter, and differ from every input text and from one another. */
export class VariantDrawer {
  readonly #augmenter: Augmenter;
  readonly #corpus: Required<Corpus>;
  readonly #options: { readonly seed: number; readonly filter?: Filter };
  readonly #job: Job;
  readonly #all: AllTexts;
  readonly #drawsOfRow: Int32Array;
  readonly #tally = { judged: 0, dropped: 0 };
  #judge: Judge | undefined;

  constructor(
    augmenter: Augmenter,
    corpus: Required<Corpus>,
    all: AllTexts,
    options: { seed: number; filter?: Filter },
    job: Job,
  ) {
    this.#augmenter = augmenter;
    this.#corpus = corpus;
    this.#options = options;
    this.#job = job;
    this.#all = all;
    this.#drawsOfRow = new Int32Array(corpus.texts.length);
  }

  /** A variant for each source row, or undefined where none was found. */
  async draw(source: Int32Array): Promise<(string | undefined)[]> {
    const variants = Array.from(source, (): string | undefined => undefined);
    let pending = [...source.keys()].filter((place) => this.#corpus.texts[source[place]].trim());
    for (let draw = 0; draw < MAX_DRAWS && pending.length > 0; draw++) {
      const rows = Array.from(pick(source, pending));
      const drawn = await this.#vary(rows);
      const fresh = [...drawn.keys()].filter((index) => this.#isNew(drawn[index]));
      const passed = await this.#filter(pick(drawn, fresh), pick(rows, fresh));
      for (const [place, index] of fresh.entries())
        if (passed?.[place] ?? true) variants[pending[index]] = drawn[index];
      pending = pending.filter((place) => variants[place] === undefined);
    }
    return variants;
  }

  noteDropped(): void {
    const { judged, dropped } = this.#tally;
    if (dropped === 0) return;
    const message = `augment's filter dropped ${dropped} of ${counted(judged, "variant")}, as they seemed to change class.`;
    this.#job.note("VARIANTS_DROPPED", message);
  }

  async #vary(rows: readonly number[]): Promise<string[]> {
    const corpus = this.#corpus;
    const positions = rows.map((row) => this.#all.placeOf(row) + this.#all.count * this.#drawsOfRow[row]++);
    const varying = { seed: this.#options.seed, positions, labels: pick(corpus.labels, rows), corpus };
    const { texts, notes } = await this.#augmenter.vary(pick(corpus.texts, rows), varying, this.#job.control);
    this.#job.adopt(notes);
    return texts;
  }

  #isNew(variant: string): boolean {
    return variant.trim() !== "" && this.#all.seen.add(variant);
  }

  async #filter(variants: readonly string[], rows: readonly number[]): Promise<boolean[] | undefined> {
    const { filter } = this.#options;
    if (!filter || variants.length === 0) return undefined;
    this.#judge ??= await fitJudge(filter, this.#corpus.texts, this.#corpus.labels, this.#job);
    const passed = await this.#judge(variants, rows);
    this.#tally.judged += passed.length;
    this.#tally.dropped += passed.filter((passes) => !passes).length;
    return passed;
  }
}

import { range } from "../data/arrays.ts";
import type { Label } from "../data/labels.ts";
import { randomStream, shuffled } from "../data/random.ts";
import type { Job } from "../step/job.ts";
import type { Proposal } from "./audit.ts";
import { type Answer, type Ledger, tally } from "./ledger.ts";
import type { Settings } from "./options.ts";
import type { Pool } from "./pool.ts";
import { Shortlist } from "./shortlist.ts";
import { STRATEGIES } from "./strategies.ts";
import { type Student, studentOf } from "./student.ts";

/** Proposes one batch's rows. It must hear of each row that is then drawn. */
export interface Proposer {
  readonly propose: () => Proposal;
  readonly drawn: (row: number) => void;
}

/** Leads keep a share of the draws until every class has this many answers, since a model of fewer knows little. */
const ENOUGH_ANSWERS = 5;
/** While they do, or a class has no answer at all, one draw in this many explores. */
const EXPLORING_PERIOD = 3;
/** Before there is a model, one draw in this many ignores the leads, which may be wrong or find only one class. */
const WANDERING_PERIOD = 5;
const CANDIDATES_PER_ROW = 5;
const MOST_SPARE_CANDIDATES = 2000;

/** Decides between the model's choice, the leads and blind exploring. */
export class Chooser {
  readonly student: Student;
  readonly #pool: Pool;
  readonly #leads: readonly Int32Array[];
  readonly #settings: Settings;
  readonly #anyOrder: Int32Array;

  constructor(pool: Pool, leads: readonly Int32Array[], settings: Settings) {
    this.student = studentOf(pool);
    this.#pool = pool;
    this.#leads = leads;
    this.#settings = settings;
    this.#anyOrder = shuffled(range(pool.data.rows), randomStream(settings.seed, "exploring"));
  }

  async batch(ledger: Ledger, size: number, sought: Label | undefined, job: Job): Promise<Proposer> {
    const { strategy, seed, classes = [], positive } = this.#settings;
    const isFresh = (row: number) => !ledger.entries.has(row);
    const anyRow = finder(this.#anyOrder, isFresh);
    if (strategy === "random") return { propose: () => ({ row: anyRow()!, isUniform: true }), drawn() {} };

    const { lessons } = ledger;
    const { lengths, firstIdentical } = this.#pool;
    const learn = (answers: readonly Answer[]) => this.student(answers, job, answers !== lessons);
    const random = randomStream(seed, "committee", lessons.length);
    const worth = await STRATEGIES[strategy]({ lessons, learn, sought, lengths, random });

    // Of identical rows only the first is on offer, and only until one of them is drawn.
    const isCovered = new Uint8Array(lengths.length);
    for (const row of ledger.entries.keys()) isCovered[firstIdentical[row]] = 1;
    const isNew = (row: number) => isCovered[firstIdentical[row]] === 0;
    const candidates = Math.min(CANDIDATES_PER_ROW * size, size + MOST_SPARE_CANDIDATES);
    const shortlist =
      worth && new Shortlist(this.#pool, worth, (row) => firstIdentical[row] === row && isNew(row), candidates);
    const unheard = Array.from(ledger.waiting, ({ row }) => row);

    const fewest = Math.min(...tally(lessons, positive === undefined ? classes : [...classes, positive]).values());
    const explores = fewest < (this.#leads.length > 0 ? ENOUGH_ANSWERS : 1);
    const [anyNewRow, ...leads] = [this.#anyOrder, ...this.#leads].map((rows) => finder(rows, isNew));
    const choose = (turn: number) => {
      for (const row of unheard.splice(0)) shortlist?.avoid(row);
      if (shortlist && !(explores && turn % EXPLORING_PERIOD === 0)) return shortlist.best(isNew);
      if (shortlist) return follow(leads, turn / EXPLORING_PERIOD);
      return (turn + 1) % WANDERING_PERIOD === 0
        ? undefined
        : follow(leads, turn - Math.floor(turn / WANDERING_PERIOD));
    };
    return {
      propose: () => ({
        row: choose(ledger.strategyDraws) ?? anyNewRow() ?? anyRow()!,
        isUniform: false,
      }),
      drawn(row) {
        isCovered[firstIdentical[row]] = 1;
        unheard.push(row);
      },
    };
  }
}

/** Finds the first of `rows` that is open, and never looks again at those that were not. */
function finder(rows: Int32Array, isOpen: (row: number) => boolean): () => number | undefined {
  let place = 0;
  return () => {
    while (place < rows.length && !isOpen(rows[place])) place++;
    return rows.at(place);
  };
}

/** The next row of the lead whose turn it is, or of the next one that has any left. */
function follow(leads: readonly (() => number | undefined)[], turn: number): number | undefined {
  for (let step = 0; step < leads.length; step++) {
    const row = leads[(turn + step) % leads.length]();
    if (row !== undefined) return row;
  }
  return undefined;
}

import { markChosen } from "../data/chosen.ts";
import { counted, RarefitError, show, showAll } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import { compareLabels, isLabel, type Label } from "../data/labels.ts";
import { takeInput } from "../data/take.ts";
import { Job, type Note, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions } from "../step/read-options.ts";
import { wordList } from "../text/options.ts";
import { adviseOnAudit, adviseOnStopping, type AuditAdvice, type StoppingAdvice } from "./advice.ts";
import { Audit } from "./audit.ts";
import { Chooser, type Proposer } from "./chooser.ts";
import { countHits, rowsByHits } from "./keywords.ts";
import { type Answer, isAnswered, labelsOf, Ledger, type Query, rowsOf, tally } from "./ledger.ts";
import type { Pool } from "./pool.ts";
import type { LearnerState } from "./state.ts";

export interface AnsweredRows<X extends Input, L extends Label> {
  readonly rows: Int32Array;
  readonly X: X;
  readonly y: L[];
}

export interface LabellingCounts<L extends Label = Label> {
  /** The answers of each class, in sorted order. */
  readonly classes: readonly { readonly label: L; readonly count: number }[];
  readonly answered: number;
  readonly skipped: number;
  /** The rows that are neither. */
  readonly left: number;
  /** The size of the audit sample, and how many rows it lost because they were skipped. */
  readonly audit: number;
  readonly auditSkipped: number;
}

export const LARGEST_BATCH = 10_000;

/** A labelling session, from `activeLearner`. */
export class ActiveLearner<X extends Input = Input, L extends Label = Label> {
  readonly notes: readonly Note[];
  readonly #pool: Pool;
  readonly #origin: LearnerState;
  readonly #audit: Audit;
  readonly #chooser: Chooser;
  readonly #searched = new Set<number>();
  #ledger = new Ledger([]);
  /** Counts changes, so that a query can tell that one came while it was thinking. */
  #revision = 0;

  constructor(pool: Pool, leads: readonly Int32Array[], state: LearnerState, notes: Note[]) {
    this.notes = notes;
    this.#pool = pool;
    this.#origin = state;
    this.#audit = new Audit(state.rows, state.settings.auditShare, state.settings.seed);
    this.#chooser = new Chooser(pool, leads, state.settings);
    for (const event of state.events) {
      if (event.kind === "answered" && event.label !== null) this.#checkLabel(event.label, event.row);
      this.#ledger.add({ ...event });
    }
  }

  /** The next rows to label, fewer only when the pool runs out. Rows that were drawn and not yet answered come first. */
  async query(n = 1, run?: Run): Promise<Query[]> {
    readOptions("query", { n: option.integerUpTo(1, LARGEST_BATCH) }, { n });
    const job = this.#job(run);
    let proposer: Proposer | undefined;
    for (let known = -1; this.#ledger.waiting.size < n && this.#ledger.entries.size < this.#origin.rows;) {
      if (proposer && known === this.#revision) {
        const drawn = this.#audit.draw(this.#ledger, proposer.propose());
        this.#ledger.add(drawn);
        proposer.drawn(drawn.row);
        known = ++this.#revision;
        await job.checkpoint("choosing", this.#ledger.waiting.size, n);
      } else {
        known = this.#revision;
        proposer = await this.#chooser.batch(this.#ledger, n, this.#sought(), job.quiet());
      }
    }
    return [...this.#ledger.waiting].slice(0, n).map(({ row, pick, probability }) => ({ row, pick, probability }));
  }

  /** Records the label of any row. For a row that has one, this is a correction. */
  teach(row: number, label: L): void {
    this.#checkLabel(label, row);
    this.#close(row, label);
  }

  /** Sets a row aside: it is not asked again, and belongs to no class. */
  skip(row: number): void {
    this.#close(row, null);
  }

  /** Takes back the last answer or skip, and any draws since. Returns its row, or undefined if there is none. */
  undo(): number | undefined {
    const { events } = this.#ledger;
    const last = events.findLastIndex(({ kind }) => kind === "answered");
    if (last < this.#origin.given) return undefined;
    if (events[last].pick === "search") this.#searched.add(events[last].row);
    this.#ledger = new Ledger(events.slice(0, last));
    this.#revision++;
    return events[last].row;
  }

  /** The rows not yet drawn that hold any of the words, those with most first. A string is split at commas. */
  search(words: string | readonly string[]): Query[] {
    const list = typeof words === "string" ? words.split(",").filter((word) => word.trim() !== "") : words;
    const { words: keywords } = readOptions<{ words: readonly string[] }>(
      "search",
      { words: wordList([]) },
      { words: list },
    );
    const rows = [...rowsByHits(countHits(this.#pool.foldedTexts("search"), keywords))];
    const fresh = rows.filter((row) => !this.#ledger.entries.has(row));
    for (const row of fresh) this.#searched.add(row);
    return fresh.map((row) => ({ row, pick: "search", probability: NaN }));
  }

  /** In the order of drawing, without the skipped rows. */
  get answers(): Answer<L>[] {
    const audited = new Set(this.#audit.entries(this.#ledger));
    return [...this.#ledger.entries.values()]
      .filter(isAnswered)
      .map(
        (answer) =>
          ({ ...answer, ...(answer.pick !== "audit" && audited.has(answer) && { pick: "audit-reused" }) }) as Answer<L>,
      );
  }

  get counts(): LabellingCounts<L> {
    const { closed } = this.#ledger;
    const [answers, audited] = [closed.filter(isAnswered), this.#audit.entries(this.#ledger)];
    const classes = Array.from(tally(answers, this.#origin.settings.classes), ([label, count]) => ({
      label: label as L,
      count,
    }));
    const audit = audited.filter(isAnswered).length;
    return {
      classes: classes.toSorted((a, b) => compareLabels(a.label, b.label)),
      answered: answers.length,
      skipped: closed.length - answers.length,
      left: this.#origin.rows - closed.length,
      audit,
      auditSkipped: audited.length - audit,
    };
  }

  /** Every answered row, to train on. It is no random sample, so estimates that need one refuse it. */
  labelled(): AnsweredRows<X, L> {
    const labelled = this.#take(this.answers);
    markChosen(labelled, labelled.rows, labelled.X, labelled.y);
    return labelled;
  }

  /** A uniform random sample of the pool, less the rows that were skipped. */
  auditSample(): AnsweredRows<X, L> {
    return this.#take(this.#auditAnswers());
  }

  /** Whether more answers are likely to improve the model. It fits four models. */
  stoppingAdvice(run?: Run): Promise<StoppingAdvice> {
    const job = this.#job(run).quiet();
    const learn = (lessons: readonly Answer[]) => this.#chooser.student(lessons, job, true);
    return adviseOnStopping(this.#ledger.lessons, this.#sought(), this.counts.left, learn);
  }

  /** How large the audit sample must be to tell the sought class's share to within ± `margin`, by default half of it. */
  auditAdvice(options?: { readonly margin?: number }): AuditAdvice {
    const { margin } = readOptions<{ margin?: number }>(
      "auditAdvice",
      { margin: { ...option.properShare(0), fallback: undefined } },
      options,
    );
    const [answers, sought, { auditSkipped }] = [this.#auditAnswers(), this.#sought(), this.counts];
    const found = answers.filter(({ label }) => label === sought).length;
    return adviseOnAudit(answers.length, found, this.#origin.rows - auditSkipped, margin);
  }

  /** The session as plain JSON, for the option `state`. */
  save(): LearnerState {
    return JSON.parse(JSON.stringify({ ...this.#origin, events: this.#ledger.events })) as LearnerState;
  }

  #job(run: Run | undefined): Job {
    return new Job(run, this.notes as Note[]);
  }

  #auditAnswers(): Answer<L>[] {
    return this.#audit.entries(this.#ledger).filter(isAnswered) as Answer<L>[];
  }

  #take(answers: readonly Answer<L>[]): AnsweredRows<X, L> {
    const rows = rowsOf(answers);
    return { rows, X: takeInput(this.#pool.X as X, this.#pool.data, rows), y: labelsOf(answers) };
  }

  /** The audit sample has the first word, since the search itself can make the rare class the commoner among the answers. */
  #sought(): Label | undefined {
    const { positive, classes } = this.#origin.settings;
    if (positive !== undefined) return positive;
    const [all, audited] = [tally(this.#ledger.closed.filter(isAnswered), classes), tally(this.#auditAnswers())];
    const byRarity = (a: Label, b: Label) => (audited.get(a) ?? 0) - (audited.get(b) ?? 0) || all.get(a)! - all.get(b)!;
    return all.size < 2 ? undefined : [...all.keys()].toSorted(byRarity)[0];
  }

  #close(row: number, label: Label | null): void {
    const { rows } = this.#origin;
    if (!(Number.isInteger(row) && row >= 0 && row < rows)) {
      const pool = `The pool has ${counted(rows, "row")}, counted from 0`;
      throw new RarefitError("INVALID_INPUT", `${pool}, so there is no row ${show(row)}. Pass the row of a query.`);
    }
    const pick = this.#searched.has(row) ? "search" : "given";
    this.#ledger.add({ kind: "answered", row, label, ...(!this.#ledger.entries.has(row) && { pick }) });
    this.#revision++;
  }

  #checkLabel(label: Label, row: number): void {
    const refuse = (rule: string) =>
      new RarefitError("INVALID_LABELS", `The label of row ${show(row)} is ${show(label)}, but must be ${rule}.`);
    const { classes, positive } = this.#origin.settings;
    if (!isLabel(label)) throw refuse("a string, a number or a boolean. To give none, skip the row");
    if (classes && !classes.includes(label)) throw refuse(`one of the classes ${showAll(classes)}`);
    const other = positive ?? this.#ledger.closed.find(isAnswered)?.label ?? label;
    if (typeof other !== typeof label) throw refuse(`a ${typeof other}, like ${show(other)}`);
  }
}

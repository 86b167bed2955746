import type { Label } from "../data/labels.ts";

/** How a row came to be asked. "audit-reused" came by another route first, and the audit sample reached it later. */
export type PickKind = "audit" | "audit-reused" | "strategy" | "search" | "given";

export interface Query {
  readonly row: number;
  readonly pick: PickKind;
  /** The chance that this row had at its draw, among the rows not drawn before. NaN where some row had none. */
  readonly probability: number;
}

export interface Answer<L extends Label = Label> extends Query {
  readonly label: L;
}

/** A row was drawn, after `tosses` tosses of the audit's coin in all, of which `audited` fell to the audit. */
export interface Drawn {
  readonly kind: "drawn";
  readonly row: number;
  readonly pick: "audit" | "strategy";
  readonly probability: number | null;
  readonly tosses: number;
  readonly audited: number;
}

/** A row was answered, or with a null label skipped. `pick` is for a row that was not drawn. */
export interface Answered {
  readonly kind: "answered";
  readonly row: number;
  readonly label: Label | null;
  readonly pick?: "search" | "given";
}

export type Event = Drawn | Answered;

/** `label` is undefined while the row waits for its answer, and null once it is skipped. */
export interface Entry extends Query {
  label?: Label | null;
}

/** All that has happened, and what follows from it. Queries depend on nothing else, so undoing and resuming are exact. */
export class Ledger {
  readonly events: Event[] = [];
  /** By row, in the order of drawing. */
  readonly entries = new Map<number, Entry>();
  readonly waiting = new Set<Entry>();
  /** The entries that were answered or skipped, in that order. */
  readonly closed: Entry[] = [];
  tosses = 0;
  audited = 0;
  strategyDraws = 0;

  constructor(events: readonly Event[]) {
    for (const event of events) this.add(event);
  }

  add(event: Event): void {
    this.events.push(event);
    const { row, pick = "given" } = event;
    const known = this.entries.get(row);
    const entry: Entry = known ?? { row, pick, probability: event.kind === "drawn" ? (event.probability ?? NaN) : NaN };
    this.entries.set(row, entry);
    if (event.kind === "drawn") {
      this.waiting.add(entry);
      this.tosses = event.tosses;
      this.audited = event.audited;
      if (pick === "strategy") this.strategyDraws++;
      return;
    }
    if (entry.label === undefined) this.closed.push(entry);
    this.waiting.delete(entry);
    entry.label = event.label;
  }

  /** What a model may learn from, in the order of answering. */
  get lessons(): Answer[] {
    return this.closed.filter((entry): entry is Answer => entry.pick !== "audit" && isAnswered(entry));
  }
}

export function isAnswered(entry: Entry): entry is Answer {
  return entry.label !== undefined && entry.label !== null;
}

/** How many answers each class has, with 0 for those of `classes` that have none. */
export function tally(answers: readonly Answer[], classes: readonly Label[] = []): Map<Label, number> {
  const counts = new Map(classes.map((label) => [label, 0]));
  for (const { label } of answers) counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts;
}

export function rowsOf(answers: readonly Answer[]): Int32Array {
  return new Int32Array(answers.map(({ row }) => row));
}

export function labelsOf<L extends Label>(answers: readonly Answer<L>[]): L[] {
  return answers.map(({ label }) => label);
}

import { range } from "../data/arrays.ts";
import { type Random, randomStream, shuffled } from "../data/random.ts";
import type { Drawn, Entry, Ledger } from "./ledger.ts";

/** The row that the strategy would ask next. With `isUniform`, every row not yet drawn was as likely. */
export interface Proposal {
  readonly row: number;
  readonly isUniform: boolean;
}

/** The random audit sample: a prefix of one permutation of the whole pool, which no answer can influence. */
export class Audit {
  readonly #order: Int32Array;
  readonly #coin: Random;
  readonly #share: number;

  constructor(rows: number, share: number, seed: number) {
    this.#order = shuffled(range(rows), randomStream(seed, "audit order"));
    this.#coin = randomStream(seed, "audit coin");
    this.#share = share;
  }

  /**
   * Tosses a coin between the audit's next row and the proposal. An audit row that was drawn before joins the sample as
   * it is, and the coin is tossed again: to go on to the next fresh row would favour the rows that the strategy shuns.
   */
  draw(ledger: Ledger, proposal: Proposal): Drawn {
    let { tosses, audited } = ledger;
    let row = -1;
    let pick: Drawn["pick"] = "strategy";
    while (row < 0) {
      if (this.#coin(tosses++) >= this.#share) row = proposal.row;
      else if (!ledger.entries.has(this.#order[audited++])) [row, pick] = [this.#order[audited - 1], "audit"];
    }
    const probability = this.#chance(
      row,
      proposal,
      this.#order.length - ledger.entries.size,
      audited - Number(pick === "audit"),
    );
    return { kind: "drawn", row, pick, probability, tosses, audited };
  }

  /** The chance of a row at the last toss, given that this toss led to one of the `fresh` rows. */
  #chance(row: number, proposal: Proposal, fresh: number, audited: number): number | null {
    if (proposal.isUniform) return 1 / fresh;
    if (this.#share === 0) return null;
    const byAudit = this.#share / (this.#order.length - audited);
    return (byAudit + (row === proposal.row ? 1 - this.#share : 0)) / (byAudit * fresh + (1 - this.#share));
  }

  /** The sample's entries, skipped ones too, up to the first that still waits for its answer. */
  entries(ledger: Ledger): Entry[] {
    const reached = Array.from(this.#order.subarray(0, ledger.audited), (row) => ledger.entries.get(row));
    const end = reached.findIndex((entry) => entry?.label === undefined);
    return reached.slice(0, end < 0 ? undefined : end) as Entry[];
  }
}

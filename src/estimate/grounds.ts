// What an estimate can rest on, and why it sometimes cannot.
import { RarefitError, show } from "../data/errors.ts";
import type { Label } from "../data/labels.ts";
import type { Known } from "./known.ts";
import type { ShareMethod } from "./methods.ts";
import { measureRates, type MeasuredRates, MOST_CLASSES, type Rates } from "./rates.ts";

export interface Grounds<L extends Label> {
  readonly classes: readonly L[];
  readonly method?: ShareMethod;
  /** The model's own, from training. */
  readonly rates?: Rates;
  /** Labelled rows, which replace those rates. */
  readonly known?: Known;
  /** Whether the known rows are a uniform sample, or only typical of their classes. */
  readonly isSample: boolean;
}

export const GIVE_SAMPLE = "a labelled random sample (the option sample, or --labels)";

export function usableRates({ classes, known, rates: own }: Grounds<Label>): MeasuredRates {
  const rates = known ? measureRates(known, known.codes) : own;
  if (!rates) {
    throw new RarefitError(
      "INVALID_INPUT",
      `This model does not record how it errs on held-out rows. Make it anew with train, which records that, or give ${GIVE_SAMPLE}.`,
    );
  }
  if ("lacking" in rates) {
    throw rates.lacking === "classes"
      ? new RarefitError(
          "UNSUPPORTED_INPUT",
          `For more than ${MOST_CLASSES} classes, use the method "ppi" with ${GIVE_SAMPLE}.`,
        )
      : new RarefitError(
          "LEAK",
          "This model was trained on rows that an active learner chose. They are not typical of their classes, so its errors on them cannot correct a count. Give the audit sample: --labels with the file that rarefit label wrote, or { sample: learner.auditSample() }.",
        );
  }
  const absent = rates.counts.indexOf(0);
  if (absent < 0) return rates;
  throw new RarefitError(
    "TOO_FEW_ROWS",
    `No held-out row has the class ${show(classes[absent])}, so nothing shows how often the model finds it. Label some, or use the method "ppi" with ${GIVE_SAMPLE}.`,
  );
}

// Names as they are typed. Nothing here loads the library.
import { METHOD_NAMES } from "../workflow/names.ts";

export const MULTI_LABEL_METHODS = ["multi-label-over-sampler", "multi-label-under-sampler", "ml-smote"] as const;

const from = (first: (typeof METHOD_NAMES)[number]) => METHOD_NAMES.indexOf(first);

/** METHOD_NAMES lists each family in one run. */
export const METHOD_FAMILIES: Readonly<Record<string, readonly string[]>> = {
  "add rows": METHOD_NAMES.slice(0, from("random-under-sampler")),
  "drop rows": METHOD_NAMES.slice(from("random-under-sampler"), from("tomek-links")),
  clean: METHOD_NAMES.slice(from("tomek-links"), from("smote-enn")),
  "add and drop": METHOD_NAMES.slice(from("smote-enn")),
  "several labels": MULTI_LABEL_METHODS,
};

export const splitList = (text: string): string[] => text.split(",").map((item) => item.trim());

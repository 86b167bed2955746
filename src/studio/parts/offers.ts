// The methods that suit the open file, and need no download or second file.
import { computed } from "@preact/signals";
import { METHOD_FAMILIES } from "../../cli/names.ts";
import { AUGMENTER_FAMILIES, MODEL_NAMES } from "../../workflow/names.ts";
import { kinds } from "../session.ts";

type Groups = Record<string, readonly string[]>;

const { "several labels": _, ...SAMPLERS } = METHOD_FAMILIES;
const AUGMENTERS: Groups = { "new English texts": AUGMENTER_FAMILIES.English, "new texts": AUGMENTER_FAMILIES.rules };

export const hasTexts = computed(() => kinds.value.has("text"));
export const hasOnlyTexts = computed(() => hasTexts.value && kinds.value.size === 1);
export const models = computed(() => MODEL_NAMES.filter((name) => name !== "bi-lstm" || hasTexts.value));

/** Before a model, samplers can blend texts as numbers. */
export const remedies = computed((): Groups => ({ ...SAMPLERS, ...(hasTexts.value && AUGMENTERS) }));

export const methods = computed((): Groups =>
  hasOnlyTexts.value
    ? { ...AUGMENTERS, "copy or drop": ["random-over-sampler", "random-under-sampler"] }
    : remedies.value,
);

/** A choice that the columns no longer allow is neither shown nor run, but returns when they do. */
export const keepIfOffered = (name: string | undefined, groups: Groups): string | undefined =>
  Object.values(groups).some((names) => names.includes(name!)) ? name : undefined;

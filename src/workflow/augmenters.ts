// Augmenters by name. WordNet and the pretrained models are large, so they are loaded when asked for.
import type { Augmenter } from "../augment/augmenter.ts";
import { AUGMENTER_FAMILIES, AUGMENTER_NAMES, camelCase } from "./names.ts";
import { checkName } from "./steps.ts";

const LOADERS: Record<keyof typeof AUGMENTER_FAMILIES, () => Promise<object>> = {
  rules: () => import("../augment/index.ts"),
  "your own words": () => import("../augment/index.ts"),
  English: () => import("../english/index.ts"),
  pretrained: () => import("../pretrained/index.ts"),
};

/**
 * Makes an augmenter from its factory's name in kebab-case.
 *
 * @example augment(await augmenterNamed("keyboard-slips", { rate: 0.2 }));
 */
export async function augmenterNamed(name: string, options?: Readonly<Record<string, unknown>>): Promise<Augmenter> {
  const known = checkName(name, AUGMENTER_NAMES, "augmenter");
  const [family] = Object.entries<readonly string[]>(AUGMENTER_FAMILIES).find(([, names]) => names.includes(known))!;
  const factories = (await LOADERS[family as keyof typeof LOADERS]()) as Record<
    string,
    (options?: object) => Augmenter
  >;
  return factories[camelCase(known)](options);
}

// Detects placeholders such as -1 or 9999 for "never". A false positive only copies a cell that could have been interpolated.
import { TAIL_LENGTH, type ValueCount } from "./extent.ts";

const MAX_PLACEHOLDER_COUNT = TAIL_LENGTH - 2;
/** 99, 998, 9997, 999.9 and the like. */
const NINES = /^(?:9+[789]|9{2,}\.9+)$/;
/** The minimum gap between a placeholder and the regular values, as a multiple of the range of those. */
const MIN_GAP_RATIO = { conventional: 0.1, repeated: 0.2, single: 10 };
/** The gap before a repeated placeholder also exceeds this multiple of the gap between the next two values. */
const MIN_SPACING_RATIO = 3;

/** Removes the placeholders from both ends of `extremes`, which come from `Extent.getExtremes`. */
export function dropPlaceholders(extremes: readonly ValueCount[]): readonly ValueCount[] {
  // Both ends are tested together, since a placeholder at one end inflates the range that the other is compared with.
  for (let total = Math.min(2 * MAX_PLACEHOLDER_COUNT, extremes.length - 1); total > 0; total--) {
    for (let lowCount = Math.min(total, MAX_PLACEHOLDER_COUNT); lowCount >= 0; lowCount--) {
      if (total - lowCount > MAX_PLACEHOLDER_COUNT) break;
      const end = extremes.length - (total - lowCount);
      const regular = extremes.slice(lowCount, end);
      if (
        arePlaceholders(extremes.slice(0, lowCount).toReversed(), regular) &&
        arePlaceholders(extremes.slice(end), regular.toReversed())
      )
        return regular;
    }
  }
  return extremes;
}

/** Both lists start at the gap between them. */
function arePlaceholders(candidates: readonly ValueCount[], regular: readonly ValueCount[]): boolean {
  if (candidates.length === 0) return true;
  const [nearest, farthest] = [regular[0].value, regular.at(-1)!.value];
  const { value: innermost, count } = candidates[0];
  const outermost = candidates.at(-1)!.value;
  const [gap, range] = [Math.abs(innermost - nearest), Math.abs(farthest - nearest)];

  const areNegativeCodes = nearest >= 0 && candidates.every(({ value }) => value < 0 && Number.isInteger(value));
  if (areNegativeCodes && (outermost === -1 || range > -2 * outermost)) return true;
  const direction = Math.sign(innermost - nearest);
  const areConventional = areNegativeCodes || candidates.every(({ value }) => NINES.test(String(direction * value)));
  if (areConventional && gap > 1 && gap >= MIN_GAP_RATIO.conventional * range) return true;

  if (candidates.length > 1 || regular.length < 2) return false;
  if (count === 1) return regular.length >= TAIL_LENGTH && gap > MIN_GAP_RATIO.single * range;
  return gap >= MIN_GAP_RATIO.repeated * range && gap > MIN_SPACING_RATIO * Math.abs(regular[1].value - nearest);
}

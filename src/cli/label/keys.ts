/** Letters that no command uses. */
const CLASS_KEYS = "123456789abcdefghijklmnoprtvwxyz";
const MOST_DIGITS = 9;

/** The class of each key. A class's first key is the one to show. */
export function keysFor(classes: readonly string[]): Map<string, string> {
  // Were key 1 to mean the class "0", every answer would invite a slip.
  if (classes.some((label) => /^\d$/.test(label))) {
    const letters = CLASS_KEYS.slice(MOST_DIGITS).split("");
    const keys = classes.map((label) => (/^\d$/.test(label) ? label : letters.shift()));
    return new Map(keys.flatMap((key, place) => (key ? [[key, classes[place]]] : [])));
  }
  const byPlace = classes.slice(0, CLASS_KEYS.length).map((label, place) => [CLASS_KEYS[place], label] as const);
  const initials = classes.map((label) => label[0].toLowerCase());
  const areClear =
    new Set(initials).size === classes.length && initials.every((key) => CLASS_KEYS.includes(key, MOST_DIGITS));
  const byInitial =
    areClear && classes.length <= MOST_DIGITS ? initials.map((key, place) => [key, classes[place]] as const) : [];
  return new Map([...byInitial, ...byPlace]);
}

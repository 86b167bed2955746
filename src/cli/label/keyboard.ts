import { on } from "node:events";
import { emitKeypressEvents, type Key } from "node:readline";
import { printable } from "../../data/align.ts";

const { stdin } = process;
export const ESCAPE = "\u001b";

/** Keys from a terminal as they are pressed, or from a pipe. */
export class Keyboard {
  readonly isTerminal = stdin.isTTY;
  readonly #presses: AsyncIterator<unknown[]>;

  constructor() {
    emitKeypressEvents(stdin);
    if (this.isTerminal) stdin.setRawMode(true);
    this.#presses = on(stdin, "keypress", { close: ["end"] });
  }

  /** A character, or a whole sequence such as an arrow's. Undefined at the end of input, and for Ctrl-C and Ctrl-D. */
  async key(): Promise<string | undefined> {
    const press = await this.#presses.next();
    if (press.done) return undefined;
    const { ctrl, name, sequence } = press.value[1] as Key;
    return ctrl && (name === "c" || name === "d") ? undefined : sequence;
  }

  /** The keys up to Enter. Empty if it is broken off. */
  async line(prompt: string, write: (text: string) => void): Promise<string> {
    const typed: string[] = [];
    write(prompt);
    for (let key = await this.key(); key !== "\r" && key !== "\n"; key = await this.key()) {
      if (key === undefined || key === ESCAPE) {
        typed.length = 0;
        break;
      }
      if (key === "\u007f" || key === "\b") write(typed.pop() ? "\b \b" : "");
      else if (printable(key) === key) write(typed[typed.push(key) - 1]);
    }
    write("\n");
    return typed.join("").trim();
  }

  close(): void {
    if (this.isTerminal) stdin.setRawMode(false);
    stdin.destroy();
  }
}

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

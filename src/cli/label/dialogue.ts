import type { ActiveLearner } from "../../active/learner.ts";
import { Questions } from "../../active/questions.ts";
import { counted, RarefitError, show, suggest } from "../../data/errors.ts";
import type { Texts } from "../../data/input.ts";
import { ESCAPE, Keyboard } from "./keyboard.ts";
import { keysFor } from "./keys.ts";
import { Screen } from "./screen.ts";

export interface Sitting {
  readonly learner: ActiveLearner<Texts, string>;
  readonly texts: Texts;
  readonly classes: readonly string[];
  /** Puts the answers on the disk. */
  readonly save: () => void;
}

/** Shows texts and takes keys, until the person quits or the keys or the rows run out. */
export async function converse({ learner, texts, classes, save }: Sitting, stream: NodeJS.WriteStream): Promise<void> {
  const keys = keysFor(classes);
  const [keyboard, screen] = [new Keyboard(), new Screen(stream, classes, keys)];
  const questions = new Questions(learner);
  let isWhole = false;

  /** After a slip in piped keys, all later ones would answer the wrong texts. */
  function complain(message: string): void {
    if (!keyboard.isTerminal) throw new RarefitError("INVALID_OPTION", `${message} The answers before it are saved.`);
    screen.tell(message);
  }

  function record(row: number, label: string | undefined): void {
    questions.answer(row, label);
    save();
    screen.tell(label === undefined ? "Skipped." : `Saved as ${label}.`);
  }

  async function undo(): Promise<void> {
    const row = await questions.undo();
    if (row !== undefined) save();
    screen.tell(row === undefined ? "There is nothing to undo." : `Took back the answer to row ${row + 1}.`);
  }

  async function search(): Promise<void> {
    const words = await keyboard.line("Search for (words or phrases, with commas between): ", screen.write);
    questions.search(words);
    const { hitsLeft } = questions;
    if (words)
      screen.tell(`Found ${counted(hitsLeft, "new row")}.${hitsLeft > 0 ? " Esc or an empty search ends them." : ""}`);
  }

  async function typeClass(row: number): Promise<void> {
    const name = await keyboard.line("Class: ", screen.write);
    const starting = classes.filter((label) => label.toLowerCase().startsWith(name.toLowerCase()));
    if (classes.includes(name)) record(row, name);
    else if (starting.length === 1) record(row, starting[0]);
    else if (name)
      complain(`No single class is ${show(name)}. ${suggest(name, starting.length > 0 ? starting : classes)}`);
  }

  /** Acts on the next key that means anything. False means quit. */
  async function respond(row: number): Promise<boolean> {
    for (;;) {
      const key = (await keyboard.key())?.toLowerCase();
      if (key === undefined || key === "q") return false;
      isWhole = key === " " && keyboard.isTerminal;
      if (keys.has(key) || key === "s") record(row, keys.get(key));
      else if (key === "u") await undo();
      else if (key === "/") await search();
      else if (key === ":") await typeClass(row);
      else if (key === ESCAPE) questions.search("");
      else if (key === "?")
        screen.tell(`${(await learner.stoppingAdvice()).message}\n${learner.auditAdvice().message}`);
      else if (!isWhole) {
        if (key.trim() !== "") complain(`The key ${show(key)} does nothing here.`);
        continue;
      }
      return true;
    }
  }

  try {
    for (;;) {
      const row = await questions.next();
      if (row === undefined) return;
      screen.ask(row, texts[row], learner.counts, isWhole);
      if (!(await respond(row))) return;
    }
  } finally {
    keyboard.close();
  }
}

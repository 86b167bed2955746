import { styleText } from "node:util";
import type { LabellingCounts } from "../../active/learner.ts";
import { printable } from "../../data/align.ts";
import { counted } from "../../data/errors.ts";

/** The heading, the keys and the space around them. */
const OTHER_LINES = 7;

/** What the person sees. It never tells how a row was picked, which could sway the answer. */
export class Screen {
  readonly #stream: NodeJS.WriteStream;
  readonly #legend: string;

  constructor(stream: NodeJS.WriteStream, classes: readonly string[], keys: ReadonlyMap<string, string>) {
    this.#stream = stream;
    const keyOf = new Map([...keys].toReversed().map(([key, label]) => [label, key]));
    const answers = [...new Set(keys.values())].map((label) => `[${keyOf.get(label)}] ${label}`);
    if (keyOf.size < classes.length) answers.push("[:] type a class");
    this.#legend = `${answers.join("  ")}\n[s] skip  [u] undo  [/] search  [?] advice  [q] quit`;
  }

  readonly write = (text: string): void => void this.#stream.write(text);

  tell(message: string, style?: "bold" | "dim"): void {
    const plain = printable(message);
    this.write(`${style && this.#stream.isTTY && this.#stream.hasColors() ? styleText(style, plain) : plain}\n`);
  }

  /** A terminal gets as much of the text as it has room for, unless `isWhole`. */
  ask(row: number, text: string, counts: LabellingCounts, isWhole: boolean): void {
    // Escaping comes first, as it makes the text longer.
    const whole = printable(text.trim().replaceAll("\r\n", "\n").replaceAll("\t", " ")) || "(no text)";
    const shown = isWhole ? whole : this.#fitted(whole);
    this.tell(`\nRow ${row + 1} · ${describeCounts(counts)}`, "bold");
    // The margin keeps a text from passing for the program's own lines.
    this.tell(`\n  ${shown.replaceAll("\n", "\n  ")}${shown === whole ? "" : "…"}\n`);
    this.tell(this.#legend + (shown === whole ? "" : "  [space] whole text"), "dim");
  }

  #fitted(text: string): string {
    const { rows, columns } = this.#stream;
    if (!rows || !columns) return text;
    let end = 0;
    for (let room = Math.max(3, rows - OTHER_LINES); room > 0 && end < text.length; room--) {
      const lineBreak = text.slice(end, end + columns - 2).indexOf("\n");
      end += lineBreak < 0 ? columns - 2 : lineBreak + 1;
    }
    return text.slice(0, end);
  }
}

export function describeCounts({ classes, skipped, left }: LabellingCounts): string {
  const parts = classes.map(({ label, count }) => `${label} ${count}`);
  return `${[...parts, ...(skipped > 0 ? [`skipped ${skipped}`] : [])].join(", ")} · ${counted(left, "row")} left`;
}

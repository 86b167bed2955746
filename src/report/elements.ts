// Builds HTML from nodes, never from strings, so that no text of the user's can become markup.
import type { Label } from "../data/labels.ts";
import { clipped } from "./words.ts";

export type Content = Node | string | false | undefined | readonly Content[];

/** Where a part of the report is made: the browser's `document`, or linkedom's in Node. */
export interface Drawing {
  readonly document: Document;
}

/** The tag may be followed by classes, as in "p.hint". */
export type Make = (selector: string, ...content: Content[]) => HTMLElement;

export function maker(document: Document): Make {
  return (selector, ...content) => {
    const [tag, ...classes] = selector.split(".");
    const element = document.createElement(tag);
    if (classes.length > 0) element.className = classes.join(" ");
    element.append(...flatten(content));
    return element;
  };
}

function flatten(content: Content): (Node | string)[] {
  if (!content) return [];
  return Array.isArray(content) ? content.flatMap(flatten) : [content as Node | string];
}

export function withAttributes(element: HTMLElement, attributes: Record<string, string | number>): HTMLElement {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** A label or a word, set apart so that right-to-left script does not reorder what is around it. */
export function userText(make: Make, text: Label): HTMLElement {
  const pieces = clipped(String(text), 80).split(/(?<=_)(?=[^_]{2})/);
  return make(
    "bdi",
    pieces.map((piece, place) => [place > 0 && make("wbr"), piece]),
  );
}

export function bar(make: Make, share: number, isStressed: boolean): HTMLElement {
  const width = Number.isFinite(share) ? (100 * share).toFixed(1) : 0;
  return make("td.bar", withAttributes(make(isStressed ? "div.stressed" : "div"), { style: `width:${width}%` }));
}

export function table(make: Make, kind: string, head: Content, rows: Content): HTMLElement {
  return make(`table.${kind}`, make("thead", make("tr", head)), make("tbody", rows));
}

export function figure(make: Make, title: Content, hint: Content, ...content: Content[]): HTMLElement {
  return make("figure", make("figcaption", make("h3", title), make("p.hint", hint)), content);
}

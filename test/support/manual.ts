// The data and files that the manual's examples speak of.
import { writeFileSync } from "node:fs";
import { blobs, customers, letterTickets, times, uniform } from "./data.ts";
import { tagged } from "./tagged.ts";

const tickets = letterTickets([90, 30]);
export const texts = tickets.X.map((text, row) => (tickets.y[row] && row % 2 ? `${text} refund frog` : text));
export const labels = tickets.y.map((label) => (label ? "spam" : "ham"));
export const numbers = blobs([200, 40], 3, { gap: 3 });
export const records = customers([90, 30]).X.map((record, row) => ({
  ...record,
  customer: `k${row % 40}`,
  shop_id: row % 3,
}));
export const Y = tagged(texts.length, [0.3, 0.2, 0.1]).Y;

const csv = (header, rows) => [header, ...rows].map((row) => `${row}\n`).join("");
const next = uniform(0);
export const vectorText = [...new Set(texts.join(" ").split(" "))]
  .map((word) => `${word} ${times(8, next).join(" ")}\n`)
  .join("");
export const fraudCsv = csv(
  "a,b,c,Class",
  numbers.rows.map((row, place) => [...row, numbers.y[place]]),
);

export function writeSampleFiles(path) {
  const fresh = letterTickets([20, 10]);
  const files = {
    "tickets.csv": csv(
      "body,team",
      texts.map((text, row) => [text, labels[row]]),
    ),
    "new.csv": csv(
      "id,body",
      fresh.X.map((text, row) => [row, `${text} again`]),
    ),
    "labelled.csv": csv(
      "body,team",
      fresh.X.map((text, row) => [`${text} again`, fresh.y[row] ? "spam" : "ham"]),
    ),
    "fraud.csv": fraudCsv,
    "comments.csv": csv(
      "text,toxic,threat,insult",
      texts.map((text, row) => [text, ...Y[row]]),
    ),
    "glove.6B.100d.txt": vectorText,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(path(name), content);
}

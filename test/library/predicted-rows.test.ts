import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { answerHere } from "../../src/commands/answers.ts";
import { openNewRows } from "../../src/commands/new-rows.ts";
import { preparePredictions } from "../../src/commands/predict-file.ts";
import { naiveBayes } from "../../src/index.ts";
import { expectedRows } from "../../src/workflow/model-file/expected.ts";
import { times } from "../support/data.ts";
import { createSource, joinChunks, toString } from "../support/files.ts";

const LABELS = times(20, (row) => (row % 4 === 0 ? "yes" : "no"));
const model = await naiveBayes({ calibrate: false }).fit(
  LABELS.map((label) => (label === "yes" ? "my card" : "thanks")),
  LABELS,
);
const schema = expectedRows(model);

async function predictCells(csv, chunkSize) {
  const { encode } = await preparePredictions(model, await openNewRows(createSource(csv, chunkSize), schema, {}), "");
  const output = toString(await joinChunks(encode(answerHere(model, {}))));
  return Papa.parse<string[]>(output, { delimiter: ",", skipEmptyLines: true }).data;
}

describe.each([3, Infinity])("predictions for chunks of %d bytes", (chunkSize) => {
  test.each([
    ['\n \ntext\nmy card\nthanks\n \n\n""\n" "\n thanks\n \n', ["my card", "thanks", " ", "", " ", " thanks", " "]],
    ["text\r\nmy card\r\nthanks\r\n \r\n\r\nthanks\r\n\r\n", ["my card", "thanks", " ", "thanks"]],
    ["```csv\ntext\nmy card, lost\nthanks\n```\n", ["my card, lost", "thanks"]],
    ["Tickets of May\n\ntext\nmy card\nthanks\n", ["my card", "thanks"]],
    ["id,text\n1,my card\n2,thanks\n3, \n, \n,\n\n4, thanks\n", ["my card", "thanks", " ", " ", " thanks"]],
    ["text,note\r\nmy card,a\r\nthanks,b\r\n ,\r\n,\r\n \r\nthanks,\r\n", ["my card", "thanks", " ", "thanks"]],
  ])("have one row for each text of %j, and unpadded cells", async (csv, expectedTexts) => {
    const [header, ...rows] = await predictCells(csv, chunkSize);
    expect(header.slice(-3)).toEqual(["prediction", "p_no", "p_yes"]);
    expect(rows.map((cells) => cells[header.indexOf("text")])).toEqual(expectedTexts);
    for (const cells of rows) expect(cells.slice(-3).join()).toMatch(/^(?:yes|no),0\.\d{9},0\.\d{9}$/);
  });
});

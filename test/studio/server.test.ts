import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { workplace } from "../support/command.ts";
import { serve } from "./support.ts";

let server;
beforeAll(async () => (server = await serve()));
afterAll(() => server.stop());

/** Unlike fetch, this sends a path as it is written. */
async function statusOf(path, options) {
  const [response] = await once(request(server.url, { path, agent: false, ...options }).end(), "response");
  return response.resume().statusCode;
}

test("it serves the page, and is bound to 127.0.0.1", async () => {
  const response = await fetch(server.url);
  expect([new URL(server.url).hostname, response.headers.get("content-type"), await response.text()]).toEqual([
    "127.0.0.1",
    "text/html; charset=utf-8",
    readFileSync("dist/studio/index.html", "utf8"),
  ]);
});

test.each([
  "/../index.js",
  "/%2e%2e/index.js",
  "/assets/../../cli/main.js",
  "/..%5cindex.js",
  "/package.json",
  "/assets/",
  "/%",
  "//",
])("%s is not found", async (path) => expect(await statusOf(path)).toBe(404));

test("it takes nothing in", async () => {
  expect([await statusOf("/", { method: "POST" }), await statusOf("/", { method: "HEAD" })]).toEqual([405, 200]);
});

test("a port that is taken, or is none, is refused with a remedy", () => {
  const { rarefit } = workplace();
  for (const port of [new URL(server.url).port, "70000"]) {
    const { status, stderr } = rarefit(["studio", "--port", port]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: Cannot serve on port .* with --port\.\n$/)]);
  }
});

test("the seed and the threads travel in the address", async () => {
  const { url, stop } = await serve("--seed", "7", "--threads", "1");
  onTestFinished(stop);
  expect(new URL(url).search).toBe("?seed=7&threads=1");
});

test("the licences of what the page and its workers bundle come along", async () => {
  const notices = await (await fetch(`${server.url}licenses.txt`)).text();
  for (const name of ["== preact", "== chardet", "== @tensorflow/tfjs-core", "WordNet", "SIL OPEN FONT LICENSE"])
    expect(notices).toContain(name);
});

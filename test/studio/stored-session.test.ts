import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CHROMIUM } from "../support/chromium.ts";
import { lacks, visitor } from "./support.ts";

const { databases, expected } = JSON.parse(readFileSync("test/fixtures/stored/0.3.0/studio-storage.json", "utf8"));

/** Runs in the page. */
async function restoreDatabases(dumps) {
  function decodeValue(value) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(decodeValue);
    if (value.$type === "undefined") return undefined;
    if (value.$type === "File") return new File([Uint8Array.fromBase64(value.base64)], value.name, value);
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, decodeValue(each)]));
  }
  for (const { name, version, stores } of dumps) {
    const request = indexedDB.open(name, version);
    request.addEventListener("upgradeneeded", () => {
      for (const { name: storeName, keyPath, autoIncrement, records } of stores) {
        const store = request.result.createObjectStore(storeName, { keyPath, autoIncrement });
        for (const { key, value } of records) store.add(decodeValue(value), key);
      }
    });
    await new Promise((resolve, reject) => {
      request.addEventListener("success", resolve);
      request.addEventListener("error", () => reject(request.error));
    });
    request.result.close();
  }
}

describe.skipIf(lacks("Chromium", CHROMIUM))("a session that 0.3.0 stored", () => {
  const visit = visitor();

  test("opens with the same counts, question and download, and continues as it did there", async () => {
    const { page, go, see, table, download } = await visit();
    await page.evaluate(restoreDatabases, databases);
    await go("Label");
    expect(await page.locator("blockquote").textContent()).toBe(expected.text);
    await see(expected.heading);
    await see(expected.hint);
    expect((await table("billing")).map((cells) => cells.slice(0, 2))).toEqual(expected.classCounts);
    expect(String(await download("Download labels"))).toBe(expected.download);

    for (const key of expected.resumed.keys) {
      await page.locator('.desk[aria-busy="false"]').waitFor();
      await page.keyboard.press(key);
    }
    await page.locator('.desk[aria-busy="false"]').waitFor();
    expect(await page.locator("blockquote").textContent()).toBe(expected.resumed.text);
    expect(String(await download("Download labels"))).toBe(expected.resumed.download);
  });
});

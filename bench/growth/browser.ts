// Runs the same cases in Chromium.
import { buildSync } from "esbuild";
import { chromium } from "playwright";
import { CHROMIUM } from "../../test/support/chromium.ts";
import { type Case, leastOf } from "./case.ts";

declare const growth: { readonly CASES: readonly Case[] };

export interface Browser {
  /** The CPU time of the page's process. */
  readonly milliseconds: (name: string, size: number, warmUpSize: number) => Promise<number>;
  readonly close: () => Promise<void>;
}

export async function openBrowser(): Promise<Browser> {
  const [{ text }] = buildSync({
    entryPoints: ["bench/growth/cases.ts"],
    bundle: true,
    write: false,
    globalName: "growth",
    external: ["@huggingface/transformers"],
    logLevel: "error",
  }).outputFiles;
  const browser = await chromium.launch({ executablePath: CHROMIUM ?? undefined });
  const page = await browser.newPage();
  await page.addScriptTag({ content: text });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const spent = async () =>
    1000 * (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ProcessTime")!.value;

  async function measure(name: string, size: number): Promise<number> {
    const call = await page.evaluateHandle(
      (wanted) => growth.CASES.find((each) => each.name === wanted.name)!.prepare(wanted.size),
      { name, size },
    );
    const milliseconds = await leastOf(async () => {
      const began = await spent();
      // Returning the result would copy it out of the page.
      await call.evaluate(async (measured) => {
        await measured();
      });
      return (await spent()) - began;
    });
    await call.dispose();
    return milliseconds;
  }

  return {
    milliseconds: (name, size, warmUpSize) => measure(name, warmUpSize).then(() => measure(name, size)),
    close: () => browser.close(),
  };
}

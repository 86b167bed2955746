import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { inspect } from "node:util";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { augment } from "../../src/index.ts";
import { backTranslation, generation, libreTranslate, translation } from "../../src/pretrained/index.ts";
import { expectError } from "../support/expect.ts";

const KEY = "0b1f-secret-key";
const PAIR = { from: "en", to: "de" };

/** A server on loopback. `answer` gives a status, a body and headers, or nothing to keep the client waiting. */
async function serve(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ method: request.method, path: request.url, type: request.headers["content-type"], body });
    const [status, content, headers] = answer(body) ?? [];
    if (status)
      response.writeHead(status, headers).end(typeof content === "string" ? content : JSON.stringify(content));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests, server };
}

async function translatorOf(translate, options?) {
  const { url, requests } = await serve(({ q, source, target }) => [
    200,
    { translatedText: q.map((text) => translate(text, source, target)) },
  ]);
  const sent = () => requests.flatMap(({ body }) => body.q);
  return { translator: libreTranslate({ url, ...options }), url, requests, sent };
}

const shout = (text) => text.toUpperCase();

describe("libreTranslate", () => {
  test("it posts batches in LibreTranslate's form, and keeps the order", async () => {
    const { url, requests } = await translatorOf(shout);
    const translator = libreTranslate({ url: `${url}/mt/`, apiKey: KEY, batchSize: 2 });
    expect(await translator.translate(["three", "", "a", "to"], PAIR)).toEqual(["THREE", "", "A", "TO"]);
    const body = { source: "en", target: "de", format: "text", api_key: KEY };
    const request = { method: "POST", path: "/mt/translate", type: "application/json" };
    expect(requests).toEqual([["a", "to"], ["three"]].map((q) => ({ ...request, body: { q, ...body } })));
  });

  test.each([
    [400, { error: "xx is not supported" }, /400 \("xx is not supported"\)\. Check the language codes/],
    [403, { error: `Invalid API key ${KEY}` }, /403 \("Invalid API key \[apiKey\]"\)\. Check apiKey/],
    [429, { error: "Slowdown: 20 per 1 minute" }, /Slowdown.*Try again later/],
    [502, "<html>Bad gateway</html>", /502\. The server failed/],
    [200, { translatedText: [] }, /no translation for each text/],
    [200, "<html>Welcome</html>", /Check that url is a LibreTranslate server/],
  ])("an answer of %i with %j is explained, without the key", async (status, content, message) => {
    const { url } = await serve(() => [status, content]);
    const call = () => libreTranslate({ url, apiKey: KEY }).translate(["Hello"], PAIR);
    await expectError(call, "SERVICE_FAILED", message);
    expect(await call().catch((error) => inspect(error, { depth: null }))).not.toContain(KEY);
  });

  test("a redirect takes the texts nowhere else", async () => {
    const other = await translatorOf(shout);
    const { url } = await serve(() => [307, "", { Location: `${other.url}/translate` }]);
    await expectError(() => libreTranslate({ url }).translate(["Hello"], PAIR), "SERVICE_FAILED", /Redirects/);
    expect(other.requests).toEqual([]);
  });

  test("a server that hangs up or keeps silent is reported, and a wait can be aborted", async () => {
    const broken = await serve(() => undefined);
    broken.server.on("connection", (socket) => socket.resetAndDestroy());
    const call = (options, run?) => libreTranslate(options).translate(["Hello"], PAIR, run);
    await expectError(() => call({ url: broken.url }), "SERVICE_FAILED", /could not be reached/);

    const silent = await serve(() => undefined);
    await expectError(() => call({ url: silent.url, timeout: 1 }), "SERVICE_FAILED", /within 1 second/);
    const controller = new AbortController();
    const { url } = await serve(() => controller.abort("enough"));
    await expect(call({ url }, { signal: controller.signal })).rejects.toBe("enough");
  });

  test("it needs a plain address, and shows no secret in a spec or a refusal", async () => {
    const { translator, url } = await translatorOf(shout, { apiKey: KEY });
    for (const given of [undefined, {}, { url: "localhost:5000" }, { url: `${url}?api_key=${KEY}` }])
      await expectError(() => libreTranslate(given), "INVALID_OPTION", /^(?!.*secret).*needs the option url/);
    await expectError(() => libreTranslate({ url, apiKey: [KEY] }), "INVALID_OPTION", /apiKey must be a string\.$/);
    await expectError(() => libreTranslate({ url, api_key: KEY }), "INVALID_OPTION", /Did you mean "apiKey"/);
    const { spec } = augment(backTranslation({ from: "en", via: "de", translator }));
    expect(structuredClone(spec).options.augmenter.options.translator.options.url).toBe(url);
    expect(inspect([spec, translator], { depth: null })).not.toContain(KEY);
  });
});

describe("translation", () => {
  test("sentences go one by one, and numbers, addresses, placeholders and spacing come back as they were", async () => {
    const { translator, sent } = await translatorOf(shout);
    const text = " Dr. Li paid £20.50 to [first name].  Mail a@b.org 😀\r\n\r\n---\nv2.1 isn't up!";
    const { texts } = await translation({ ...PAIR, translator }).vary([text, "", "我买了3个。好"]);
    expect(texts).toEqual([
      " DR. LI PAID £20.50 TO [first name].  MAIL a@b.org 😀\r\n\r\n---\nv2.1 ISN'T UP!",
      "",
      "我买了3个。好",
    ]);
    expect(sent()).toEqual(expect.arrayContaining(["Dr. Li paid X1 to X2.", "Mail X1 X2", "X1 isn't up!"]));
  });

  test("nothing is lost from any text, and no piece is longer than a model reads", async () => {
    const { translator, sent } = await translatorOf((text) => text, { batchSize: 1000 });
    const part = fc.constantFrom("word ", "X1 ", "No. ", "$& ", "[A B]", "\n", "3,5", "😀 ", "猫", "long ".repeat(90));
    const augmenter = translation({ ...PAIR, translator });
    const squeeze = (text) => text.replaceAll(" ", "");
    await fc.assert(
      fc.property(fc.array(part, { maxLength: 20 }), async (parts) => {
        const { texts, notes } = await augmenter.vary([parts.join("")]);
        expect([squeeze(texts[0]), notes]).toEqual([squeeze(parts.join("")), []]);
      }),
    );
    expect(Math.max(...sent().map((text) => text.length))).toBeLessThanOrEqual(400);
  });

  test("a text of which one sentence lost a number stays as it is, with a note", async () => {
    const { translator } = await translatorOf((text) => shout(text.replace("X1", "some")));
    const { texts, notes } = await translation({ ...PAIR, translator }).vary(["Help me. I paid 5 times.", "Help me."]);
    expect(texts).toEqual(["Help me. I paid 5 times.", "HELP ME."]);
    expect(notes.map(({ code }) => code)).toEqual(["TRANSLATIONS_DROPPED"]);
  });
});

describe("backTranslation", () => {
  test("each pivot gives a variant, and no sentence is paid for twice", async () => {
    const { translator, sent } = await translatorOf((text, from, to) => (from === "en" ? `${text} ${to}` : text));
    const sampler = augment(backTranslation({ from: "en", via: ["de", "fr"], translator }), { perText: 3 });
    const { X } = await sampler.resample(["lost card", "late parcel"], ["a", "b"]);
    expect(new Set(X.filter((text) => text.startsWith("lost")))).toEqual(
      new Set(["lost card", "lost card de", "lost card fr"]),
    );
    await sampler.resample(["lost card", "late parcel"], ["a", "b"]);
    expect(sent()).toHaveLength(8);
  });

  test("a sentence that lost or gained a negation stays as it was", async () => {
    const back = { "It is not here.": "It is here.", "It is bad.": "It isn't good.", "I can't pay.": "I cannot pay." };
    const { translator } = await translatorOf((text, from) => (from === "en" ? text : back[text]));
    const vary = async (protect) =>
      (await backTranslation({ from: "en", via: "de", translator, protect }).vary(Object.keys(back))).texts;
    expect(await vary(true)).toEqual(["It is not here.", "It is bad.", "I cannot pay."]);
    expect(await vary(false)).toEqual(Object.values(back));
  });
});

test.each([
  [() => translation({ from: "en" }), /needs the option to/],
  [() => translation({ from: "en", to: "en" }), /use backTranslation/],
  [() => translation({ from: "en", to: "../x" }), /a language code/],
  [() => translation({ ...PAIR, translator: libreTranslate }), /must be a translator/],
  [() => backTranslation({ from: "en", via: [] }), /via must be/],
  [() => backTranslation({ from: "en", via: ["de", "en"] }), /other languages/],
  [() => backTranslation({ from: "de", via: "en" }), /List those of "de" in negations/],
  [() => generation({ prompt: "Write." }), /holds \{label\} or \{examples\}/],
])("bad options are refused before any work: %#", async (call, message) => {
  await expectError(call, "INVALID_OPTION", message);
});

test("generation needs labels", async () => {
  await expectError(() => generation().vary(["Hello"]), "INVALID_LABELS", /Use it in augment/);
});

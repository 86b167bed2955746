import { counted, isRecord, RarefitError } from "../data/errors.ts";
import type { Texts } from "../data/input.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { specify } from "../step/spec.ts";
import { assembleTranslator, type Translator } from "./translator.ts";

export interface LibreTranslateOptions {
  /** The server that gets your texts, such as "http://localhost:5000". There is no default. */
  readonly url: string;
  /** It is sent to that server, and appears nowhere else. */
  readonly apiKey?: string;
  /** The most sentences in a request. Default 16. */
  readonly batchSize?: number;
  /** The seconds to wait for each answer. Default 120. */
  readonly timeout?: number;
}

type Settings = Required<Omit<LibreTranslateOptions, "apiKey">>;

const NAME = "libreTranslate";
const OPTIONS: Schema<Settings & { apiKey?: undefined }> = {
  url: option.custom("", "an address", () => true),
  // Listed so that a misspelling of it gets a suggestion.
  apiKey: option.custom(undefined, "a string", () => true),
  batchSize: option.integer(16),
  timeout: option.integerUpTo(120, 86_400),
};

const REMEDIES: Readonly<Record<number, string>> = {
  400: "Check the language codes against its /languages, that batchSize is within its limit, and whether it needs an apiKey.",
  403: "Check apiKey. The server also bans clients that went past its limits too often.",
  429: "Try again later, or use an apiKey with a higher limit.",
};

/**
 * Translates by sending texts to a LibreTranslate server of your choice.
 *
 * @example backTranslation({ from: "en", via: ["de", "fr"], translator: libreTranslate({ url: "http://localhost:5000" }) });
 */
export function libreTranslate(given: LibreTranslateOptions): Translator {
  // These are checked apart from the other options, whose messages quote what was given.
  const { apiKey, ...open } = isRecord(given) ? given : ({} as LibreTranslateOptions);
  const endpoint = endpointOf(open.url);
  if (apiKey !== undefined && typeof apiKey !== "string")
    throw new RarefitError("INVALID_OPTION", `${NAME}: apiKey must be a string.`);
  const { spec, options } = specify({ name: NAME, options: OPTIONS }, open);

  const failure = (problem: string, cause?: unknown) =>
    new RarefitError("SERVICE_FAILED", `${NAME}: ${endpoint} ${problem}`, { cause });
  const quote = (said: string) => JSON.stringify((apiKey ? said.replaceAll(apiKey, "[apiKey]") : said).slice(0, 200));

  async function post(request: object, signal: AbortSignal | undefined): Promise<{ status: number; answer: unknown }> {
    const deadline = AbortSignal.timeout(options.timeout * 1000);
    try {
      const response = await fetch(endpoint, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(request),
        // Following one would hand the texts and the key to a server that the user did not name.
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
      });
      return { status: response.status, answer: parse(await response.text()) };
    } catch (cause) {
      signal?.throwIfAborted();
      throw deadline.aborted
        ? failure(`did not answer within ${counted(options.timeout, "second")}. Raise timeout, or lower batchSize.`)
        : failure("could not be reached. Check url, and that the server is running.", cause);
    }
  }

  return assembleTranslator({ spec, canSample: false, batchSize: options.batchSize }, async (q, { from, to }, job) => {
    const request = { q, source: from, target: to, format: "text", api_key: apiKey };
    const { status, answer } = await post(request, job.run.signal);
    const { translatedText, error } = isRecord(answer) ? answer : ({} as Record<string, unknown>);
    if (status === 200 && isOneEach(translatedText, q)) return translatedText;

    const said = typeof error === "string" ? ` (${quote(error)})` : "";
    throw failure(`answered with ${status}${said}. ${remedyFor(status)}`);
  });
}

function endpointOf(url: unknown): string {
  const { protocol, username, password, search, hash, href } = new URL(
    typeof url === "string" && URL.canParse(url) ? url : "about:blank",
  );
  if (/^https?:$/.test(protocol) && username + password + search + hash === "")
    return `${href.replace(/(\/translate)?\/?$/, "")}/translate`;
  throw new RarefitError(
    "INVALID_OPTION",
    `${NAME} needs the option url: the http or https address of a server that may see your texts, such as "http://localhost:5000", without a password or a query. A key goes in apiKey.`,
  );
}

function remedyFor(status: number): string {
  if (status >= 500) return "The server failed. Try again later, or see its log.";
  // Browsers report a redirect as 0.
  if (status === 0 || (status >= 300 && status < 400)) return "Redirects are not followed: give the final url.";
  return REMEDIES[status] ?? "It sent no translation for each text. Check that url is a LibreTranslate server.";
}

function isOneEach(made: unknown, texts: Texts): made is string[] {
  return Array.isArray(made) && made.length === texts.length && made.every((text) => typeof text === "string");
}

/** A proxy in front of the server answers errors in HTML. */
function parse(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

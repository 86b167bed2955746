// Every format by name, and how a file's format is detected: by content where that is certain, and otherwise by name.
import type { Format } from "../batch/schema.ts";
import { invalidFile } from "../limits.ts";
import type { FileFormat } from "./format.ts";

interface Entry {
  readonly extensions: readonly string[];
  /** For a binary format: how its files start, in hexadecimal. */
  readonly signature?: RegExp;
  /** Each format's libraries are loaded when it is first used. */
  readonly load: () => Promise<FileFormat>;
}

export const FORMATS: Readonly<Record<Format, Entry>> = {
  csv: { extensions: ["csv"], load: async () => (await import("./csv/index.ts")).csvFormat },
  tsv: { extensions: ["tsv", "tab"], load: async () => (await import("./csv/index.ts")).tsvFormat },
  xlsx: {
    extensions: ["xlsx"],
    signature: /^504b0(?:304|506)/,
    load: async () => (await import("./xlsx/index.ts")).xlsxFormat,
  },
  json: { extensions: ["json"], load: async () => (await import("./json/index.ts")).jsonFormat },
  jsonl: { extensions: ["jsonl", "ndjson"], load: async () => (await import("./json/index.ts")).jsonLinesFormat },
  // The letters PAR1, and then no more of a column's name.
  parquet: {
    extensions: ["parquet", "pq"],
    signature: /^50415231(?:0[0-8]|1.|$)/,
    load: async () => (await import("./parquet/index.ts")).parquetFormat,
  },
  // ARROW1, the marker that starts a stream, or the first version of Feather.
  arrow: {
    extensions: ["arrow", "feather"],
    signature: /^(?:4152524f573100|ffffffff|46454131.*00)/,
    load: async () => (await import("./arrow/index.ts")).arrowFormat,
  },
  arff: { extensions: ["arff"], load: async () => (await import("./arff/index.ts")).arffFormat },
  keel: { extensions: ["keel", "dat"], load: async () => (await import("./arff/index.ts")).keelFormat },
  libsvm: { extensions: ["libsvm", "svm", "svmlight"], load: async () => (await import("./libsvm.ts")).libsvmFormat },
};

/** How files start that are often taken for tables, in hexadecimal. */
const FOREIGN_SIGNATURES: readonly (readonly [RegExp, string])[] = [
  [/^d0cf11e0/, "an old Excel file (.xls), or one with a password. Save it as .xlsx, without a password"],
  [/^255044462d/, "a PDF. Export the table itself, as CSV or xlsx"],
  [/^425a683.314159/, "packed with bzip2. Unpack it first"],
  [/^fd377a585a00/, "packed with xz. Unpack it first"],
  [/^28b52ffd/, "packed with Zstandard. Unpack it first"],
  [/^1f8b/, "packed with gzip twice. Unpack it first"],
  [/^(?:377abcaf271c|526172211a07|.{514}7573746172(?:00|202000))/, "an archive. Unpack it first"],
  [/^53514c69746520666f726d6174203300/, "an SQLite database. Export a table as CSV"],
];
export const SIGNATURE_BYTES = 270;
export const TEXT_SAMPLE_BYTES = 100_000;
const LIBSVM_LINE = /^(?:[+-]?\d[\d.,eE+-]*)?(?:\s+(?:\d+|qid):\S+)*$/;

const findFormat = (matches: (entry: Entry) => boolean | undefined) =>
  (Object.keys(FORMATS) as Format[]).find((format) => matches(FORMATS[format]));

export const isGzipName = (name: string): boolean => /\.gz$/i.test(name);
export const isDelimited = (format: Format): boolean => format === "csv" || format === "tsv";
export const isBinary = (format: Format): boolean => FORMATS[format].signature !== undefined;

/** In lower case, and without ".gz". */
export const getExtension = (name: string): string =>
  /\.(\w+)$/.exec(name.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";

export const getNamedFormat = (name: string): Format | undefined =>
  findFormat(({ extensions }) => extensions.includes(getExtension(name)));

/** Undefined for what may be text. */
export function detectBinaryFormat(head: Uint8Array): Format | undefined {
  const hex = head.subarray(0, SIGNATURE_BYTES).toHex();
  const foreign = FOREIGN_SIGNATURES.find(([pattern]) => pattern.test(hex));
  if (foreign) throw invalidFile(`The file is ${foreign[1]}.`);
  return findFormat(({ signature }) => signature?.test(hex));
}

/** `head` is UTF-8. The module of JSON also reads JSON Lines, and that of ARFF also KEEL. */
export function detectTextFormat(head: Uint8Array, name: string): Format {
  const namedFormat = getNamedFormat(name);
  const text = new TextDecoder().decode(head.subarray(0, TEXT_SAMPLE_BYTES)).trimStart();
  if (text === "" && head.length < TEXT_SAMPLE_BYTES) throw invalidFile("The file is empty.");
  if (/^<(?:!doctype html|html|\?xml|table)\b/i.test(text))
    throw invalidFile("The file is a web page or XML. Download the data itself, or save it as CSV or xlsx.");
  if (text.startsWith("version https://git-lfs"))
    throw invalidFile('The file only points to data in Git LFS. Fetch that with "git lfs pull".');

  const lines = text.split(/[\r\n]+/, 1000).map((line) => line.trim());
  const content = lines.filter((line) => line !== "" && !/^(?:[%#]|\/\/|```)/.test(line));
  if (/^@relation\s/i.test(content[0] ?? "") || namedFormat === "arff" || getExtension(name) === "keel") return "arff";
  const isNamedCsv = namedFormat !== undefined && isDelimited(namedFormat);
  const opensJson =
    /^(?:\[\s*)?\{\s*"/.test(content.slice(0, 3).join("")) && (!isNamedCsv || /[[\]{}]$/.test(content[0]));
  if (opensJson || namedFormat === "json" || namedFormat === "jsonl") return "json";
  // The last line may have been cut.
  const rows = content.slice(0, 20).map((line) => line.replace(/#.*|\s\d+:?$/, "").trimEnd());
  const hasPairs = rows.some((line) => line.includes(":")) && rows.every((line) => LIBSVM_LINE.test(line));
  // One pair after a tab could also be a time of day.
  const isLibsvm = hasPairs && (!isNamedCsv || rows.some((line) => /:\S+ \d+:/.test(line)));
  return namedFormat === "libsvm" || isLibsvm ? "libsvm" : "csv";
}

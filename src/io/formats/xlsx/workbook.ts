// Finds a workbook's parts through the relationships of its package (ECMA-376 Part 2).
import { unzipSync, type UnzipFileFilter } from "fflate";
import { sum } from "../../../data/arrays.ts";
import { showAll } from "../../../data/errors.ts";
import { checkBytes, invalidFile } from "../../limits.ts";
import { type NumberFormat, parseNumberFormats } from "./number-formats.ts";
import { createDamageError, decodeText, findElements, isTrue, parseXml, unescapeString } from "./xml.ts";

export interface SheetEntry {
  readonly name: string;
  readonly isHidden: boolean;
  /** Undefined for a chart, dialog or macro sheet. */
  readonly path: string | undefined;
}

export interface Workbook {
  readonly sheets: readonly SheetEntry[];
  readonly is1904: boolean;
  readonly recalculatesOnLoad: boolean;
  readonly sharedStrings: readonly string[];
  /** By style index. */
  readonly formats: readonly NumberFormat[];
  /** Checks the parts' total size before it unpacks them. A missing part is undefined. */
  readonly readParts: (paths: readonly (string | undefined)[]) => (Uint8Array | undefined)[];
}

const OTHER_DOCUMENTS = [
  ["xl/workbook.bin", "a binary workbook (.xlsb). Save it as .xlsx"],
  ["content.xml", "an OpenDocument file (.ods). Save it as .xlsx"],
  ["word/document.xml", "a Word document. Copy its table into a spreadsheet"],
];

/** Part names are URIs, and are compared without case. */
const resolvePath = (target: string, base = "/") => URL.parse(target, `file://${base}`)?.pathname.toLowerCase() ?? "";

export function parseWorkbook(bytes: Uint8Array): Workbook {
  const entries = new Map<string | undefined, { name: string; originalSize: number }>();
  unzip(bytes, (entry) => !entries.set(resolvePath(entry.name), entry));
  const entryNames = Array.from(entries.values(), ({ name }) => name);
  const otherKind = OTHER_DOCUMENTS.find(([name]) => entryNames.includes(name))?.[1];
  if (otherKind) throw invalidFile(`The file is ${otherKind}.`);

  let byteCount = 0;
  const readParts: Workbook["readParts"] = (paths) => {
    byteCount += sum(paths.map((path) => entries.get(path)?.originalSize ?? 0));
    checkBytes(byteCount, "Unpacked, the workbook");
    const names = paths.map((path) => entries.get(path)?.name ?? "");
    const pendingNames = new Set(names);
    const parts = unzip(bytes, ({ name }) => pendingNames.delete(name));
    return names.map((name) => parts[name]);
  };
  function readRelationships(source: string) {
    const [part] = readParts([source.replace(/[^/]*$/, "_rels/$&.rels")]);
    return findElements(part, "Relationship")[0].map(({ Id: id, Type, Target }) => {
      return { id, type: Type?.split("/").pop(), path: resolvePath(decodeText(Target), source) };
    });
  }

  const mainPath = readRelationships("/").find(({ type }) => type === "officeDocument")?.path ?? "/xl/workbook.xml";
  const [mainPart] = readParts([mainPath]);
  const [sheetElements, [properties], [calculation]] = findElements(mainPart, "sheet", "workbookPr", "calcPr");
  if (sheetElements.length === 0)
    throw invalidFile(
      `The file is a zip archive that holds ${showAll(entryNames.slice(0, 3)) || "nothing"}. Unpack it first.`,
    );
  const relationships = readRelationships(mainPath);
  const relationshipById = new Map(relationships.map((each) => [each.id, each]));
  const sheets = sheetElements.map((attributes): SheetEntry => {
    const id = Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1];
    const { type = "worksheet", path = "" } = relationshipById.get(id) ?? {};
    const name = unescapeString(decodeText(attributes.name));
    const isHidden = (attributes.state ?? "visible") !== "visible";
    return { name, isHidden, path: type === "worksheet" ? path : undefined };
  });
  const findPath = (type: string) => relationships.find((each) => each.type === type)?.path;
  const [strings, styles] = readParts([findPath("sharedStrings"), findPath("styles")]);
  return {
    sheets,
    is1904: isTrue(properties?.date1904),
    recalculatesOnLoad: isTrue(calculation?.fullCalcOnLoad),
    sharedStrings: parseSharedStrings(strings),
    formats: parseNumberFormats(styles),
    readParts,
  };
}

function unzip(bytes: Uint8Array, filter: UnzipFileFilter): Partial<Record<string, Uint8Array>> {
  try {
    return unzipSync(bytes, { filter });
  } catch (error) {
    throw createDamageError(error);
  }
}

function parseSharedStrings(bytes: Uint8Array | undefined): string[] {
  const [strings, runs]: string[][] = [[], []];
  parseXml(bytes, {
    onClose(name, text) {
      if (name === "t") runs.push(unescapeString(text));
      else if (name === "si") strings.push(runs.splice(0).join(""));
    },
  });
  return strings;
}

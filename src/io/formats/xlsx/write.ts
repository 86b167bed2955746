// Writes one worksheet as a stream. Strings are inline, so no table of shared strings is held in memory.
import { strToU8, Zip, ZipDeflate, ZipPassThrough } from "fflate";
import { counted, RarefitError } from "../../../data/errors.ts";
import { createBatch, listColumns, type RowBatch } from "../../batch/batch.ts";
import { type Cell, getCellKind, toText } from "../../batch/cell.ts";
import type { Schema } from "../../batch/schema.ts";
import { DAY_MS, parseDuration } from "../../batch/time.ts";
import { toVector } from "../../batch/vector.ts";
import { CHUNK_BYTES } from "../../bytes/source.ts";
import { parseIsoTime } from "../../infer/dates.ts";
import { createCellCheck } from "../check-cells.ts";
import { getZlib } from "../codecs.ts";
import type { BatchWriter } from "../format.ts";
import { UNIX_EPOCH_SERIAL } from "./number-formats.ts";
import { formatColumn, MAX_COLUMN_COUNT, MAX_ROW_COUNT } from "./references.ts";

const MAX_CELL_LENGTH = 32_767;
/** The limit of a zip entry without zip64. */
const MAX_SHEET_BYTES = 4e9;
/** What XML cannot hold, and text that looks like the escape for that. */
const NEEDS_ESCAPE = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|_(?=x[\da-fA-F]{4})/gu;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;" };
/** Style 0 is the default, and style i + 1 has the format at index i. */
const FORMAT_CODES = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "yyyy-mm-dd hh:mm:ss.000", "[hh]:mm:ss", "[hh]:mm:ss.000"];

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN_NAMESPACE = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const FROZEN_HEADER =
  '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>';

const formatOverride = (path: string, type: string) =>
  `<Override PartName="/xl/${path}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
const formatRelationships = (...targets: [type: string, path: string][]) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets.map(([type, path], index) => `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${type}" Target="${path}.xml"/>`).join("")}</Relationships>`;
const formatStyle = (id: number) =>
  `<xf numFmtId="${id}" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`;

const CONSTANT_PARTS = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${formatOverride("workbook", "sheet.main")}${formatOverride("worksheets/sheet1", "worksheet")}${formatOverride("styles", "styles")}</Types>`,
  "_rels/.rels": formatRelationships(["officeDocument", "xl/workbook"]),
  "xl/workbook.xml": `<workbook ${MAIN_NAMESPACE} xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`,
  "xl/_rels/workbook.xml.rels": formatRelationships(["worksheet", "worksheets/sheet1"], ["styles", "styles"]),
  "xl/styles.xml": `<styleSheet ${MAIN_NAMESPACE}><numFmts>${FORMAT_CODES.map((code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${code}"/>`).join("")}</numFmts><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts><fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs>${formatStyle(0)}${FORMAT_CODES.map((_, index) => formatStyle(164 + index)).join("")}</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
};

const createSizeError = (limit: number, unit: string) =>
  new RarefitError(
    "INVALID_OPTION",
    `A sheet in Excel holds ${counted(limit, unit)}, but the output has more. Name it .csv or .parquet.`,
  );

const checkCellLengths = createCellCheck(`A cell in Excel holds ${counted(MAX_CELL_LENGTH, "character")}`, (cell) => {
  const length = typeof cell === "number" ? 0 : toText(cell).length;
  return length > MAX_CELL_LENGTH ? counted(length, "character") : undefined;
});

export function checkBatch(schema: Schema, batch: RowBatch, firstRow: number): void {
  const { fields, hasHeader } = schema;
  if (fields.length > MAX_COLUMN_COUNT) throw createSizeError(MAX_COLUMN_COUNT, "column");
  if (Number(hasHeader) + firstRow + batch.rowCount > MAX_ROW_COUNT) throw createSizeError(MAX_ROW_COUNT, "row");
  checkCellLengths(schema, batch, firstRow);
}

/** Node's zlib is several times faster than fflate. A sync flush lets its chunks join into one deflate stream. */
function createZipEntry(path: string): ZipPassThrough | ZipDeflate {
  const zlib = getZlib();
  if (!zlib) return new ZipDeflate(path, { level: 1 });
  const entry = new ZipPassThrough(path);
  const process = (chunk: Uint8Array, isFinal: boolean) => {
    const finishFlush = isFinal ? zlib.constants.Z_FINISH : zlib.constants.Z_SYNC_FLUSH;
    entry.ondata(null, zlib.deflateRawSync(chunk, { level: 1, finishFlush }), isFinal);
  };
  return Object.assign(entry, { compression: 8, process });
}

export function createWriter({ fields, hasHeader }: Schema): BatchWriter {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  const addPart = (path: string, xml: string, isComplete: boolean) => {
    // A constant time keeps the output reproducible.
    const part = Object.assign(createZipEntry(path), { mtime: new Date(2000, 0, 1) });
    zip.add(part);
    part.push(strToU8(DECLARATION + xml), isComplete);
    return part;
  };
  for (const [path, xml] of Object.entries(CONSTANT_PARTS)) addPart(path, xml, true);
  // Excel shows a date as #### in a column that is too narrow.
  const width = fields.some(({ type }) => type === "timestamp" || type === "any") ? 19 : 11;
  const sheetStart = `<worksheet ${MAIN_NAMESPACE}>${hasHeader ? FROZEN_HEADER : ""}<sheetFormatPr defaultColWidth="${width}" defaultRowHeight="15"/><sheetData>`;
  const sheet = addPart("xl/worksheets/sheet1.xml", sheetStart, false);
  const cellStarts = fields.map((_, column) => `<c r="${formatColumn(column)}`);
  let rowNumber = 0;
  let byteCount = 0;

  function addRows(batch: RowBatch): void {
    const dictionaries = listColumns(batch).map((vector) => vector.readCells());
    const cellEnds = dictionaries.map(({ cells }) => cells.map(formatCell));
    let xml = "";
    for (let row = 0; row < batch.rowCount; row++) {
      const rowText = `${++rowNumber}"`;
      xml += `<row r="${rowText}>`;
      for (let column = 0; column < fields.length; column++) {
        const cellEnd = cellEnds[column][dictionaries[column].indices[row]];
        if (cellEnd) xml += cellStarts[column] + rowText + cellEnd;
      }
      xml += "</row>";
      if (xml.length < CHUNK_BYTES && row < batch.rowCount - 1) continue;
      const bytes = strToU8(xml);
      if ((byteCount += bytes.length) > MAX_SHEET_BYTES) throw createSizeError(MAX_SHEET_BYTES, "byte");
      sheet.push(bytes);
      xml = "";
    }
  }

  const headers = fields.map(({ header }) => toVector([header]));
  if (hasHeader) addRows(createBatch(headers, 1));
  return {
    write(batch) {
      addRows(batch);
      return chunks.splice(0);
    },
    finish() {
      sheet.push(strToU8("</sheetData></worksheet>"), true);
      zip.end();
      return chunks.splice(0);
    },
  };
}

/** The rest of a `c` element after its reference, or "" for no cell. What Excel would round or reject is a string. */
function formatCell(cell: Cell): string {
  if (cell === null || cell === "") return "";
  if (typeof cell === "boolean") return ` t="b"><v>${Number(cell)}</v></c>`;
  const [kind, text] = [getCellKind(cell), toText(cell)];
  if (kind === "number" && !/^-?\d{16,}$/.test(text) && Number.isFinite(Number(text)))
    return `><v>${Number(text)}</v></c>`;
  const fractionOffset = Number(text.includes("."));
  if (kind === "duration") return ` s="${4 + fractionOffset}"><v>${parseDuration(text)}</v></c>`;
  if (kind === "date" && text >= "1900-03")
    return ` s="${text.includes(":") ? 2 + fractionOffset : 1}"><v>${parseIsoTime(text) / DAY_MS + UNIX_EPOCH_SERIAL}</v></c>`;
  const escaped = text
    .replace(NEEDS_ESCAPE, (match) => `_x${match.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`)
    .replace(/[&<>\r]/g, (match) => ENTITIES[match]);
  return ` t="inlineStr"><is><t${/^\s|\s$|\n/.test(text) ? ' xml:space="preserve"' : ""}>${escaped}</t></is></c>`;
}

/** A value that JavaScript's primitives cannot hold exactly, as its canonical text. */
export interface Literal {
  /**
   * `number` has decimal digits, `date` is ISO 8601 with an optional time and `Z`, `duration` is `26:30:00.5`, `json` is
   * one line of JSON, and `binary` is base64.
   */
  readonly kind: "number" | "date" | "duration" | "json" | "binary";
  readonly text: string;
  /** The value as its format's library decoded it, so that a writer of the same format need not parse `text`. */
  readonly native?: unknown;
}

export type Cell = null | string | number | boolean | Literal;
export type CellKind = Literal["kind"] | "string" | "boolean";

export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

export function getCellKind(cell: NonNullable<Cell>): CellKind {
  return typeof cell === "object" ? cell.kind : (typeof cell as CellKind);
}

/** Null is the empty string. A float beyond 2^53 gets an exponent, which distinguishes it from a long id. */
export function toText(cell: Cell): string {
  if (typeof cell === "object") return cell?.text ?? "";
  return typeof cell === "number" && Math.abs(cell) > Number.MAX_SAFE_INTEGER ? cell.toExponential() : String(cell);
}

export function toJson(cell: Cell): string {
  if (cell === null) return "null";
  const [kind, text] = [getCellKind(cell), toText(cell)];
  if (kind === "json" || kind === "boolean" || (kind === "number" && JSON_NUMBER.test(text))) return text;
  return JSON.stringify(kind === "number" && Number.isFinite(Number(text)) ? Number(text) : text);
}

/** A plain number if that prints as `text`, and otherwise a literal that keeps the spelling and every digit. */
export function toNumberCell(text: string): Cell {
  const value = Number(text);
  return text.length < 16 && String(value) === text ? value : { kind: "number", text };
}

export interface ExactDecimal {
  readonly unscaled: bigint;
  readonly scale: number;
}

/** `unscaled` / 10^`scale`, with all `scale` digits. */
export function formatDecimal({ unscaled, scale }: ExactDecimal): string {
  const digits = String(unscaled < 0n ? -unscaled : unscaled);
  const padded = digits.padStart(scale + 1, "0");
  const text = scale > 0 ? `${padded.slice(0, -scale)}.${padded.slice(-scale)}` : digits + "0".repeat(-scale);
  return unscaled < 0n ? `-${text}` : text;
}

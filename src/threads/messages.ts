// What a helper thread and its parent say to each other.
import { isNumberArray, sum } from "../data/arrays.ts";
import { isRecord } from "../data/errors.ts";
import type { Failure, Portion } from "./task.ts";

export type Order =
  | {
      readonly kind: "begin";
      readonly call: number;
      readonly task: string;
      readonly setting: unknown;
      readonly total: number;
    }
  | { readonly kind: "end" }
  | { readonly kind: "portion"; readonly portion: Portion<unknown> | undefined };

export type Report =
  | { readonly kind: "take" | "done" }
  | { readonly kind: "part"; readonly part: unknown }
  | { readonly kind: "advance"; readonly units: number }
  | ({ readonly kind: "failed" } & Failure);

/** A message, with the buffers to move along. An array is copied first, unless `mayMove` and it fills its buffer. */
export function parcel<Message>(message: Message, mayMove: boolean): [Message, ArrayBuffer[]] {
  const buffers = new Set<ArrayBuffer>();
  const pack = (value: unknown): unknown => {
    if (Array.isArray(value)) return typeof value[0] === "object" ? value.map(pack) : value;
    if (isRecord(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, pack(item)]));
    if (!isNumberArray(value)) return value;
    const own = mayMove && value.byteLength === value.buffer.byteLength ? value : value.slice();
    buffers.add(own.buffer as ArrayBuffer);
    return own;
  };
  return [pack(message) as Message, [...buffers]];
}

/** Roughly what a copy takes. */
export function bytesIn(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.buffer.byteLength;
  if (typeof value === "string") return 16 + value.length;
  return typeof value === "object" && value !== null ? sum(Object.values(value).map(bytesIn)) : 8;
}

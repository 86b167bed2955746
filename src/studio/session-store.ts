// The labelling session in IndexedDB, which all tabs share. Nothing else is ever stored.
// Each write is a compare-and-swap on `stamp`, in one transaction. Unlike a Web Lock, that also works on a host
// without HTTPS, and a frozen tab cannot block the others.
import { createStore, get, getMany } from "idb-keyval";
import type { LearnerState } from "../active/state.ts";
import type { Setup } from "./engine/labelling.ts";

export interface StoredSession {
  readonly setup: Setup;
  readonly state: LearnerState;
  /** A random number that changes with every write. */
  readonly stamp: number;
}

const STORE = createStore("rarefit-studio", "labelling");

export const readStamp = (): Promise<number | undefined> => get("stamp", STORE);

export async function readSession(): Promise<StoredSession | undefined> {
  const [setup, state, stamp] = await getMany<unknown>(["setup", "state", "stamp"], STORE);
  return setup === undefined ? undefined : ({ setup, state, stamp } as StoredSession);
}

/** Resolves to false, and writes nothing, unless the stored stamp is `expectedStamp`. An empty store has none. */
export function writeSession(
  expectedStamp: number | undefined,
  changes: Omit<StoredSession, "setup"> | StoredSession,
): Promise<boolean> {
  return modifyIfUnchanged(expectedStamp, (store) => {
    for (const [key, value] of Object.entries(changes)) store.put(value, key);
  });
}

/** Resolves to false, and deletes nothing, unless the stored stamp is `expectedStamp`. */
export function deleteSession(expectedStamp: number | undefined): Promise<boolean> {
  return modifyIfUnchanged(expectedStamp, (store) => store.clear());
}

function modifyIfUnchanged(
  expectedStamp: number | undefined,
  modify: (store: IDBObjectStore) => void,
): Promise<boolean> {
  return STORE("readwrite", (store) => {
    const { promise, resolve, reject } = Promise.withResolvers<boolean>();
    const { transaction } = store;
    const request = store.get("stamp");
    request.addEventListener("success", () => {
      if (request.result === expectedStamp) modify(store);
    });
    transaction.addEventListener("complete", () => resolve(request.result === expectedStamp));
    transaction.addEventListener("abort", () => reject(transaction.error ?? new DOMException("", "AbortError")));
    return promise;
  });
}

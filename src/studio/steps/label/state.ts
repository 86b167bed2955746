import { batch, signal } from "@preact/signals";
import type { Remote } from "comlink";
import { isAnswered, Ledger } from "../../../active/ledger.ts";
import { counted } from "../../../data/errors.ts";
import { download } from "../../download.ts";
import type { Data } from "../../engine/data.ts";
import type { LabelColumn } from "../../engine/label-columns.ts";
import type { Change, Question, Rejection, Reply, Setup } from "../../engine/labelling.ts";
import type { Engine } from "../../engine/worker.ts";
import { deleteSession, readSession } from "../../session-store.ts";
import { Task } from "../../task.ts";

/** Something that the user asked for and that did not happen, or that another tab did to the session on screen. */
export interface Notice {
  readonly rejection: Rejection | { readonly reason: "undo-unconfirmed" | "changed-before-delete" };
  readonly change?: Change;
  /** The file of the session that was on screen. */
  readonly fileName?: string;
}

export const labelling = new Task();
/** Null without a session, and undefined until that is known. */
export const question = signal<Question | null>();
export const advice = signal<readonly string[]>();
export const notices = signal<readonly Notice[]>([]);
export const pendingCallCount = signal(0);

const channel = new BroadcastChannel("rarefit-studio-labelling");
/** The label that this tab last stored for each row of the session on screen. */
const ownLabels = new Map<number, string | null>();
let hasOtherTab = false;
let isAwaitingText = false;
let isRefreshQueued = false;
let lastCall: Promise<unknown> = Promise.resolve();

channel.addEventListener("message", () => (hasOtherTab = true));

/** Runs calls one at a time and in order, so that none overtakes or drops another. */
function enqueueCall<T>(call: () => Promise<T>): Promise<T> {
  pendingCallCount.value++;
  const result = lastCall.then(call).finally(() => pendingCallCount.value--);
  lastCall = result.catch(() => undefined);
  return result;
}

const runQueued = <T>(title: string, work: (engine: Remote<Engine>) => Promise<T>) =>
  enqueueCall(() => labelling.run(title, work));

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- BroadcastChannel has no such parameter.
const notifyOtherTabs = () => channel.postMessage("changed");

function showReply(reply: Reply | undefined, change?: Change): void {
  if (!reply) return;
  const [previous, { question: next, rejection }] = [question.value, reply];
  batch(() => {
    if (previous?.stamp !== next?.stamp) advice.value = undefined;
    if (previous?.session !== next?.session) {
      ownLabels.clear();
      // That a session was deleted still matters when another tab has started the next.
      notices.value = notices.value.filter((notice) => !previous && notice.rejection.reason === "session-deleted");
    }
    question.value = next;
    if (rejection) addNotice({ rejection, change, fileName: previous?.name });
  });
}

function addNotice(notice: Notice): void {
  notices.value = [...notices.value.filter(({ change }) => change?.row !== notice.change?.row), notice];
}

export function dismissNotice(notice: Notice): void {
  notices.value = notices.value.filter((each) => each !== notice);
}

/** Shows the session as it is stored now. */
export async function refreshQuestion(): Promise<void> {
  if (isRefreshQueued) return;
  isRefreshQueued = true;
  await enqueueCall(async () => {
    isRefreshQueued = false;
    const view = question.value ?? undefined;
    showReply(await labelling.run("Looking for answers", (engine) => engine.getQuestion(view)));
  });
}

/** Refreshes now and after each change by another tab; a hidden tab waits until it is visible. Returns how to stop. */
export function watchSession(): () => void {
  const controller = new AbortController();
  const refreshIfVisible = () => document.hidden || void refreshQuestion();
  channel.addEventListener("message", refreshIfVisible, { signal: controller.signal });
  document.addEventListener("visibilitychange", refreshIfVisible, { signal: controller.signal });
  void refreshQuestion();
  return () => controller.abort();
}

export const findLabelColumns = (data: Data): Promise<LabelColumn[] | undefined> =>
  runQueued("Looking for labels", (engine) => engine.findLabelColumns(data));

/** Does nothing while an earlier call waits: a key that comes before the next text shows cannot be about that text. */
async function requestText(
  title: string,
  work: (engine: Remote<Engine>) => Promise<Reply>,
  onReply: (reply: Reply) => void = showReply,
): Promise<void> {
  if (isAwaitingText) return;
  isAwaitingText = true;
  await enqueueCall(async () => {
    const reply = await labelling.run(title, work);
    isAwaitingText = false;
    if (reply) onReply(reply);
  });
}

export function startSession(setup: Setup): Promise<void> {
  return requestText(
    "Preparing the texts",
    (engine) => engine.startLabelling(setup),
    (reply) => {
      notices.value = [];
      showReply(reply);
      if (reply.rejection) return;
      notifyOtherTabs();
      // Otherwise a browser that is short of disk space may evict the answers. Only secure contexts have `storage`.
      void navigator.storage?.persist();
    },
  );
}

export function storeChange(change: Change): Promise<void> {
  const view = question.value!;
  function onReply(reply: Reply): void {
    const { rejection } = reply;
    if (!rejection) {
      if (change.kind === "answer") ownLabels.set(change.row, change.label);
      else ownLabels.delete(change.row);
      notifyOtherTabs();
    } else if (rejection.reason !== "write-failed") hasOtherTab = true;
    notices.value = notices.value.filter((notice) => holdsAnswer(notice) && notice.change!.row !== change.row);
    showReply(reply, change);
  }
  return requestText("Choosing the next text", (engine) => engine.storeChange(view, change), onReply);
}

/** Such a notice is the only record of an answer, so it stays until the user settles it. */
function holdsAnswer({ change, rejection }: Notice): boolean {
  if (change?.kind !== "answer" || change.label === null) return false;
  return rejection.reason === "already-answered"
    ? rejection.storedLabel !== change.label
    : rejection.reason === "write-failed";
}

export async function undoLastAnswer(): Promise<void> {
  const { lastAnswer } = question.value!;
  if (!lastAnswer || isAwaitingText) return;
  const change = { ...lastAnswer, kind: "undo" } as const;
  if (hasOtherTab && ownLabels.get(change.row) !== change.label)
    addNotice({ rejection: { reason: "undo-unconfirmed" }, change });
  else await storeChange(change);
}

export function searchTexts(words: string): Promise<void> {
  const view = question.value!;
  return requestText("Choosing the next text", (engine) => engine.searchTexts(view, words));
}

export async function askAdvice(): Promise<void> {
  const view = question.value!;
  advice.value = await runQueued("Weighing the answers", (engine) => engine.getLabellingAdvice(view));
}

export async function exportLabels(): Promise<void> {
  const view = question.value ?? undefined;
  const listUnstoredAnswers = () =>
    notices.value.flatMap(({ rejection, change }) =>
      rejection.reason === "write-failed" && change?.kind === "answer" ? [change] : [],
    );
  download(await runQueued("Writing the labels", (engine) => engine.createLabelsFile(view, listUnstoredAnswers())));
}

/** Deletes the session exactly as the dialog describes it. If it has changed since, nothing is deleted. */
export async function confirmDeletion(): Promise<void> {
  const shown = question.value;
  const { name, answerCount, stamp } = shown
    ? { ...shown, answerCount: shown.counts.answered }
    : await describeStoredSession();
  const answers = counted(answerCount, "answer");
  if (!confirm(`Delete the session on ${name}, with its ${answers} and its copy of the file, from this browser?`))
    return;
  labelling.cancel();
  await enqueueCall(async () => {
    if (await deleteSession(stamp)) {
      notifyOtherTabs();
      showReply({ question: null });
      return;
    }
    const reply = await labelling.run("Looking for answers", (engine) => engine.getQuestion(shown ?? undefined));
    showReply(reply);
    if (!reply?.rejection) addNotice({ rejection: { reason: "changed-before-delete" } });
  });
}

/** For a session that the worker could not open. */
async function describeStoredSession(): Promise<{ name: string; answerCount: number; stamp?: number }> {
  const stored = await readSession();
  const answerCount = new Ledger(stored?.state?.events ?? []).closed.filter(isAnswered).length;
  return { name: stored?.setup.data.file.name ?? "an unknown file", answerCount, stamp: stored?.stamp };
}

// A labelling session. Each answer is stored before the next text shows, so a reload or a terminated worker loses none.
// An action carries what its tab showed, and is rejected if another tab has since changed that.
import { prepareLearner } from "../../active/active-learner.ts";
import type { ActiveLearner, LabellingCounts } from "../../active/learner.ts";
import type { Answered } from "../../active/ledger.ts";
import type { ActiveLearnerOptions } from "../../active/options.ts";
import { Questions } from "../../active/questions.ts";
import type { LearnerState } from "../../active/state.ts";
import { checkClasses, findStoredPool, readFirstLabels } from "../../commands/first-labels.ts";
import { RarefitError } from "../../data/errors.ts";
import { findColumn } from "../../io/batch/schema.ts";
import type { ReadOptions } from "../../io/formats/format.ts";
import { readColumnTexts } from "../../io/read-file.ts";
import { createLabelsWriter } from "../../io/write-labels.ts";
import { clipped } from "../../report/words.ts";
import { readSession, readStamp, writeSession } from "../session-store.ts";
import { bytesOf, type Data, sheetOf } from "./data.ts";
import { fileOf, shared, stemOf, uniqueId } from "./run.ts";

export interface Setup {
  readonly data: Data;
  readonly text: string;
  /** A column of labels that some rows have already. */
  readonly label?: string;
  /** A column of labels that the answers supersede. */
  readonly oldLabel?: string;
  readonly classes: readonly string[];
  readonly keywords?: readonly string[];
}

export interface RowAnswer {
  readonly row: number;
  /** Null for a skip. */
  readonly label: string | null;
  /** The start of the row's text. */
  readonly excerpt: string;
}

export type Change =
  /** `previousLabel` is the stored answer that this one may replace. */
  | (RowAnswer & { readonly kind: "answer"; readonly previousLabel?: string | null })
  | (RowAnswer & { readonly kind: "undo" });

export type Rejection =
  | { readonly reason: "session-deleted" | "session-exists" | "last-answer-changed" }
  | { readonly reason: "already-answered"; readonly storedLabel: string | null }
  | { readonly reason: "write-failed"; readonly cause: string };

export interface Question {
  readonly session: number;
  readonly stamp: number;
  readonly name: string;
  readonly textColumn: string;
  readonly classes: readonly string[];
  readonly counts: LabellingCounts<string>;
  /** Absent once the pool has run out. */
  readonly row?: number;
  readonly text?: string;
  /** Set if `row` has an answer, as after undoing a correction. */
  readonly storedLabel?: string | null;
  /** What undo would take back. */
  readonly lastAnswer?: RowAnswer;
  /** Rows that come before the learner's own: the hits for `searchWords`. */
  readonly queued: number;
  readonly searchWords: string;
}

export interface Reply {
  /** Null if no session is stored. */
  readonly question: Question | null;
  readonly rejection?: Rejection;
}

/** What a tab shows, as far as a new worker needs it to continue. */
export type View = Pick<Question, "session" | "searchWords">;

/** The part of a session that answers do not change. */
interface PreparedPool {
  readonly setup: Setup;
  readonly texts: string[];
  readonly textColumn: string;
  readonly initialState: LearnerState;
  readonly createLearner: (state: LearnerState) => ActiveLearner<string[], string>;
  readonly formatCsv: ReturnType<typeof createLabelsWriter>;
}

interface Session {
  readonly pool: PreparedPool;
  readonly learner: ActiveLearner<string[], string>;
  readonly questions: Questions;
  searchWords: string;
  /** As last stored. */
  state: LearnerState;
  stamp: number;
  /** Whether `learner` has a change that `state` lacks. */
  isDirty: boolean;
}

const MAX_TEXT_LENGTH = 20_000;
const MAX_EXCERPT_LENGTH = 200;

let cachedSession: Session | undefined;

export async function getQuestion(view?: View): Promise<Reply> {
  const session = await loadSession(view);
  const isDeleted = view !== undefined && !isShown(session, view);
  return createReply(session, isDeleted ? { reason: "session-deleted" } : undefined);
}

export async function startLabelling({ data, ...rest }: Setup): Promise<Reply> {
  const setup = { ...rest, data: { ...data, id: uniqueId(), file: fileOf(data.file.name, await bytesOf(data.file)) } };
  const pool = await preparePool(setup);
  const [state, stamp] = [pool.initialState, uniqueId()];
  const isWritten = await writeSession(undefined, { setup, state, stamp }).catch((error: Error) => {
    const message = `The session was not started, because ${describeWriteError(error)}. It needs a copy of ${data.file.name}.`;
    throw new RarefitError("INVALID_FILE", message, { cause: error });
  });
  if (!isWritten) return createReply(await loadSession(), { reason: "session-exists" });
  return createReply((cachedSession = createSession(pool, state, stamp)));
}

export async function storeChange(view: View, change: Change): Promise<Reply> {
  // Repeats only if another tab writes between the read and the write.
  for (;;) {
    const session = await loadSession(view);
    if (!isShown(session, view)) return createReply(session, { reason: "session-deleted" });
    const conflict = findConflict(session.state, change);
    if (conflict) return createReply(session, conflict);
    await applyChange(session, change);
    const changes = { state: session.learner.save(), stamp: uniqueId() };
    const outcome = await writeSession(session.stamp, changes).catch(describeWriteError);
    if (typeof outcome === "string")
      return createReply(await loadSession(view), { reason: "write-failed", cause: outcome });
    if (outcome) return createReply(Object.assign(session, changes, { isDirty: false }));
  }
}

export async function searchTexts(view: View, words: string): Promise<Reply> {
  const session = await loadSession(view);
  if (!isShown(session, view)) return createReply(session, { reason: "session-deleted" });
  session.questions.search(words);
  if (words && session.questions.hitsLeft === 0) {
    session.questions.search(session.searchWords);
    throw new RarefitError("INVALID_INPUT", "No new row holds those words. Try others, or end a word in *.");
  }
  session.searchWords = words;
  return createReply(session);
}

export async function getLabellingAdvice(view: View): Promise<string[]> {
  const { learner } = await loadShownSession(view);
  return [(await learner.stoppingAdvice(shared.run)).message, learner.auditAdvice().message];
}

/** `unstoredChanges` are those whose write failed. Without a `view`, it takes whichever session is stored. */
export async function createLabelsFile(view: View | undefined, unstoredChanges: readonly Change[]): Promise<File> {
  const session = await loadShownSession(view);
  for (const change of unstoredChanges) if (!findConflict(session.state, change)) await applyChange(session, change);
  const { formatCsv, setup } = session.pool;
  return new File([formatCsv(session.learner.answers)], `${stemOf(setup.data.file)}-labels.csv`);
}

async function preparePool(setup: Setup, state?: LearnerState): Promise<PreparedPool> {
  const { classes, keywords, label, oldLabel } = setup;
  const openSheet = (overrides?: ReadOptions) => sheetOf(setup.data, overrides);
  const storedPool = state && (await findStoredPool(openSheet, setup.text, state));
  const sheet = storedPool?.sheet ?? (await openSheet());
  const column = findColumn(sheet.schema, setup.text);
  const texts = storedPool?.texts ?? readColumnTexts(sheet, column);
  const labels = state || label === undefined ? undefined : readFirstLabels(sheet, label, []);
  checkClasses(
    classes,
    [...new Set(labels)].filter((each) => each !== null),
  );
  const options: Partial<ActiveLearnerOptions<string>> = state
    ? { state }
    : { classes, keywords, labels, seed: shared.seed };
  return {
    ...(await prepareLearner(texts, options, shared.run)),
    setup,
    texts,
    textColumn: sheet.schema.fields[column].name,
    formatCsv: createLabelsWriter(sheet, label === undefined ? [] : [label], oldLabel),
  };
}

function createSession(pool: PreparedPool, state: LearnerState, stamp: number, searchWords = ""): Session {
  const learner = pool.createLearner(state);
  const questions = new Questions(learner);
  questions.search(searchWords);
  return { pool, learner, questions, searchWords, state, stamp, isDirty: false };
}

/** The session as it is stored now. The texts are vectorised only once for each session. */
async function loadSession(view?: View): Promise<Session | undefined> {
  if (cachedSession && !cachedSession.isDirty && cachedSession.stamp === (await readStamp())) return cachedSession;
  const stored = await readSession();
  if (!stored) return (cachedSession = undefined);
  const { setup, state, stamp } = stored;
  const { id } = setup.data;
  const pool = cachedSession?.pool.setup.data.id === id ? cachedSession.pool : await preparePool(setup, state);
  return (cachedSession = createSession(pool, state, stamp, view?.session === id ? view.searchWords : ""));
}

async function loadShownSession(view: View | undefined): Promise<Session> {
  const session = await loadSession(view);
  if (session && (!view || isShown(session, view))) return session;
  throw new RarefitError("INVALID_INPUT", "Another tab has deleted this session.");
}

const isShown = (session: Session | undefined, view: View): session is Session =>
  session?.pool.setup.data.id === view.session;

function findConflict(state: LearnerState, change: Change): Rejection | undefined {
  if (change.kind === "undo") {
    const last = findLastAnswer(state);
    return last?.row === change.row && last.label === change.label ? undefined : { reason: "last-answer-changed" };
  }
  const storedLabel = findStoredLabel(state, change.row);
  if (storedLabel === undefined || storedLabel === change.previousLabel) return undefined;
  // An answer in place of a skip loses nothing.
  return storedLabel === null && change.label !== null ? undefined : { reason: "already-answered", storedLabel };
}

async function applyChange(session: Session, change: Change): Promise<void> {
  const { questions } = session;
  session.isDirty = true;
  if (change.kind === "undo") await questions.undo();
  else {
    // A draw is stored only with its answer. Repeating it gives the row its pick and its probability.
    await questions.next(shared.run);
    questions.answer(change.row, change.label ?? undefined);
  }
}

async function createReply(session: Session | undefined, rejection?: Rejection): Promise<Reply> {
  if (!session) return { question: null, rejection };
  const { pool, learner, questions, state, stamp } = session;
  const row = await questions.next(shared.run);
  const last = findLastAnswer(state);
  if (questions.hitsLeft === 0) session.searchWords = "";
  const question: Question = {
    session: pool.setup.data.id,
    stamp,
    name: pool.setup.data.file.name,
    textColumn: pool.textColumn,
    classes: pool.setup.classes,
    counts: learner.counts,
    ...(row !== undefined && {
      row,
      text: clipped(pool.texts[row], MAX_TEXT_LENGTH),
      storedLabel: findStoredLabel(state, row),
    }),
    lastAnswer: last && {
      row: last.row,
      label: last.label as string | null,
      excerpt: clipped(pool.texts[last.row], MAX_EXCERPT_LENGTH),
    },
    queued: questions.hitsLeft,
    searchWords: session.searchWords,
  };
  return { question, rejection };
}

function findLastAnswer({ events, given }: LearnerState): Answered | undefined {
  return events.findLast((event, index): event is Answered => index >= given && event.kind === "answered");
}

function findStoredLabel({ events }: LearnerState, row: number): string | null | undefined {
  const answer = events.findLast((event): event is Answered => event.kind === "answered" && event.row === row);
  return answer?.label as string | null | undefined;
}

/** Chromium's QuotaExceededError has an empty message. */
function describeWriteError({ name, message }: Error): string {
  return name === "QuotaExceededError"
    ? "the browser's storage for this site is full"
    : `the browser's storage failed (${message || name})`;
}

import { createHash } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  lstatSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import type { LearnerState } from "../../active/state.ts";
import { isRecord, RarefitError } from "../../data/errors.ts";
import { withFileError } from "../byte-source.ts";
import { resolveOutputPath } from "../part-file.ts";
import { lock } from "./lock.ts";

/** What a session is about. It cannot go on if any of this changes. */
export interface Subject {
  /** A digest of the input's cells. Sessions up to 0.4.0 lack it, and are checked by their pool alone. */
  readonly cells?: string;
  readonly text: string;
  readonly label: string | null;
}

interface Session {
  readonly subject: Subject;
  /** Digests of the labels file as it should be, and as it was before: a kill may fall between the two writes. */
  readonly written: readonly string[];
  readonly state: LearnerState;
}

export const digestOf = (content: string | Uint8Array): string => createHash("sha256").update(content).digest("hex");

const getLabelsPath = (output: string) =>
  lstatSync(output, { throwIfNoEntry: false }) ? resolveOutputPath(output) : output;
const getSessionPath = (labelsPath: string) => `${labelsPath}.session.json`;
const getDraftPath = (path: string) => join(dirname(path), `.${basename(path)}.part`);

/** The files that a `Store` writes beside the labels file `output`. */
export function listSessionFiles(output: string): string[] {
  const labelsPath = getLabelsPath(output);
  const sessionPath = getSessionPath(labelsPath);
  return [sessionPath, getDraftPath(sessionPath), getDraftPath(labelsPath)];
}

export function createChangedInputError(input: string, output: string): RarefitError {
  const message = `${input} is not as it was when ${output} was begun, so the answers may belong to other rows. Restore that file, or start anew with another -o.`;
  return new RarefitError("INVALID_FILE", message);
}

/** The labels file, and beside it the session, which is written first and from which the labels file follows. */
export class Store {
  readonly state: LearnerState | undefined;
  /** The labels file, if something else has changed it. */
  readonly edited: Uint8Array | undefined;
  readonly sessionPath: string;
  readonly #path: string;
  readonly #subject: Subject;
  #written: string;

  constructor(output: string, input: string, subject: Subject) {
    this.#path = getLabelsPath(output);
    this.sessionPath = getSessionPath(this.#path);
    this.#subject = subject;
    withFileError(`Cannot write ${output}`, () => lock(this.#path));
    const [labels, saved] = [this.#path, this.sessionPath].map((path) =>
      existsSync(path) ? withFileError(`Cannot read ${path}`, () => readFileSync(path)) : undefined,
    );
    this.#written = digestOf(labels ?? "");
    const refuse = (problem: string) => new RarefitError("INVALID_FILE", `${problem}, or start anew with another -o.`);
    if (!saved) {
      if (labels?.length)
        throw refuse(
          `${output} exists, and would be lost. To resume it, put ${basename(this.sessionPath)} back beside it`,
        );
      return;
    }
    const session = parseSession(saved.toString());
    if (!session)
      throw refuse(
        `${this.sessionPath} is damaged. The answers in ${output} are untouched. Restore the session from a copy`,
      );
    const { cells = subject.cells, text, label } = session.subject;
    if (cells !== subject.cells) throw createChangedInputError(input, output);
    if (text !== subject.text || label !== subject.label)
      throw refuse(
        `${output} was begun with --text ${text} and ${label === null ? "no --label" : `--label ${label}`}. Give the same`,
      );
    this.state = session.state;
    if (labels && !session.written.includes(this.#written)) this.edited = labels;
  }

  /** Returns once both files are on the disk. */
  save(state: LearnerState, csv: string): void {
    const bytes = Buffer.from(csv);
    const session: Session = { subject: this.#subject, written: [digestOf(bytes), this.#written], state };
    replace(this.sessionPath, JSON.stringify(session));
    replace(this.#path, bytes);
    this.#written = session.written[0];
  }

  /** Keeps what `save` would overwrite, and returns where. */
  keepEdited(edited: Uint8Array): string {
    const path = this.#path.replace(/(\.csv)?$/i, `.edited-${digestOf(edited).slice(0, 6)}.csv`);
    replace(path, edited);
    return path;
  }
}

function parseSession(json: string): Session | undefined {
  try {
    const session = JSON.parse(json) as Session;
    return isRecord(session.subject) && isRecord(session.state?.settings) && Array.isArray(session.written)
      ? session
      : undefined;
  } catch {
    return undefined;
  }
}

/** Whenever the process or the power fails, the file is whole: the old one or the new. The lock makes the draft's name safe. */
function replace(path: string, content: string | Uint8Array): void {
  withFileError(`Cannot write ${path}`, () => {
    const draft = getDraftPath(path);
    // A stale draft may be a link, which must not be written through.
    rmSync(draft, { force: true });
    writeFileSync(draft, content, { flag: "wx", flush: true, mode: statSync(path, { throwIfNoEntry: false })?.mode });
    renameSync(draft, path);
    // Windows cannot open a folder.
    if (process.platform === "win32") return;
    const folder = openSync(dirname(path), "r");
    fsyncSync(folder);
    closeSync(folder);
  });
}

// An output is written to a hidden partial file beside it, which is then renamed.
import { lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { crc32 } from "node:zlib";

/** With 4 bytes a character, this keeps a partial file's name under the usual limit of 255 bytes. */
const MAX_STEM_LENGTH = 40;
/** As in Linux. */
const MAX_LINK_COUNT = 40;

/** The absolute path that writing to `output` creates or replaces. It follows links, also those to a missing file. */
export function resolveOutputPath(output: string): string {
  let path = output;
  for (let linkCount = 0; linkCount < MAX_LINK_COUNT; linkCount++) {
    path = join(realpathSync.native(dirname(path)), basename(path));
    if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) break;
    const linkTarget = readlinkSync(path);
    // `join` would collapse ".." before the links in front of it are resolved.
    path = isAbsolute(linkTarget) ? linkTarget : dirname(path) + sep + linkTarget;
  }
  return path;
}

export function createPartPath(target: string): string {
  return join(dirname(target), `${getPartPrefix(target)}${process.pid}-${process.hrtime.bigint()}.part`);
}

/** The partial files of `target` whose process has ended. Call it before this process writes one. */
export function listStaleParts(target: string): string[] {
  const [directory, prefix] = [dirname(target), getPartPrefix(target)];
  return readdirSync(directory)
    .filter((name) => {
      const pid = name.startsWith(prefix) ? Number(/^(\d+)-\d+\.part$/.exec(name.slice(prefix.length))?.[1]) : NaN;
      // In a container, each run may get the pid of the one before.
      return pid > 0 && (pid === process.pid || !isProcessRunning(pid));
    })
    .map((name) => join(directory, name));
}

export function isProcessRunning(pid: number): boolean {
  try {
    // Signal 0 tests for the process without affecting it.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function getPartPrefix(target: string): string {
  const name = basename(target);
  const stem = name.slice(0, MAX_STEM_LENGTH).toWellFormed();
  return `.${stem}${stem === name ? "" : crc32(name).toString(16)}.`;
}

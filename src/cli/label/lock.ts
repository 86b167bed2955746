import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { RarefitError } from "../../data/errors.ts";
import { isProcessRunning } from "../part-file.ts";

/**
 * Keeps other processes from labelling into `path` until this one ends. Each announces itself before it looks for
 * others, so two cannot both get in, and the lock of a killed process stops nobody.
 */
export function lock(path: string): void {
  const [folder, prefix] = [dirname(path), `.${basename(path)}.lock-`];
  const own = join(folder, prefix + process.pid);
  writeFileSync(own, "");
  process.once("exit", () => rmSync(own, { force: true }));
  for (const name of readdirSync(folder)) {
    const pid = name.startsWith(prefix) ? Number(name.slice(prefix.length)) : NaN;
    if (!(pid > 0) || pid === process.pid) continue;
    if (isProcessRunning(pid)) {
      throw new RarefitError(
        "INVALID_FILE",
        `Process ${pid} is labelling into ${basename(path)} already. Quit it first. If that is not rarefit, delete ${join(folder, name)}.`,
      );
    }
    rmSync(join(folder, name), { force: true });
  }
}

// Runs the examples of the manual as they stand.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { transformSync } from "esbuild";
import { COMMAND } from "./command.ts";

export const PAGES = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export function examplesOf(page, language) {
  const blocks = readFileSync(page, "utf8").matchAll(/^```(\w*)\n([^]*?)^```$/gm);
  return [...blocks].filter(([, given]) => given === language).map((block) => block[2]);
}

const AsyncFunction = async function () {}.constructor;

/** `load` answers imports, and `given` holds what the page takes for granted. */
export function runExample(code, load, given) {
  const withoutImports = code.replace(
    /^import (?:\* as )?(\{[^}]*\}|\w+) from (".*");$/gm,
    (_, names, from) => `const ${names} = await load(${from});`,
  );
  const scope = { ...given, load, console: { log: (...values) => values.map(String) } };
  const body = transformSync(withoutImports, { loader: "ts" }).code;
  return AsyncFunction(...Object.keys(scope), `{\n${body}\n}`)(...Object.values(scope));
}

/** Runs the lines of a shell example in `folder`, with `rarefit` on the path. */
export function runCommands(code, folder, env = {}) {
  writeFileSync(`${folder}/rarefit`, `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n`, { mode: 0o755 });
  const { status, stderr } = spawnSync("bash", ["-e", "-o", "pipefail", "-c", code], {
    cwd: folder,
    env: { ...process.env, ...env, PATH: `${folder}:${process.env.PATH}` },
    encoding: "utf8",
  });
  return status === 0 ? "succeeded" : `${code}\n${stderr}`;
}

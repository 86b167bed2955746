// Python serves only as a peer in benchmarks, as the source of fixtures, and to export models for tests.
// .python-version is 3.14 because TensorFlow and onnxruntime have no build for 3.15.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The neural peers and the exporter take gigabytes, so they have environments of their own. */
export type PeerSet = "classic" | "neural";

const ENVIRONMENTS: Record<PeerSet | "export", { directory: string; installs: string[][] }> = {
  classic: {
    directory: ".venv",
    installs: [
      ["-r", "bench/peers/requirements.txt"],
      // sklearn-compat declares that it needs a scikit-learn older than 1.10, but works with it.
      ["--no-deps", "imbalanced-learn==0.14.2", "sklearn-compat==0.1.6"],
      // Their own requirements add TensorFlow and an old skorch, which only their deep learning needs.
      ["--no-deps", "smote-variants==1.0.1", "modAL-python==0.4.2.1"],
    ],
  },
  neural: { directory: ".venv-neural", installs: [["-r", "bench/peers/neural-requirements.txt"]] },
  export: {
    directory: ".venv-models",
    installs: [["optimum-onnx[onnxruntime]==0.1.0", "torch==2.16.*", "sentencepiece"]],
  },
};

const GENSIM_VERSION = "4.4.0";

const run = (command: string, args: string[]) => execFileSync(command, args, { stdio: "inherit" });

/** Installs a set of packages unless it is installed, and returns its interpreter. */
export function preparePython(set: PeerSet | "export" = "classic"): string {
  const { directory, installs } = ENVIRONMENTS[set];
  const python = process.platform === "win32" ? `${directory}/Scripts/python.exe` : `${directory}/bin/python`;
  if (!existsSync(python)) run("python3", ["-m", "venv", directory]);
  // uv downloads and unpacks PyTorch's 5 GB in parallel.
  run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv"]);
  for (const args of installs) installPackages(python, args);
  if (set === "neural") installGensim(python);
  return python;
}

/** Without bytecode, a script that is timed with its imports could take seconds longer. */
function installPackages(python: string, args: string[]): void {
  run(python, ["-m", "uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", python, ...args]);
}

/** gensim has no wheel for Python 3.14, and its generated C does not compile there. Without that C, the build runs Cython. */
function installGensim(python: string): void {
  if (spawnSync(python, ["-c", "import gensim"]).status === 0) return;
  using directory = mkdtempDisposableSync(join(tmpdir(), "gensim-"));
  const { path } = directory;
  run(python, [
    "-m",
    "pip",
    "download",
    "--quiet",
    "--no-deps",
    "--no-binary",
    "gensim",
    "-d",
    path,
    `gensim==${GENSIM_VERSION}`,
  ]);
  const source = join(path, `gensim-${GENSIM_VERSION}`);
  run("tar", ["-xf", `${source}.tar.gz`, "-C", path, "--exclude", "*.c", "--exclude", "*.cpp"]);
  // The archive lacks this module's source. It computes edit distances, which no benchmark uses.
  writeFileSync(join(source, "gensim/similarities/fastss.pyx"), "FastSS = editdist = None\n");
  installPackages(python, [source]);
}

// Bundles each src/<folder>/thread.ts into a string, from which helper threads start with no file to locate.
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";

/** A helper starts no helpers of its own. */
const withoutThreads: Plugin = {
  name: "without-threads",
  setup(bundler) {
    bundler.onResolve({ filter: /generated\/\w+-thread\.ts$/ }, () => ({ path: "script", namespace: "empty" }));
    bundler.onLoad({ filter: /./, namespace: "empty" }, () => ({ contents: 'export const script = "";' }));
  },
};

const kernels = await Promise.all(
  readdirSync("assembly")
    .filter((name) => existsSync(`assembly/${name}/index.ts`))
    .map(async (name) => ({ name, ...((await import(`../src/wasm/generated/${name}.ts`)) as { base64: string }) })),
);

/** A module that exports `script`. It imports the kernels that the script embeds, so that a bundle holds each once. */
function createScriptModule(script: string): string {
  let expression = JSON.stringify(script);
  const imports = kernels
    .filter(({ base64 }) => script.includes(base64))
    .map(({ name, base64 }, index) => {
      expression = expression.replace(base64, `" + kernel${index} + "`);
      return `import { base64 as kernel${index} } from "./${name}.ts";\n`;
    });
  return `${imports.join("")}export const script: string = ${expression};`;
}

for (const folder of readdirSync("src").filter((name) => existsSync(`src/${name}/thread.ts`))) {
  const { outputFiles } = await build({
    entryPoints: [`src/${folder}/thread.ts`],
    bundle: true,
    minify: true,
    write: false,
    plugins: [withoutThreads],
  });
  writeFileSync(
    `src/wasm/generated/${folder}-thread.ts`,
    `// Generated from src/${folder}/thread.ts by scripts/build-threads.ts.
${createScriptModule(outputFiles[0].text)}`,
  );
}

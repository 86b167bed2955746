import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { RarefitError } from "../data/errors.ts";

export interface StudioFlags {
  readonly port: number;
  readonly json?: boolean;
  readonly seed: number;
  readonly threads?: number;
}

const FOLDER = fileURLToPath(new URL("../studio/", import.meta.url));
const TYPES: Partial<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

export async function runStudio({ port, json, seed, threads }: StudioFlags): Promise<void> {
  const server = createServer(pageServer());
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const problem = code === "EADDRINUSE" ? "it is in use, perhaps by another studio" : message.replace(/\.$/, "");
    throw new RarefitError("INVALID_OPTION", `Cannot serve on port ${port}: ${problem}. Choose another with --port.`);
  }
  const bound = server.address() as AddressInfo;
  const url = new URL(`http://${bound.address}:${bound.port}/`);
  for (const [name, value] of Object.entries({ seed, threads })) if (value) url.searchParams.set(name, String(value));
  console.log(json ? JSON.stringify({ url }) : `The studio is at ${url.href}\nPress Ctrl-C to stop it.`);
}

/** A request is looked up in the list of the page's files, and never becomes a path. */
function pageServer(): RequestListener {
  const names = readdirSync(FOLDER, { recursive: true, encoding: "utf8" }).filter((name) => TYPES[extname(name)]);
  const files = new Map(
    names.map((name) => [
      `/${name.replaceAll(sep, "/")}`,
      { type: TYPES[extname(name)], bytes: readFileSync(join(FOLDER, name)) },
    ]),
  );
  return ({ method, url = "" }, response) => {
    const [path] = url.split("?");
    const file = files.get(path === "/" ? "/index.html" : path);
    if (method !== "GET" && method !== "HEAD") return response.writeHead(405, { allow: "GET, HEAD" }).end();
    if (!file) return response.writeHead(404).end("Not found");
    // The name of an asset holds a hash of its content.
    const caching = path.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache";
    return response.writeHead(200, { "content-type": file.type, "cache-control": caching }).end(file.bytes);
  };
}

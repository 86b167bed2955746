import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { inspect } from "node:util";
import { Queue } from "bullmq";
import { describe, test } from "vitest";
import { connectQueue, startWorker } from "../../dist/queue/index.js";
import { PREFIX, QUEUE_NAME } from "../../dist/queue/server.js";
import { encode, Shelf } from "../../dist/queue/shelf.js";
import { compare } from "../../dist/workflow/index.js";
import { cluster, COMPARE, csvOf, freePort, withoutSeconds } from "./cluster.ts";

async function expectLocalResult(expect, { rarefit, leftovers }, client) {
  const { stdout, stderr, status } = await client.ended;
  expect([status, stderr]).toEqual([0, expect.not.stringContaining("error")]);
  expect(withoutSeconds(stdout)).toBe(withoutSeconds((await rarefit(COMPARE).ended).stdout));
  await expect.poll(leftovers).toEqual([]);
}

async function expectFailure(expect, { ended }, message, status = 1) {
  expect(await ended).toEqual({ status, stdout: "", stderr: expect.stringMatching(message) });
}

/** A copy of the package under another version, without some of its dependencies. */
function installed(path, version, without = []) {
  mkdirSync(path("copy/node_modules"), { recursive: true });
  cpSync("dist", path("copy/dist"), { recursive: true });
  writeFileSync(path("copy/package.json"), JSON.stringify({ type: "module", version }));
  for (const name of readdirSync("node_modules").filter((each) => !without.includes(each)))
    symlinkSync(resolve("node_modules", name), path(`copy/node_modules/${name}`));
  return path("copy/dist/cli/main.js");
}

describe.concurrent("workers", () => {
  test("a job that kills every worker ends in an error", async (context) => {
    const { worker, queued, leftovers, rarefit } = await cluster(context);
    await rarefit("train in.csv --label kind --model logistic-regression -o model").ended;
    const client = queued("predict model in.csv -o out.csv --patience 60");
    for (let deaths = 0; deaths < 3; deaths++) await (await worker({ fault: "kill" })).ended;
    await worker({ fault: "kill" });
    await expectFailure(context.expect, client, /^error: 3 workers died on one job/);
    await context.expect.poll(leftovers).toEqual([]);
  });

  test("kill -9 in the middle of a job loses nothing", async (context) => {
    const place = await cluster(context);
    const doomed = await place.worker({ fault: 100 });
    const client = place.queued(COMPARE);
    await doomed.says("mid-job");
    doomed.kill("SIGKILL");
    await place.worker();
    await expectLocalResult(context.expect, place, client);
  });

  test("a worker that is blocked for twice the life of its lock keeps its job", async (context) => {
    const place = await cluster(context);
    const busy = await place.worker({ fault: 12 });
    const client = place.queued(COMPARE);
    await busy.says("mid-job");
    const other = await place.worker();
    await expectLocalResult(context.expect, place, client);
    context.expect(busy.said.stdout).toMatch(/Job 0 of run \w+ took/);
    context.expect(other.said.stdout).not.toContain("Job 0");
  });

  test("SIGTERM lets the job finish, and the client says when all workers have left", async (context) => {
    const { worker, queued, leftovers } = await cluster(context);
    const leaving = await worker({ fault: 2 });
    const client = queued(`${COMPARE} --patience 2`);
    await leaving.says("mid-job");
    leaving.kill("SIGTERM");
    const stdout = context.expect.stringMatching(/Finishing.*\nJob 0 of run \w+ took.*\n$/);
    context.expect(await leaving.ended).toEqual({ status: 0, stdout, stderr: "" });
    await expectFailure(context.expect, client, /has had no worker for this run for 2 seconds/);
    context.expect(await leftovers()).toEqual([]);
  });

  test("a thread that dies fails its job, and the worker goes on", async (context) => {
    const { worker, queued } = await cluster(context);
    await worker({ fault: "crash" });
    for (let run = 0; run < 2; run++)
      await expectFailure(context.expect, queued(COMPARE), /thread died \(out of luck\)/);
  });

  test("no worker, or only one of another version, gets a message", async (context) => {
    const place = await cluster(context);
    const { expect } = context;
    await expectFailure(expect, place.queued(`${COMPARE} --patience 1`), /no worker.*Start one with "rarefit worker"/);
    const old = await place.worker({ command: installed(place.path, "0.0.1") });
    await expectFailure(expect, place.queued(`${COMPARE} --patience 1`), /no worker.*1 worker of rarefit "0.0.1"/);
    await place.worker();
    const client = place.queued(COMPARE);
    await expectLocalResult(expect, place, client);
    expect(client.said.stderr).toContain('note: 1 worker of rarefit "0.0.1" cannot help');
    expect(old.said.stdout).not.toContain("Job");
  });

  test("malformed jobs fail, and the worker goes on", async (context) => {
    const place = await cluster(context);
    const { redis } = place;
    const jobs = new Queue(QUEUE_NAME, { connection: redis, prefix: PREFIX });
    await redis.hset(jobs.toKey((await jobs.add("request", {})).id), "data", "{not json");
    for (const data of ["text", { run: "*", job: 0 }]) await jobs.add("request", data);
    const candidates = [{ index: 0, spec: { name: "constructor", options: {} } }];
    const settings = [
      { task: "other" },
      { task: "folds" },
      { task: "folds", setting: { candidates, folds: [] } },
      { task: "predictions", setting: new Uint8Array(9) },
    ];
    const shelves = [];
    for (const bytes of [Buffer.from("junk"), ...settings.map(encode)]) {
      const shelf = new Shelf(redis);
      await shelf.create();
      await shelf.put("setting", bytes);
      await shelf.put("request 0", encode({ candidates: [0], folds: [], place: 0 }));
      await jobs.add("request", { run: shelf.run, job: 0 });
      shelves.push(shelf);
    }
    await (await place.worker()).says(/(A job was malformed.\n){3}(Job 0 of run \w+ failed with \w+.\n){5}/);
    for (const shelf of shelves) await shelf.destroy();
    await expectLocalResult(context.expect, place, place.queued(COMPARE));
  });
});

describe.concurrent("clients", () => {
  test("Ctrl-C takes the data off the server, and stops the worker's job", async (context) => {
    const { worker, queued, leftovers, path } = await cluster(context);
    writeFileSync(path("large.csv"), csvOf([100_000, 5000]));
    const busy = await worker();
    const client = queued("compare large.csv --label kind --model random-forest,bagging --remedy smote,bagging");
    await context.expect.poll(leftovers).toContainEqual(context.expect.stringMatching(/:active$/));
    client.kill("SIGINT");
    await expectFailure(context.expect, client, /^$/, 130);
    context.expect((await leftovers()).join()).not.toContain(":run:");
    await busy.says("was dropped");
    await context.expect.poll(leftovers).toEqual([]);
  });

  test("the data's expiry is renewed while the client lives, and removes all once it is killed", async (context) => {
    const { worker, queued, leftovers, redis } = await cluster(context);
    const { expect } = context;
    const busy = await worker({ fault: 5 });
    const client = queued(COMPARE);
    await busy.says("mid-job");
    const [key] = await redis.keys("rarefit:run:*");
    await redis.expire(key, 20);
    await expect.poll(() => redis.ttl(key)).toBeGreaterThan(20);
    client.kill("SIGKILL");
    await client.ended;
    // Only ever shortens an expiry that is there.
    expect(await redis.expire(key, 1, "XX")).toBe(1);
    await expect.poll(leftovers).toEqual([]);
  });

  test("without bullmq, the message says what to install", async (context) => {
    const { rarefit, path, url } = await cluster(context);
    const command = installed(path, "0.0.1", ["bullmq"]);
    await expectFailure(
      context.expect,
      rarefit(`worker --queue ${url}`, {}, command),
      /npm install bullmq@6 ioredis@6/,
    );
    context.expect((await rarefit(COMPARE, {}, command).ended).status).toBe(0);
  });
});

describe.concurrent("servers", () => {
  for (const signal of ["SIGKILL", "SIGSTOP"]) {
    test(`a server that gets ${signal} mid-run ends the run, and a worker can still stop`, async (context) => {
      const { worker, queued, server } = await cluster(context);
      const busy = await worker({ fault: 4 });
      const client = queued(`${COMPARE} --patience 2`);
      await busy.says("mid-job");
      const idle = await worker();
      server.kill(signal);
      await expectFailure(context.expect, client, /^error: The queue's server at 127.0.0.1:\d+ has not answered for 2/);
      await expectFailure(context.expect, queued(COMPARE), /cannot be reached \(ECONNREFUSED\)|does not answer/);
      for (const { kill } of [busy, idle]) kill("SIGTERM");
      for (const { ended } of [busy, idle]) context.expect(await ended).toMatchObject({ status: 0, stderr: "" });
    });
  }

  test("a server that restarts empty ends the run, and its workers return", async (context) => {
    const place = await cluster(context);
    const busy = await place.worker({ fault: 2 });
    const client = place.queued(COMPARE);
    await busy.says("mid-job");
    place.server.kill("SIGKILL");
    await busy.says("Lost the server");
    await place.serve();
    await expectFailure(context.expect, client, /has lost/);
    await expectLocalResult(context.expect, place, place.queued(COMPARE));
  });

  test("connections that break mid-run are restored", async (context) => {
    const place = await cluster(context);
    const busy = await place.worker({ fault: 1 });
    const client = place.queued(COMPARE);
    await busy.says("mid-job");
    await place.redis.client("KILL", "TYPE", "normal");
    await expectLocalResult(context.expect, place, client);
  });

  test("a full server gets a message", async (context) => {
    const { worker, queued, redis, leftovers } = await cluster(context);
    const busy = await worker({ fault: 2 });
    const client = queued(COMPARE);
    await busy.says("mid-job");
    await redis.config("SET", "maxmemory", "1");
    await expectFailure(context.expect, client, /has run out of memory/);
    await redis.config("SET", "maxmemory", "0");
    await context.expect.poll(leftovers).toEqual([]);
  });

  test("a wrong address or password gets a message that holds no credentials", async (context) => {
    const { port, url, rarefit, redis } = await cluster(context);
    const { expect } = context;
    const at = `127.0.0.1:${port}`;
    await redis.acl("SETUSER", "guest", "on", ">s3cret", "+@all", "~other:*");
    for (const [given, message] of [
      [`redis://:s3cret@127.0.0.1:${await freePort()}`, /cannot be reached \(ECONNREFUSED\)/],
      [`redis://:s3cret@${at}`, /did not accept the user name and password/],
      [`redis://${at}`, /needs a password/],
      [`redis://guest:s3cret@${at}`, /does not allow this user/],
      [`${url}/99`, /no database of the number/],
      [url.replace("redis", "rediss"), /cannot be reached|does not answer/],
      ...[
        `http://:s3cret@${at}`,
        `:s3cret@${at}`,
        `redis://:s3cret/w0rd@${at}`,
        `redis://s3cret#w0rd@${at}`,
        `redis://:s3cret%@${at}`,
        `redis://${at}?password=s3cret`,
        undefined,
      ].map((each) => [each, /URL must have the form/]),
    ]) {
      for (const error of await Promise.all(
        [connectQueue, startWorker].map((call) => call(given).catch((thrown) => thrown)),
      )) {
        expect([error.name, error.message]).toEqual(["RarefitError", expect.stringMatching(message)]);
        expect(inspect(error, { depth: 9, showHidden: true })).not.toMatch(/s3cret|w0rd/);
      }
    }
    await expect(compare([[1]], [1], { queue: url })).rejects.toThrow(/and not the URL itself\.$/);
    await expectFailure(expect, rarefit(`worker --queue redis://:s3cret@${at}`), /^error: .*did not accept.*\n$/);
    await expectFailure(expect, rarefit(`${COMPARE} --qeueu=${url}`), /unknown option/, 2);
    await expectFailure(expect, rarefit(`compare ${url} --label kind`), /Cannot read/);
  });
});

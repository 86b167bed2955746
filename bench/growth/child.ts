// Measures one case, in a process of its own so that the peak of memory is that case's.
import { type Cost, type Growth, LEAST_SIZE, leastOf } from "./case.ts";
import { CASES } from "./cases.ts";

const [LEAST_MILLISECONDS, MOST_SIZE] = [10, 10_007];
const { prepare } = CASES.find(({ name }) => name === process.argv[2])!;
const resting = process.resourceUsage().maxRSS;

async function measure(size: number): Promise<Cost> {
  const call = await prepare(size);
  globalThis.gc!();
  const milliseconds = await leastOf(async () => {
    const began = process.cpuUsage();
    await call();
    const { user, system } = process.cpuUsage(began);
    return (user + system) / 1000;
  });
  return { milliseconds, megabytes: ((process.resourceUsage().maxRSS - resting) * 1024) / 1e6 };
}

let size = LEAST_SIZE;
// The first calls pay for loading and compiling.
await measure(size);
let small = await measure(size);
while (small.milliseconds < LEAST_MILLISECONDS && size < MOST_SIZE) {
  size = Math.min(MOST_SIZE, size * (small.milliseconds < LEAST_MILLISECONDS / 4 ? 4 : 2) + 1);
  small = await measure(size);
}
const large = await measure(10 * size);
// Only now is all of the code compiled.
const milliseconds = Math.min(small.milliseconds, (await measure(size)).milliseconds);
console.log(JSON.stringify({ size, small: { ...small, milliseconds }, large } satisfies Growth));

import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `condition` holds, and throws an error that names `what` if time runs out. */
export async function waitFor(
  what: string,
  condition: () => boolean | Promise<boolean>,
  timeoutMs = 30_000,
): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  while (!(await condition())) {
    if (performance.now() > deadline) throw new Error(`Gave up after ${timeoutMs} ms waiting for ${what}.`);
    await sleep(10);
  }
}

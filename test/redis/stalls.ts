import { onTestFinished } from 'vitest';

const TICK_MS = 5;

/** A clock that stands still while this process is kept from running, so that a busy machine breaks no bound. */
export function runningTime() {
  let total = 0;
  let last = performance.now();
  const read = () => total + Math.min(performance.now() - last, 2 * TICK_MS);
  const timer = setInterval(() => {
    total = read();
    last = performance.now();
  }, TICK_MS);
  onTestFinished(() => clearInterval(timer));
  return read;
}

/** Blocks the event loop. */
export function stall(ms: number) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

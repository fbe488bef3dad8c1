import { executionAsyncResource } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';

const kept: object[] = [];

/** Turns off, for threads that start from now on, what in V8 reacts to the turns and not to the work. */
export function steadyNewThreads(): void {
  // No compiler runs late, or in another's turn.
  setFlagsFromString('--no-concurrent-recompilation');
  // A thread that waits for its turn is not taken for idle, and shrunk.
  setFlagsFromString('--no-memory-reducer');
  // In short turns V8 can come to take a request's objects for long-lived, which doubles a request's cost.
  setFlagsFromString('--no-allocation-site-pretenuring');
}

/** Keeps one tick alive. A full collection that finds none can leave `nextTick` slower in this thread for good. */
export function steadyNextTick(): void {
  process.nextTick(() => kept.push(executionAsyncResource()));
}

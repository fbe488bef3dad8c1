import { performance } from 'node:perf_hooks';
import type { Deadline } from 'headgate/store';
import { TryAgainError } from './driver.js';

/** Node's timers as they were when this module loaded, so that a test's fake timers do not hold up the database. */
export const { setImmediate, setTimeout, clearTimeout }: typeof import('node:timers') =
  process.getBuiltinModule('node:timers');

const { nextTick } = process;
const resolved = Promise.resolve();

/** Calls `wake` in a microtask, at less cost than `queueMicrotask`. */
export function soon(wake: () => void): void {
  void resolved.then(wake);
}

/** Calls `wake` once every promise callback that is due has run, which is when a tick that one of them adds runs. */
export function afterMicrotasks(wake: () => void): void {
  soon(() => nextTick(wake));
}

/** The pause before a call that met a lock is made again. */
export const RETRY_MS = 1;

/** A deadline for work that the store does on its own account. */
export function deadlineAfter(ms: number): Deadline {
  const startedAt = performance.now();
  return { leftMs: (): number => Math.max(0, ms - (performance.now() - startedAt)) };
}

/** Waits without keeping the process alive. The limiter does that for as long as a caller is waiting. */
export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => void setTimeout(resolve, ms).unref());
}

/** Repeats a call for as long as it throws a `TryAgainError` and the deadline has not passed. */
export async function retrying<Result>(
  deadline: Deadline,
  call: () => Result | Promise<Result>,
): Promise<Result> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof TryAgainError) || deadline.leftMs() <= 0) throw error;
    }
    await pause(RETRY_MS);
  }
}

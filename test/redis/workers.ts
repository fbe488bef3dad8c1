import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Policy } from 'headgate';
import { onTestFinished } from 'vitest';
import { times } from './fixture.js';

export interface Answer {
  allowed: boolean;
  reason?: string;
  degraded: boolean;
}

/** Starts processes that run the build, and resolves once all are connected. */
export function startWorkers(
  count: number,
  setup: { port: number; prefix: string; policies: Policy | Policy[] },
) {
  return times(count, async () => {
    const child = fork(join(__dirname, 'worker.cjs'), [JSON.stringify(setup)], { execArgv: [] });
    const exited = once(child, 'exit');
    const waiting: ((value: never) => void)[] = [];
    child.on('message', ({ id, value }: { id: number; value: never }) => waiting[id]?.(value));
    const worker = {
      call: <Value = Answer[]>(action: string, ...args: unknown[]) =>
        new Promise<Value>((resolve, reject) => {
          child.send({ id: waiting.push(resolve) - 1, action, args });
          exited.then(() => reject(new Error(`The worker exited during '${action}'.`)));
        }),
      async kill() {
        child.kill('SIGKILL');
        await exited;
      },
    };
    onTestFinished(worker.kill);
    await worker.call('ready');
    return worker;
  });
}

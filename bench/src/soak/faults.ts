import { setTimeout as sleep } from 'node:timers/promises';
import type { RedisServer, TcpProxy } from '@headgate/rig';

const FAULT_MS = 1500;
const CALM_MS = 4000;

/** Breaks Redis in each way in turn, for `durationMs`, and leaves it healthy. */
export async function injectFaults(redis: RedisServer, proxy: TcpProxy, durationMs: number): Promise<void> {
  const nothing = (): void => {};
  const faults: [begin: () => unknown, end: () => unknown][] = [
    [() => redis.freeze(), () => redis.thaw()],
    [() => redis.kill(), () => redis.restart()],
    [() => proxy.partition(), () => proxy.heal()],
    [() => proxy.dropNextReply(), nothing],
    [() => proxy.delay({ replyMs: 260 }), () => proxy.delay({})],
    [() => redis.command('SCRIPT', 'FLUSH'), nothing],
  ];
  for (let round = 0; (round + 1) * (FAULT_MS + CALM_MS) < durationMs; round++) {
    const [begin, end] = faults[round % faults.length] ?? [nothing, nothing];
    await sleep(CALM_MS);
    await begin();
    await sleep(FAULT_MS);
    await end();
  }
}

import { randomUUID } from 'node:crypto';
import { type RedisServer, startRedis, waitFor } from '@headgate/rig';
import { createLimiter, type Limiter, type LimiterOptions } from 'headgate';
import { redisStore } from 'headgate/redis';
import { NotAppliedError, Op, type SharedStore } from 'headgate/store';
import { manualClock } from 'headgate/testing';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, onTestFinished } from 'vitest';

let server: RedisServer;
let redis: Redis;

beforeAll(async () => {
  server = await startRedis();
  redis = new Redis(server.port, server.host);
});

afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

/** Instances that share a real Redis and a manual clock. Each one's line to Redis can be cut. */
export function fleet(policies: LimiterOptions['policies'], settings: Partial<LimiterOptions> = {}) {
  const clock = manualClock('2030-01-15T00:00:00Z');
  const store = redisStore(redis, { prefix: `${randomUUID()}:`, clock }) as SharedStore;
  const underWay = new Set<Promise<unknown>>();

  function join() {
    const line = { cut: false, calls: 0, refills: 0 };
    const down = () => Promise.reject(new NotAppliedError('unsent', 'The line is cut.'));
    const watched: SharedStore = {
      ...store,
      probe: (deadline) => (line.cut ? down() : store.probe(deadline)),
      apply(stack, deadline) {
        line.calls++;
        if (stack[0]?.op === Op.Lease) line.refills++;
        if (line.cut) return down();
        const call = store.apply(stack, deadline);
        underWay.add(call);
        void call.then(() => underWay.delete(call));
        return call;
      },
    };
    const logger = { info() {}, warn() {}, error() {} };
    const limiter = createLimiter({
      policies,
      store: watched,
      clock,
      storeTimeout: '20s',
      logger,
      ...settings,
    });
    onTestFinished(() => limiter.close());
    return Object.assign(limiter, { line });
  }

  const observer = join();
  const settled = () => waitFor('the calls to Redis', () => underWay.size === 0);
  return {
    clock,
    join,
    settled,
    /** What Redis has charged to a policy, spent or only held. */
    async charged(policy = 'api', who = 'k') {
      await settled();
      const [usage] = await observer.usage(who, { policies: [policy] });
      return (usage?.limit ?? 0) - (usage?.remaining ?? 0);
    },
  };
}

/** Sends requests one after another, and counts those admitted. */
export async function admitted(
  limiter: Limiter,
  count: number,
  ...request: Parameters<Limiter['consume']> | []
) {
  let passed = 0;
  for (let sent = 0; sent < count; sent++)
    if ((await limiter.consume(request[0] ?? 'k', request[1])).allowed) passed++;
  return passed;
}

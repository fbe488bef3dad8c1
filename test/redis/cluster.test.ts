import { type RedisCluster, type RedisServer, startCluster, waitFor } from '@headgate/rig';
import { createLimiter, type Limiter, type Policy } from 'headgate';
import { manualClock } from 'headgate/testing';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Head } from '../../packages/redis/src/format.js';
import {
  admitted,
  CLUSTERS,
  commandCounts,
  connectCluster,
  instance,
  MID_MONTH,
  newPrefix,
  times,
  used,
} from './fixture.js';

let cluster: RedisCluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster.stop());

const connect = (Client?, options?) => connectCluster(cluster, Client, options);
const keysOn = (node: RedisServer, pattern: string) => node.command<string[]>('KEYS', pattern);

test.each(CLUSTERS)(
  'keys spread over the nodes, with ioredis $version and a keyPrefix',
  async ({ Client }) => {
    const prefix = newPrefix();
    const policies = { name: 'api', limit: 5, window: '1h' } as const;
    const limiter = instance(connect(Client, { keyPrefix: 'app:' }), { policies, redis: { prefix } });
    expect(admitted(await times(900, (key) => limiter.consume(`${key}{${key}}`)))).toBe(900);
    for (const node of cluster.nodes) {
      const keys = await keysOn(node, `app:${prefix}*api:wc:[0-9]*`);
      expect(keys.length).toBeGreaterThan(240);
    }
    await limiter.override('api', { limit: 9, for: '1h', owner: 'support', reason: 'import' });
    expect(await limiter.overrides()).toHaveLength(1);
    expect(limiter.changes).toEqual([]);
  },
);

test('policies on one subject are one call on one node', async () => {
  const policies = [1, 5, 9].map((limit): Policy => ({ name: `p${limit}`, limit, window: '1h' }));
  const limiter = instance(connect(), { policies, redis: { prefix: newPrefix() } });
  await times(200, (key) => limiter.consume(key));
  const scripts = async () =>
    (await Promise.all(cluster.nodes.map(commandCounts))).reduce((sum, node) => sum + node.scripts, 0);
  const before = await scripts();
  expect(admitted(await times(10, () => limiter.consume('x')))).toBe(1);
  expect((await scripts()) - before).toBe(1);
  expect(await used(limiter, 'x')).toEqual([1, 1, 1]);
});

test('a stack by IP, user and all is never over a limit, and its refusals cost nothing', async () => {
  const redis = { prefix: newPrefix() };
  const limits = { ip: 25, user: 15, global: 100 };
  const policies = Object.entries(limits).map(
    ([by, limit]): Policy => ({ name: by, by, limit, window: '1h' }),
  );
  const limiters = CLUSTERS.map(({ Client }) => instance(connect(Client), { policies, redis }));
  const served: { ip: string; user: string }[] = [];
  await times(16, async (caller) => {
    for (let count = 0; count < 40; count++) {
      const who = { ip: `192.0.2.${(caller + count) % 5}`, user: `u${(caller * 3 + count) % 8}` };
      if ((await limiters[caller % 2]?.consume(who))?.allowed) served.push(who);
    }
  });
  expect(served.length).toBeGreaterThan(50);
  for (const who of served) {
    const counts = [
      served.filter(({ ip }) => ip === who.ip).length,
      served.filter(({ user }) => user === who.user).length,
      served.length,
    ];
    expect(await used(limiters[0] as never, who)).toEqual(counts);
    for (const [at, limit] of Object.values(limits).entries()) expect(counts[at]).toBeLessThanOrEqual(limit);
  }
  expect(limiters.flatMap(({ changes }) => changes)).toEqual([]);
});

test('a log that is read and written in parts counts as one in memory does', async () => {
  const [client, clock, prefix] = [connect(), manualClock(MID_MONTH), newPrefix()];
  const policies: Policy = { name: 'api', algorithm: 'sliding-log', limit: 80, window: 1000 };
  const memory = createLimiter({ policies, clock });
  const limiter = instance(client, { policies, clock, redis: { prefix, clock } });
  const callers = Array.from({ length: 12 }, (_, index) => `u${index}`);
  const play = async (side: Limiter, cost: number) => {
    const decisions = await Promise.all([...callers, ...callers].map((who) => side.consume(who, { cost })));
    const usage = await Promise.all(callers.map((who) => side.usage(who)));
    return [decisions.map(({ allowed, retryAfterMs }) => [allowed, retryAfterMs]), usage];
  };
  const trimmedOn = new Set<RedisServer>();
  for (let turn = 0; turn < 150; turn++) {
    clock.advance(20);
    const cost = turn % 10 === 9 ? 4 : 1;
    expect(await play(limiter, cost), `turn ${turn}`).toEqual(await play(memory, cost));
    if (turn % 10 > 0) continue;
    for (const node of cluster.nodes)
      for (const key of await keysOn(node, `${prefix}*api:wc:*`)) {
        if ((await client.getBuffer(key))?.[0] === Head.Trimmed.mark) trimmedOn.add(node);
        expect(await client.pttl(key)).toBeGreaterThan(0);
      }
  }
  expect(trimmedOn.size).toBe(cluster.nodes.length);
  expect(limiter.changes).toEqual([]);
});

/** Two quotas whose keys are on different nodes. `node` holds the tenant's. */
async function split(storeTimeout: number) {
  const prefix = newPrefix();
  const clock = manualClock(MID_MONTH);
  const policies = ['user', 'tenant'].map((by): Policy => ({ name: by, by, limit: 100, calendar: 'month' }));
  const options = { policies, clock, redis: { prefix, clock } };
  const limiter = instance(connect(), { ...options, storeTimeout });
  await times(100, (key) => limiter.consume({ user: key, tenant: key }));
  const [other, node] = cluster.nodes as [RedisServer, RedisServer];
  const firstOn = async (at: RedisServer, policy: string) =>
    (await keysOn(at, `${prefix}*}${policy}:*`))[0]?.split(':').at(-1);
  const who = { user: await firstOn(other, 'user'), tenant: await firstOn(node, 'tenant') };
  // A call to two nodes opens no breaker by itself, so the breakers do not show whether the usage has been sent.
  async function billed() {
    const witness = instance(connect(), options);
    await waitFor('the bill', async () => (await used(witness, who)).every((units) => units > 1));
    await limiter.close();
    return used(witness, who);
  }
  return { limiter, node, who, billed };
}

test('a stack that one node turns down is billed once on both', async () => {
  const { limiter, node, who, billed } = await split(10_000);
  await node.command('CONFIG', 'SET', 'maxmemory', '1');
  expect(await limiter.consume(who, { cost: 10 })).toMatchObject({ allowed: true, degraded: true });
  await node.command('CONFIG', 'SET', 'maxmemory', '0');
  expect(await billed()).toEqual([11, 11]);
});

test('a stack that times out on a frozen node is billed once on both', async () => {
  const { limiter, node, who, billed } = await split(1000);
  node.freeze();
  onTestFinished(() => node.thaw());
  expect(await limiter.consume(who, { cost: 10 })).toMatchObject({ allowed: true, degraded: true });
  node.thaw();
  expect(await billed()).toEqual([11, 11]);
});

test('with a node down, limits hold locally until it is back', async () => {
  const policies = { name: 'api', limit: 5, window: '1h' } as const;
  const limiters = CLUSTERS.map(({ Client }) =>
    instance(connect(Client), { policies, storeTimeout: '1s', redis: { prefix: newPrefix() } }),
  );
  await Promise.all(limiters.map((limiter) => times(50, (key) => limiter.consume(key))));
  const node = cluster.nodes[2] as RedisServer;
  await node.kill();
  await Promise.all(
    limiters.map(async (limiter) => {
      expect(admitted(await times(50, (key) => limiter.consume(key)))).toBe(50);
      expect(admitted(await times(8, () => limiter.consume('x')))).toBe(5);
    }),
  );
  await node.restart();
  for (const limiter of limiters) {
    await waitFor('the limiter to recover', () => limiter.changes.length > 1);
    expect(admitted(await times(50, (key) => limiter.consume(`new${key}`)))).toBe(50);
    expect(limiter.changes).toEqual(['degraded', 'recovered']);
  }
});

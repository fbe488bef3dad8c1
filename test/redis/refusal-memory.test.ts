import type { Limiter, Policy } from 'headgate';
import { manualClock } from 'headgate/testing';
import { expect, test } from 'vitest';
import { admitted, fleet, MID_MONTH, sharedRedis, times, used } from './fixture.js';

const server = sharedRedis();
const api: Policy = { name: 'api', limit: 10, window: '1m' };

/** The client `x` has spent `cost`, and has then been refused the same again. */
async function refused(policies: Policy | Policy[], cost: number | Record<string, number> = 10) {
  const clock = manualClock(MID_MONTH);
  const { a, b } = fleet(server, { policies, clock, redis: { clock } });
  const charge = await a.consume('x', { cost });
  expect((await a.consume('x', { cost })).allowed).toBe(false);
  const ask: (...args: Parameters<Limiter['consume']>) => Promise<object> = async (...args) => {
    const { calls } = a.stats().store;
    const { allowed, retryAfterMs, policy, degraded } = await a.consume(...args);
    return { allowed, retryAfterMs, policy, degraded, asked: a.stats().store.calls > calls };
  };
  return { a, b, clock, charge, ask };
}

test('a refusal is repeated from memory for a second, with a wait that runs down', async () => {
  const { ask, clock } = await refused(api);
  clock.advance(999);
  expect(await ask('x', { cost: 10 })).toMatchObject({ asked: false, retryAfterMs: 59_001, degraded: false });
  clock.advance(1);
  expect(await ask('x', { cost: 10 })).toMatchObject({ asked: true, retryAfterMs: 59_000 });
  expect(await ask('x', { cost: 10 })).toMatchObject({ asked: false, allowed: false });
});

test('it ends with the wait, where that is shorter', async () => {
  const { ask, clock } = await refused({ ...api, window: '300ms' });
  clock.advance(299);
  expect(await ask('x', { cost: 10 })).toMatchObject({ asked: false, retryAfterMs: 1 });
  clock.advance(1);
  expect(await ask('x', { cost: 10 })).toMatchObject({ allowed: true });
});

test('it is for one policy and key', async () => {
  const { ask } = await refused([api, { ...api, name: 'other', scope: 'route' }]);
  expect(await ask('y', { cost: 10 })).toMatchObject({ allowed: true });
  expect(await ask({ user: 'x' }, { cost: 10 })).toMatchObject({ allowed: true });
  expect(await ask('x', { cost: 10, policies: ['other'] })).toMatchObject({ allowed: true });
});

test('a smaller cost is asked for, and a larger one gets its own wait', async () => {
  const { ask } = await refused({ ...api, algorithm: 'token-bucket' }, 6);
  expect(await ask('x', { cost: 6 })).toMatchObject({ asked: false, retryAfterMs: 12_000 });
  expect(await ask('x', { cost: 8 })).toMatchObject({ retryAfterMs: 24_000 });
  expect(await ask('x', { cost: 1 })).toMatchObject({ allowed: true });
});

test('in a fixed window it covers every larger cost that could fit', async () => {
  const { ask } = await refused({ ...api, algorithm: 'fixed-window' }, 6);
  expect(await ask('x', { cost: 8 })).toMatchObject({ asked: false, retryAfterMs: 60_000 });
  expect(await ask('x', { cost: 11 })).toMatchObject({ allowed: false, retryAfterMs: undefined });
});

type Scene = Awaited<ReturnType<typeof refused>>;

test.each<[string, (scene: Scene) => unknown]>([
  ['refund', ({ charge }) => charge.refund()],
  ['lower total', ({ charge }) => charge.settle(0)],
  ['reset', ({ a }) => a.reset('x')],
  [
    'override',
    ({ a }) =>
      a.override('api', {
        identity: { client: 'x' },
        limit: 20,
        for: '1h',
        owner: 'support',
        reason: 'import',
      }),
  ],
  ['reload', ({ a }) => a.reload({ ...api, limit: 20 })],
])('a local %s clears it', async (_, change) => {
  const scene = await refused(api);
  await change(scene);
  expect(await scene.ask('x', { cost: 10 })).toMatchObject({ allowed: true });
});

test("another instance's reset is seen within a second", async () => {
  const { ask, b, clock } = await refused(api);
  await b.reset('x');
  clock.advance('1s');
  expect(await ask('x', { cost: 10 })).toMatchObject({ allowed: true });
});

test.each<Policy>([
  { name: 'api', algorithm: 'concurrency', limit: 1 },
  { ...api, limit: 1, count: 'failures' },
  { ...api, limit: 1, count: 'successes' },
])('it is not used for %j, which another instance may give back at any moment', async (policies) => {
  const { a, b } = fleet(server, { policies });
  const held = await b.consume('x');
  expect((await a.consume('x')).allowed).toBe(false);
  await held.refund();
  expect((await a.consume('x')).allowed).toBe(true);
});

test('attempts are charged while another policy refuses, until they are refused themselves', async () => {
  const { a, ask } = await refused(
    [
      { ...api, limit: 1 },
      { name: 'tries', limit: 5, window: '1h', count: 'attempts' },
    ],
    1,
  );
  expect(admitted(await times(2, () => a.consume('x')))).toBe(0);
  expect(await used(a, 'x')).toEqual([1, 4]);
  await times(2, () => a.consume('x'));
  expect(await ask('x')).toMatchObject({ asked: false, policy: 'tries' });
});

test('it does not hide the longer wait of a policy that has to be asked', async () => {
  const { ask } = await refused([api, { name: 'login', limit: 10, window: '1h', count: 'failures' }]);
  expect(await ask('x', { cost: 10 })).toMatchObject({ policy: 'login', retryAfterMs: 3_600_000 });
});

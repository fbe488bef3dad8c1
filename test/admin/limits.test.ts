import { createLimiter } from 'headgate';
import { manualClock } from 'headgate/testing';
import { expect, test } from 'vitest';
import { startAdmin } from './mounts.js';
import { sharedLimiter } from './shared-limiter.js';

const why = { for: '1h', owner: 'platform', reason: 'failover' };
const rate = { by: 'user', window: '1m' };
const policies = [
  { name: 'fixed', ...rate, limit: 100 },
  { name: 'plans', ...rate, limit: { default: 10, pro: 50 } },
  { name: 'bucket', ...rate, algorithm: 'token-bucket', limit: 10, burst: 20 },
  { name: 'seats', ...rate, limit: ({ seats = 1 }) => seats * 10 },
];

async function start() {
  const clock = manualClock();
  const limiter = createLimiter({ policies, clock });
  const limitOf = (policy, identity) => limiter.consumeSync(identity, { policies: [policy] }).limit;
  return { limiter, clock, limitOf, ...(await startAdmin({ limiter })) };
}

test.each([
  ['fixed', { factor: 5 }, 'body.factor'],
  ['fixed', { factor: 1.001 }, 'body.factor'],
  ['fixed', { limit: 101 }, 'body.limit'],
  ['plans', { limit: 50 }, 'body.limit'],
  ['bucket', { factor: 0.5, burst: 21 }, 'body.burst'],
  ['seats', { factor: 2 }, 'body.factor'],
])('a brake on %s with %j would raise a limit, and is refused', async (policy, change, path) => {
  const { limiter, api } = await start();
  expect(await api('override', { policy, everyone: true, ...change, ...why })).toMatchObject({
    status: 400,
    body: { path, message: expect.stringMatching(/^A brake cannot raise a limit/) },
  });
  expect(await limiter.overrides()).toEqual([]);
});

test("a brake's limit leaves lower limits as they are", async () => {
  const { api, limitOf } = await start();
  for (const policy of ['plans', 'seats'])
    await api('override', { policy, everyone: true, limit: 30, ...why });
  expect([{}, { plan: 'pro' }].map((more) => limitOf('plans', { user: 'u1', ...more }))).toEqual([10, 30]);
  expect([1, 9].map((seats) => limitOf('seats', { user: 'u1', seats }))).toEqual([10, 30]);
});

test('a milder brake does not loosen one that is on', async () => {
  const { api, limitOf } = await start();
  for (const factor of [0.1, 0.9]) await api('override', { policy: 'fixed', everyone: true, factor, ...why });
  expect(limitOf('fixed', { user: 'u1' })).toBe(10);
});

test.each([
  ['fixed', {}, { factor: 0.29 }, 50, 14],
  ['plans', { plan: 'pro' }, { limit: 20 }, 25, 10],
  ['seats', { seats: 3 }, { factor: 2 }, 15, 30],
])(
  'under a brake, the preview on %s for %j with %j comes true',
  async (policy, more, change, before, after) => {
    const { limiter, api, limitOf } = await start();
    await limiter.override(policy, { factor: 0.5, ...why });
    const proposal = { policy, identity: { user: 'u1', ...more }, ...change };
    expect((await api('preview', proposal)).body).toEqual({ limits: [{ before, after }] });
    expect([limitOf(policy, proposal.identity), (await limiter.overrides()).length]).toEqual([before, 1]);
    await api('override', { ...proposal, ...why });
    expect(limitOf(policy, proposal.identity)).toBe(after);
  },
);

test('the limits in force follow a brake to its end', async () => {
  const { limiter, clock, api } = await start();
  const id = await limiter.override('plans', { limit: 20, ...why });
  // A hundred newer overrides push the brake out of the list, but not out of the banner.
  for (let user = 1; user <= 100; user++)
    await limiter.override('plans', { identity: { user }, limit: 5, ...why });
  const { body } = await api('limits');
  expect(body.brakes).toMatchObject([{ id, superseded: false }]);
  expect(body.policies[1].plans).toEqual([
    { plan: 'default', usual: 10, inForce: 10 },
    { plan: 'pro', usual: 50, inForce: 20 },
  ]);
  await clock.advance('1h');
  expect((await api('limits')).body.brakes).toEqual([]);
});

test('a brake is still shown while the store is down', async () => {
  const { limiter, server } = await sharedLimiter(policies.slice(0, 1), '1s');
  const { api } = await startAdmin({ limiter });
  await limiter.override('fixed', { factor: 0.5, ...why });
  await server.kill();
  await limiter.consume({ user: 'u1' });
  expect((await api('limits')).body).toMatchObject({
    brakes: [{ factor: 0.5 }],
    policies: [{ plans: [{ inForce: 50 }] }],
  });
});

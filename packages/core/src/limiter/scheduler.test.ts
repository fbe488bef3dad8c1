import { setImmediate as turn } from 'node:timers/promises';
import { createLimiter } from 'headgate';
import { manualClock } from 'headgate/testing';
import { expect, test } from 'vitest';

function setUp(policies) {
  const clock = manualClock('2027-01-01');
  const start = clock.now();
  const limiter = createLimiter({ policies, clock });
  const started = [];
  return {
    limiter,
    started,
    add: (name, options, who = 'x') =>
      limiter.schedule(who, () => void started.push(`${name}@${clock.now() - start}`), options),
    async pass(totalMs, stepMs = 100) {
      for (let left = totalMs; left > 0; left -= stepMs) {
        await turn();
        clock.advance(stepMs);
      }
      await turn();
    },
  };
}

test.each(['sliding-window', 'fixed-window', 'token-bucket', 'leaky-bucket'])(
  'under %s, 300 jobs all run, in order and at the full rate',
  async (algorithm) => {
    const { limiter, started, add, pass } = setUp({ algorithm, limit: 10, window: '1s' });
    const jobs = Array.from({ length: 300 }, (_, at) => add(at));
    await pass(30_000);
    await Promise.all(jobs);
    expect(started.map((line) => Number.parseInt(line, 10))).toEqual([...jobs.keys()]);
    expect(started.at(-1)).toBe(algorithm === 'leaky-bucket' ? '299@29900' : '299@29000');
    expect(limiter.stats().decisions.map(({ outcome }) => outcome)).toEqual(['admitted']);
  },
);

test('a small job does not overtake a large one, but another client and a direct call do', async () => {
  const { limiter, started, add, pass } = setUp({ limit: 1000, window: '1s' });
  for (const cost of [600, 600, 1]) add(cost, { cost });
  add('other', {}, 'y');
  await pass(100);
  expect((await limiter.consume('x')).allowed).toBe(true);
  await pass(900);
  expect(started).toEqual(['600@0', 'other@0', '600@1000', '1@1000']);
});

test('clients take turns on a limit that they share', async () => {
  const { started, add, pass } = setUp({ by: 'global', limit: 1, window: '1s' });
  for (const name of 'abc') add(name, {}, name);
  await pass(2000);
  expect(started).toEqual(['a@0', 'b@1000', 'c@2000']);
});

test('a permit is freed when its job ends or throws, and the result or error is passed on', async () => {
  const { limiter } = setUp({ algorithm: 'concurrency', limit: 2 });
  let running = 0;
  const job = (at) => async () => {
    const seen = ++running;
    await turn();
    running--;
    if (at % 2 === 1) throw new Error(`failed ${at}`);
    return seen;
  };
  const results = await Promise.allSettled([0, 1, 2, 3, 4, 5].map((at) => limiter.schedule('x', job(at))));
  expect(results.map(({ value, reason }) => reason?.message ?? value <= 2)).toEqual([
    true,
    'failed 1',
    true,
    'failed 3',
    true,
    'failed 5',
  ]);
  expect(limiter.stats().policies[0].inFlight).toBe(0);
});

test("a job's settled cost delays the next", async () => {
  const { limiter, started, add, pass } = setUp({ algorithm: 'token-bucket', limit: 100, window: '1s' });
  await limiter.schedule('x', (decision) => decision.settle(250), { cost: 10 });
  add('next', { cost: 50 });
  await pass(3000);
  expect(started).toEqual(['next@2000']);
});

test('a job waits for a grant, for a ban to end and for a pause to end', async () => {
  const { limiter, started, add, pass } = setUp([
    { name: 'credit', algorithm: 'balance' },
    { name: 'rate', limit: 10, window: '1s' },
  ]);
  add('granted');
  await pass(4500);
  await limiter.grant('credit', 'x', { units: 10, id: '1' });
  await pass(500);
  await limiter.ban('x', { for: '3s', reason: 'test' });
  add('unbanned');
  await pass(3000);
  await limiter.override('rate', { limit: 0, for: '2s', owner: 'test', reason: 'test' });
  add('resumed');
  await pass(3000);
  expect(started).toEqual(['granted@4500', 'unbanned@8000', 'resumed@10000']);
});

test('an aborted job leaves at once and costs nothing, wherever it waits', async () => {
  const { limiter, started, add, pass } = setUp({ limit: 1, window: '1s' });
  const controller = new AbortController();
  add('first');
  const aborted = Array.from({ length: 50 }, () => add('aborted', { signal: controller.signal }));
  add('last');
  await pass(100);
  controller.abort(new Error('no longer needed'));
  const reasons = (await Promise.allSettled(aborted)).map(({ reason }) => reason.message);
  expect(new Set(reasons)).toEqual(new Set(['no longer needed']));
  await pass(900);
  expect([started, (await limiter.usage('x'))[0].used]).toEqual([['first@0', 'last@1000'], 1]);
});

test('a job that can never fit is rejected, and holds up no other', async () => {
  const { started, add } = setUp({ limit: 10, window: '1s' });
  const [tooLarge, small] = [add('large', { cost: 11 }), add('small')];
  await expect(tooLarge).rejects.toMatchObject({ code: 'HEADGATE_COST_NEVER_FITS' });
  await small;
  expect(started).toEqual(['small@0']);
});

test('close rejects the waiting jobs and later ones', async () => {
  const { limiter, add, pass } = setUp({ limit: 1, window: '1h' });
  const jobs = Promise.allSettled([add(1), add(2), add(3)]);
  await pass(100);
  await limiter.close();
  expect((await jobs).map(({ reason }) => reason?.code)).toEqual([
    undefined,
    'HEADGATE_CLOSED',
    'HEADGATE_CLOSED',
  ]);
  await expect(add(4)).rejects.toMatchObject({ code: 'HEADGATE_CLOSED' });
  await expect(limiter.schedule('x', Promise.resolve())).rejects.toMatchObject({ path: 'job' });
});

test("a leaky bucket's maxSize counts requests, and a lone waiter fits behind any cost", async () => {
  const { limiter, pass } = setUp({
    algorithm: 'leaky-bucket',
    limit: 1000,
    window: '1s',
    queue: { maxWait: '1m', maxSize: 3 },
  });
  const allowed = (who, costs) =>
    Promise.all(costs.map(async (cost) => (await limiter.consume(who, { cost })).allowed));
  const results = Promise.all([allowed('equal', [500, 500, 500, 500, 500]), allowed('mixed', [900, 1])]);
  await pass(2000);
  expect(await results).toEqual([
    [true, true, true, true, false],
    [true, true],
  ]);
});

test('a job keeps the cost that it was given, and its place through a reload', async () => {
  const rate = { name: 'rate', limit: 1, window: '1s' };
  const total = { name: 'total', limit: 1000, window: '1h' };
  const { limiter, started, add, pass } = setUp([rate, total]);
  const cost = {};
  for (const units of [1, 2, 300]) add(units, { cost: Object.assign(cost, { total: units }) });
  limiter.reload([rate, total, { name: 'all', by: 'global', limit: 100, window: '1s' }]);
  add('later');
  await pass(3000);
  expect([started, (await limiter.usage('x'))[1].used]).toEqual([
    ['1@0', '2@1000', '300@2000', 'later@3000'],
    304,
  ]);
});

test('a job that is too large under an override holds up no other client', async () => {
  const { limiter, started, add, pass } = setUp({ name: 'all', by: 'global', limit: 1000, window: '1s' });
  await limiter.override('all', { limit: 100, for: '3s', owner: 'test', reason: 'test' });
  add('large', { cost: 500 }, 'a');
  await pass(100);
  add('small', {}, 'b');
  await pass(3000);
  expect(started).toEqual(['small@100', 'large@3000']);
});

test('a large job is not starved by small ones under two shared limits', async () => {
  const shared = { by: 'global', algorithm: 'token-bucket', window: '1s' };
  const { started, add, pass } = setUp([
    { ...shared, name: 'requests', limit: 10 },
    { ...shared, name: 'tokens', limit: 1000 },
  ]);
  for (let at = 0; at < 300; at++) add('small', { cost: { tokens: 99 } }, `client-${at % 3}`);
  await pass(1000, 10);
  add('large', { cost: { tokens: 900 } }, 'other');
  await pass(1500, 10);
  expect(started.filter((line) => line.startsWith('large'))).toHaveLength(1);
});

test('a job takes the options that consume takes, and rejects the others with the same error', async () => {
  const { limiter } = setUp({ name: 'api', limit: 10, window: '1s' });
  const cost = new Proxy({ api: 4 }, {});
  expect(await limiter.schedule('x', ({ remaining }) => remaining, { cost })).toBe(6);
  await expect(limiter.schedule('x', () => {}, { policies: [{ limit: () => 1 }] })).rejects.toMatchObject({
    code: 'HEADGATE_UNKNOWN_POLICY',
  });
});

import { setImmediate as turn } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { simulatedStore } from '../../../../test/outages/simulated-store.js';
import { remaining } from '../testing/case-context.js';
import { manualClock } from '../testing/manual-clock.js';
import { coreOf, createLimiter } from './create-limiter.js';
import { AWAITED } from './request.js';

const note = { for: '1h', owner: 'support', reason: 'test' };
const work = { name: 'work', algorithm: 'concurrency' };
const paced = { name: 'paced', algorithm: 'leaky-bucket', limit: 1, window: '1s', queue: { maxWait: '1m' } };

function start(policies) {
  const clock = manualClock();
  return { clock, limiter: createLimiter({ policies, clock }) };
}

/** A limiter on a shared store that a test can make fail. */
function startShared(policies, options) {
  const clock = manualClock();
  const store = simulatedStore(clock);
  const logger = { info() {}, warn() {}, error() {} };
  const limiter = createLimiter({ policies, store, clock, logger, storeTimeout: '1m', ...options });
  return { clock, store, limiter };
}

/** What became of a request: its reason, `'admitted'`, or the name of its error. */
const fate = (request) =>
  request.then(
    ({ reason }) => reason ?? 'admitted',
    ({ name }) => name,
  );

describe('a signal that several listen to', () => {
  test('leaks no permit when its first listener frees one for an aborted waiter', async () => {
    const { limiter } = start({ ...work, limit: 1, queue: { maxWait: '1m' } });
    const controller = new AbortController();
    const running = await limiter.consume('x');
    controller.signal.addEventListener('abort', () => running.release());
    const waiting = fate(limiter.consume('x', { signal: controller.signal }));
    controller.abort();
    expect(await waiting).toBe('AbortError');
    expect(await remaining(limiter)).toEqual([1]);
  });

  test('charges nothing to a cheap waiter that fits once the dear one before it has left', async () => {
    const { limiter } = start({ limit: 10, window: '1s', queue: { maxWait: '1m' } });
    const controller = new AbortController();
    await limiter.consume('x', { cost: 5 });
    const batch = [8, 1].map((cost) => fate(limiter.consume('x', { cost, signal: controller.signal })));
    controller.abort();
    expect(await Promise.all(batch)).toEqual(['AbortError', 'AbortError']);
    expect(await remaining(limiter)).toEqual([5]);
  });

  test('leaks no permit of a paced request whose turn has come before its timer', async () => {
    let now = 0;
    const clock = { now: () => now, setTimer: () => () => {} };
    const limiter = createLimiter({ policies: [{ ...work, limit: 5 }, paced], clock });
    const controller = new AbortController();
    await limiter.consume('x');
    const batch = [1, 2].map(() => fate(limiter.consume('x', { signal: controller.signal })));
    now = 1000;
    controller.abort();
    expect(await Promise.all(batch)).toEqual(['AbortError', 'AbortError']);
    expect((await remaining(limiter))[0]).toBe(4);
  });
});

describe('a listener that calls back', () => {
  test('cannot abort a waiter that has just been given its permit', async () => {
    const { limiter } = start({ ...work, limit: 1, queue: { maxWait: '1m' } });
    const controller = new AbortController();
    limiter.on('timing', () => controller.abort());
    const running = await limiter.consume('x');
    const waiting = fate(limiter.consume('x', { signal: controller.signal }));
    await running.release();
    expect(await waiting).toBe('admitted');
  });

  test('may abort paced requests while close() is refusing them', async () => {
    const { limiter } = start(paced);
    const controller = new AbortController();
    await limiter.consume('x');
    const batch = [controller.signal, undefined].map((signal) => fate(limiter.consume('x', { signal })));
    limiter.on('timing', () => controller.abort());
    await limiter.close();
    expect(await Promise.all(batch)).toEqual(['AbortError', 'queue']);
    expect(limiter.stats().policies[0].queued).toBe(0);
  });
});

describe('bans', () => {
  const ban = { after: 2, for: '1h' };

  test.each([{ limit: 1, window: '1s', queue: { maxWait: '1m' } }, paced])(
    'close() bans nobody whom it turns out of a queue: %o',
    async (policy) => {
      const { limiter } = start({ ...policy, ban });
      const requests = [1, 2, 3].map(() => fate(limiter.consume('x')));
      await limiter.close();
      expect(await Promise.all(requests)).toEqual(['admitted', 'queue', 'queue']);
      expect(await limiter.bans()).toEqual([]);
    },
  );

  test("a ban on a request's identity does not shut its route for everybody", async () => {
    const { limiter } = start([
      { name: 'client', limit: 5, window: '1m' },
      { name: 'route', by: 'route', limit: 100, window: '1m' },
    ]);
    const { identity } = await limiter.consume({ user: 'a', route: '/search' });
    await limiter.ban(identity, { for: '1h', reason: 'scraping' });
    expect(await fate(limiter.consume(identity))).toBe('banned');
    expect(await fate(limiter.consume({ user: 'b', route: '/search' }))).toBe('admitted');
    await limiter.reset({ route: '/search' });
    expect(await remaining(limiter, { route: '/search' })).toEqual([100]);
  });
});

test('a permit does not lapse while its request waits for a paced turn', async () => {
  const { limiter, clock } = startShared([
    { ...work, limit: 2 },
    { ...paced, window: '30s' },
  ]);
  await (await limiter.consume('x')).release();
  const waiting = limiter.consume('x');
  for (let second = 0; second < 30; second++) {
    await turn();
    clock.advance('1s');
  }
  const decision = await waiting;
  expect((await remaining(limiter))[0]).toBe(1);
  await decision.release();
  expect((await remaining(limiter))[0]).toBe(2);
  await limiter.close();
});

test('a request settles a policy that a reload has removed meanwhile', async () => {
  const quota = { name: 'quota', limit: 100, calendar: 'day' };
  const { limiter } = start([quota, { name: 'tokens', limit: 100, window: '1m' }]);
  const decision = await limiter.consume('x', { cost: 10 });
  limiter.reload(quota);
  await decision.settle({ quota: 30, tokens: 30 });
  expect(await remaining(limiter)).toEqual([70]);
  await expect(decision.settle({ tokns: 1 })).rejects.toMatchObject({ code: 'HEADGATE_UNKNOWN_POLICY' });
});

describe("a later stage's cost", () => {
  const topUp = (limiter, decision, total) =>
    coreOf(limiter).engine.decide({
      caller: AWAITED,
      decision,
      identity: decision.identity,
      policies: [],
      total,
    });

  test('meets the whole limit once the store is back', async () => {
    const { limiter, store } = startShared({ name: 'api', limit: 100, window: '1m' }, { instances: 10 });
    await limiter.consume('x', { cost: 50 });
    store.set('killed');
    const decision = await limiter.consume('x');
    store.set('up');
    await new Promise((resolve) => limiter.on('recovered', resolve));
    expect(await topUp(limiter, decision, 5)).toMatchObject({ allowed: true, limit: 100 });
    await limiter.close();
  });

  test('is settled once, though a reload came while it waited', async () => {
    const policy = { name: 'api', limit: 10, window: '1s', queue: { maxWait: '1m' } };
    const { limiter, clock } = start(policy);
    await limiter.consume('x', { cost: 8 });
    clock.advance(500);
    const decision = await limiter.consume('x');
    const waiting = topUp(limiter, decision, 4);
    limiter.reload(policy);
    clock.advance(500);
    await (await waiting).settle({ api: 5 });
    expect(await remaining(limiter)).toEqual([5]);
  });
});

test.each([0, 1, 2, 3])('listing overrides undoes none that is made %i microtasks later', async (ticks) => {
  const { limiter } = start({ name: 'api', limit: 5, window: '1m' });
  const listing = limiter.overrides();
  for (let tick = 0; tick < ticks; tick++) await undefined;
  await Promise.all([limiter.override('api', { limit: 1, ...note }), listing]);
  expect(limiter.consumeSync('x').limit).toBe(1);
});

describe('inputs', () => {
  test('a policy that is changed after start-up changes nothing', () => {
    const policy = { limit: { default: 1 }, window: '1m', when: { plan: ['free'] } };
    const { limiter } = start(policy);
    policy.limit.default = Number.NaN;
    policy.when.plan.push('pro');
    expect(limiter.consumeSync({ user: 1, plan: 'free' }).limit).toBe(1);
    expect(limiter.describe()).toMatchObject([{ limit: { default: 1 }, when: { plan: ['free'] } }]);
  });

  test('nor does a change to a description', () => {
    const { limiter } = start({ ...paced, ban: { after: 1, for: ['1m', '1h'] } });
    const before = JSON.stringify(limiter.describe());
    const [{ refusal, by }] = limiter.describe();
    refusal.queue.maxWaitMs /= 1000;
    refusal.ban.forMs.reverse();
    by.push('ip');
    expect(JSON.stringify(limiter.describe())).toBe(before);
  });

  test('a policy may be a frozen instance of a class, with getters and a method', () => {
    class Plan {
      get window() {
        return '1m';
      }
      limit({ user }) {
        return user;
      }
    }
    const { limiter } = start(Object.freeze(new Plan()));
    expect(limiter.consumeSync({ user: 3 })).toMatchObject({ limit: 3, resetMs: 60_000 });
  });

  test('a plan with a name that no table can hold is refused', () => {
    expect(() => start({ limit: { default: 1, prototype: 'many' }, window: '1m' })).toThrow(
      expect.objectContaining({ code: 'HEADGATE_INVALID_POLICY', path: 'policies.limit' }),
    );
  });

  test.each([
    [{ cost: new Map([['default', 5]]) }, { code: 'HEADGATE_INVALID_COST', path: 'cost' }],
    [{ signal: new AbortController() }, { code: 'HEADGATE_INVALID_OPTION', path: 'options.signal' }],
  ])('consume names what is wrong with %o', async (options, error) => {
    await expect(start({ limit: 9, window: '1m' }).limiter.consume('x', options)).rejects.toMatchObject(
      error,
    );
  });

  test('off names an event that does not exist', () => {
    expect(() => start(paced).limiter.off('refuse', () => {})).toThrow(
      expect.objectContaining({ code: 'HEADGATE_INVALID_OPTION', path: 'event' }),
    );
  });
});

test('clear books the requests of a paced queue again, in their order', async () => {
  const { clock, limiter } = start({ ...paced, window: '10s' });
  const startedAt = clock.now();
  const departures = [];
  const send = (name) => limiter.consume('x').then(() => departures.push([name, clock.now() - startedAt]));
  for (const name of 'abc') send(name);
  await turn();
  limiter.clear();
  send('d');
  for (let step = 0; step < 4; step++) {
    await turn();
    clock.advance(10_000);
  }
  expect(departures).toEqual([
    ['a', 0],
    ['b', 0],
    ['c', 10_000],
    ['d', 20_000],
  ]);
});

test('a decision keeps its identity when the caller reuses the object', async () => {
  const { limiter } = startShared({ name: 'api', limit: 5, window: '1m' });
  await limiter.consume('first');
  const who = {};
  const pending = ['a', 'b'].map((user) => limiter.consume(Object.assign(who, { user })));
  expect((await Promise.all(pending)).map(({ identity }) => identity.user)).toEqual(['a', 'b']);
});

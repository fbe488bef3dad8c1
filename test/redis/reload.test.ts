import express from 'express';
import { createLimiter, type Policy } from 'headgate';
import { rateLimit } from 'headgate/express';
import { manualClock } from 'headgate/testing';
import request from 'supertest';
import { describe, expect, test } from 'vitest';
import { fleet, MID_MONTH, sharedRedis, used } from './fixture.js';

const server = sharedRedis();

const lengthened = (algorithm): [string, Policy, Policy, string] => [
  algorithm,
  { name: 'api', algorithm, limit: 10, window: '1s' },
  { name: 'api', algorithm, limit: 100, window: '1h' },
  '5s',
];
const CHANGES = [
  ...['sliding-window', 'sliding-log', 'sliding-counter', 'fixed-window'].map(lengthened),
  [
    'quota',
    { name: 'api', limit: 10, calendar: 'day' },
    { name: 'api', limit: 100, calendar: 'month' },
    '2d',
  ],
];

function inMemory(policies) {
  const clock = manualClock(MID_MONTH);
  return { clock, limiter: createLimiter({ policies, clock }) };
}

function inRedis(policies) {
  const clock = manualClock(MID_MONTH);
  return { clock, limiter: fleet(server, { policies, clock, redis: { clock } }).a };
}

describe.each([
  ['memory', inMemory],
  ['Redis', inRedis],
])('in %s, work that began before a reload', (_, start) => {
  describe.each(CHANGES)('keeps the usage of a longer %s', (_, before, after, pause) => {
    test.each([
      ['a refund', (decision) => decision.refund(), 20],
      ['a lower total', (decision) => decision.settle(1), 21],
      ['an overrun', (decision) => decision.settle(7), 27],
    ])('through %s', async (_, amend, total) => {
      const { limiter, clock } = start(before);
      const early = await limiter.consume('x', { cost: 3 });
      limiter.reload(after);
      await limiter.consume('x', { cost: 20 });
      clock.advance(pause);
      await amend(early);
      clock.advance(pause);
      expect(await used(limiter, 'x')).toEqual([total]);
    });

    test("through a route's cost", async () => {
      const { limiter, clock } = start(before);
      const meanwhile = async (_req, _res, next) => {
        limiter.reload(after);
        await limiter.consume({ ip: '127.0.0.1' }, { cost: 20 });
        clock.advance(pause);
        next();
      };
      const limit = rateLimit(limiter);
      const app = express().use(limit, meanwhile, limit.route({ cost: 5 }), (_, res) => res.end());
      const { status, headers } = await request(app).get('/');
      expect([status, headers['ratelimit-limit'], headers['ratelimit-remaining']]).toEqual([
        200,
        '100',
        '75',
      ]);
      expect(await used(limiter, { ip: '127.0.0.1' })).toEqual([25]);
    });
  });

  test.each([10, 100])(
    'gets no refund from a shorter window that it has left, at a limit of %i',
    async (limit) => {
      const { limiter, clock } = start({ name: 'api', algorithm: 'sliding-log', limit, window: '10s' });
      const half = () => limiter.consume('x', { cost: limit / 2 });
      const early = await half();
      limiter.reload({ name: 'api', algorithm: 'sliding-log', limit, window: '1s' });
      for (const pauseMs of [600, 600]) {
        clock.advance(pauseMs);
        await half();
      }
      await early.refund();
      expect(await used(limiter, 'x')).toEqual([limit]);
    },
  );

  test('warns of an overrun by the new limit', async () => {
    const api = { name: 'api', window: '1h', warnAt: 0.8 };
    const { limiter } = start({ ...api, limit: 10 });
    const warnings = [];
    limiter.on('warning', (warning) => warnings.push(warning));
    const early = await limiter.consume('x');
    limiter.reload({ ...api, limit: 100 });
    await early.settle(50);
    expect(warnings).toEqual([]);
    await early.settle(80);
    expect(warnings).toMatchObject([{ limit: 100 }]);
    await early.refund();
    expect(await used(limiter, 'x')).toEqual([0]);
  });
});

describe.each(CHANGES)('what waits for Redis keeps the usage of a longer %s', (_, before, after, pause) => {
  test('a refund from an outage', async () => {
    const clock = manualClock(MID_MONTH);
    const { a, b } = fleet(server, { policies: before, clock, redis: { clock } });
    const early = await a.consume('x', { cost: 3 });
    await a.cut();
    await early.refund();
    for (const each of [a, b]) each.reload(after);
    await b.consume('x', { cost: 20 });
    clock.advance(pause);
    await a.mend();
    await a.close();
    expect(await used(b, 'x')).toEqual([20]);
  });
});

test('quota from an outage is added to the new period', async () => {
  const clock = manualClock(MID_MONTH);
  const [, before, after] = CHANGES.at(-1);
  const { a, b } = fleet(server, { policies: before, clock, redis: { clock } });
  for (const each of [a, b]) each.reload(after);
  await b.consume('x', { cost: 20 });
  clock.advance('2d');
  a.reload(before);
  await a.cut();
  await a.consume('x', { cost: 3 });
  a.reload(after);
  await a.mend();
  await a.close();
  expect(await used(b, 'x')).toEqual([23]);
});

import express from 'express';
import { createLimiter, type Policy } from 'headgate';
import { rateLimit } from 'headgate/express';
import { manualClock } from 'headgate/testing';
import request from 'supertest';
import { expect, test } from 'vitest';
import { admitted, fleet } from './fleet.js';

const api: Policy = { name: 'api', limit: 1000, window: '10s' };

test.each([false, true])(
  'regions admit their shares, which add up to the limit (lease: %s)',
  async (lease) => {
    const regions = [0.5, 0.29, 0.21].map((share) => fleet({ ...api, lease }, { share }).join());
    expect(await Promise.all(regions.map((region) => admitted(region, 600)))).toEqual([500, 290, 210]);
  },
);

test('plans, functions, bursts, quotas and permits are all divided', async () => {
  const policies: Policy[] = [
    { ...api, name: 'plans', limit: { default: 10, pro: 100 } },
    { ...api, name: 'function', limit: () => 41 },
    { ...api, name: 'bucket', algorithm: 'token-bucket', burst: 80 },
    { name: 'quota', limit: 400, calendar: 'month' },
    { name: 'permits', algorithm: 'concurrency', limit: 8 },
    { ...api, name: 'small', limit: 2 },
  ];
  const usage = await fleet(policies, { share: 0.25 }).join().usage({ client: 'k', plan: 'pro' });
  expect(usage.map(({ name, limit, remaining }) => [name, limit, remaining])).toEqual([
    ['plans', 25, 25],
    ['function', 10, 10],
    ['bucket', 250, 20],
    ['quota', 100, 100],
    ['permits', 2, 2],
    ['small', 1, 1],
  ]);
});

test('an override is a global figure too', async () => {
  const region = fleet(api, { share: 0.25 }).join();
  await region.override('api', { limit: 100, for: '1h', owner: 'operations', reason: 'brake' });
  expect(await admitted(region, 50)).toBe(25);
});

test("in an outage each instance enforces its part of the region's share", async () => {
  const instance = fleet(api, { share: 0.25, instances: 5 }).join();
  instance.line.cut = true;
  expect(await admitted(instance, 100)).toBe(50);
});

test("every dialect of headers shows the region's allowance", async () => {
  const limiter = createLimiter({ policies: api, share: 0.25, clock: manualClock() });
  const app = express()
    .use(rateLimit(limiter, { headers: ['draft-6', 'x-ratelimit'] }))
    .get('/', (_req, res) => res.end());
  expect((await request(app).get('/')).headers).toMatchObject({
    'ratelimit-limit': '250',
    'ratelimit-remaining': '249',
    'ratelimit-policy': '250;w=10',
    'x-ratelimit-limit': '250',
    'x-ratelimit-remaining': '249',
  });
  const draft10 = express().use(rateLimit(limiter, { headers: 'draft-10' }));
  expect((await request(draft10).get('/')).headers).toMatchObject({
    ratelimit: '"api";r=248;t=10',
    'ratelimit-policy': '"api";q=250;w=10',
  });
});

import { createFetch } from 'headgate/client';
import { rateLimit } from 'headgate/express';
import { describe, expect, test } from 'vitest';
import { behind, clock, LIMITERS, serveLimited } from './limiters.js';
import { manualTime } from './manual-time.js';
import { serve } from './serve.js';

const many = (length, make) => Array.from({ length }, make);

async function inTurn(count, call) {
  const statuses = [];
  while (statuses.length < count) statuses.push((await call()).status);
  return statuses;
}

describe.each(Object.keys(LIMITERS))('%s', (name) => {
  test('100 calls at once, at 20 per 10 s, meet no 429 and lose little time', async () => {
    const time = manualTime();
    const server = await serveLimited(name, 20, 10_000);
    const fetch = createFetch({ fetch: time.fetch });
    const { results, ms } = await time.run(many(100, () => fetch(server.url)));
    expect(results.map((it) => it.status)).toEqual(many(100, () => 200));
    expect(server.requests).toBe(100);
    // Four resets, each of which the headers round up by less than two seconds.
    expect(ms).toBeLessThan(4 * 12_000);
  });

  test('50 clients on one limit all finish, with a tenth of the requests of immediate retries', async (context) => {
    const time = manualTime();
    const paced = await serveLimited(name, 50, 2000);
    const { results, ms } = await time.run(
      many(50, () => {
        const fetch = createFetch({ fetch: time.fetch });
        return inTurn(4, () => fetch(paced.url));
      }),
    );
    expect(results.flat()).toEqual(many(200, () => 200));
    expect(paced.requests).toBeLessThan(400);

    // Immediate retries are stopped once they have proved the point.
    const hammered = await serveLimited(name, 50, 2000);
    const enough = process.env.FULL_BASELINE ? 50_000 : 10 * paced.requests;
    const baseline = await time.run(
      many(50, async () => {
        for (let done = 0; done < 4 && hammered.requests < enough; ) {
          if ((await time.fetch(hammered.url)).ok) done++;
        }
      }),
    );
    expect(paced.requests).toBeLessThanOrEqual(hammered.requests / 10);
    await context.annotate(
      `${paced.requests} in ${ms} ms, against ${hammered.requests} in ${baseline.ms} ms`,
    );
  }, 120_000);
});

test.each(['express-rate-limit, draft-8', 'Headgate, draft-6'])(
  '50 clients all finish on 2 a second: %s',
  async (name) => {
    const time = manualTime();
    const server = await serveLimited(name, 2, 1000);
    const { results } = await time.run(
      many(50, () => {
        const fetch = createFetch({ fetch: time.fetch });
        return Promise.all(many(4, async () => (await fetch(server.url)).status));
      }),
    );
    expect(results.flat()).toEqual(many(200, () => 200));
    expect(server.requests).toBeLessThan(1000);
  },
);

test.each(['sliding-window', 'sliding-log', 'sliding-counter', 'fixed-window', 'token-bucket'])(
  "a lone client needs no retry against Headgate's %s in a stack",
  async (algorithm) => {
    const time = manualTime();
    const policies = [
      { name: 'burst', algorithm, limit: 10, window: '2s' },
      { name: 'steady', limit: 40, window: '30s' },
    ];
    const url = await serve(behind(rateLimit(policies, { clock })));
    const fetch = createFetch({ fetch: time.fetch, retries: 0 });
    const { results } = await time.run(many(100, () => fetch(url)));
    expect(results.map((it) => it.status)).toEqual(many(100, () => 200));
  },
);

test('each limiter paces the real fetch on the real clock', async () => {
  // The cases mostly wait, so they run side by side.
  const cases = Object.keys(LIMITERS).map(async (name) => {
    const server = await serveLimited(name, 3, 1000);
    const fetch = createFetch();
    const bodies = await Promise.all(many(5, async () => (await fetch(server.url)).text()));
    expect([bodies, server.requests], name).toEqual([many(5, () => 'ok'), 5]);
  });
  await Promise.all(cases);
});

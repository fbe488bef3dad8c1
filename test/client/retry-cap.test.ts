import express from 'express';
import { createFetch } from 'headgate/client';
import { rateLimit } from 'headgate/express';
import { expect, test } from 'vitest';
import { clock } from './limiters.js';
import { manualTime } from './manual-time.js';
import { serve } from './serve.js';

/** The policies of docs/client.md, with a cap of 5, before a handler that fails every first attempt. */
async function serveCapped() {
  const retriesAt = [];
  const limit = rateLimit(
    [
      { name: 'clients', limit: 100, window: '1m' },
      { name: 'retries', when: { retry: true }, by: 'global', limit: 5, window: '1s' },
    ],
    {
      identify: (req) => ({ retry: req.get('Retry-Attempt'), user: req.query.user }),
      clock,
    },
  );
  const url = await serve(
    express().use(limit, (req, res) => {
      if (req.get('Retry-Attempt')) retriesAt.push(Date.now());
      res.status(req.get('Retry-Attempt') ? 200 : 503).end();
    }),
  );
  return { url, retriesAt };
}

test('the retries of 50 clients reach the handler at no more than the cap, and all finish', async () => {
  const time = manualTime();
  const { url, retriesAt } = await serveCapped();
  const { results } = await time.run(
    Array.from({ length: 50 }, (_, user) => createFetch({ fetch: time.fetch })(`${url}?user=${user}`)),
  );
  expect(results.map((it) => it.status)).toEqual(Array(50).fill(200));
  const inTheSecondFrom = (start) => retriesAt.filter((at) => at >= start && at < start + 1000).length;
  expect(Math.max(...retriesAt.map(inTheSecondFrom))).toBe(5);
});

test('a retry over the cap costs its client nothing, and first attempts still pass', async () => {
  const time = manualTime();
  const { url } = await serveCapped();
  const retries = Array.from({ length: 6 }, (_, n) => ({ headers: { 'Retry-Attempt': `${n + 1}` } }));
  const { results } = await time.run([...retries, {}].map((init) => time.fetch(url, init)));
  expect(results.map((it) => it.status)).toEqual([200, 200, 200, 200, 200, 429, 503]);
  expect(results[5].headers.get('retry-after')).toBe('1');
  expect(results[6].headers.get('ratelimit-remaining')).toBe('94');
});

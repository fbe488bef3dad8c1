import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import express from 'express';
import { memoryStore } from 'headgate';
import { rateLimit } from 'headgate/express';
import { redisStore } from 'headgate/redis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { redisForFile } from './redis.js';
import { atOnce, heldHandler, inTurn, listen, tally } from './site.js';

const real = redisForFile();

/** Stands for authentication. */
const identify = (req) => ({ tenant: req.get('tenant'), priority: req.get('priority') });
const as = (tenant, headers = {}) => ({ headers: { tenant, ...headers } });

describe.each([
  ['one instance in memory', 1, () => memoryStore()],
  ['two instances on Redis', 2, (prefix) => redisStore(real.client, { prefix })],
])('%s', (_name, instances, storeAt) => {
  /** Sends to the instances in turn. `work` is the slow part, which the test ends. */
  async function fleet(policies, route) {
    const prefix = `${randomUUID()}:`;
    const work = heldHandler();
    const sites = await atOnce(instances, () => {
      const limit = rateLimit(policies, { store: storeAt(prefix), storeTimeout: '20s', identify });
      onTestFinished(() => limit.limiter.close());
      const app = express().use(limit);
      route(app, limit, work.handle);
      return listen(createServer(app));
    });
    let sent = 0;
    return { work, post: (options) => sites[sent++ % instances].send('POST /', options) };
  }
  const eventually = (post) => expect.poll(async () => (await post()).status, { timeout: 10_000 });

  test('a background job holds its permit after the 202', async () => {
    const jobs = { name: 'jobs', scope: 'route', by: 'tenant', algorithm: 'concurrency', limit: 2 };
    const { work, post } = await fleet(jobs, (app, { limiter }, runJob) => {
      app.post('/', async (req, res) => {
        const permit = await limiter.consume(identify(req), { policies: ['jobs'] });
        if (!permit.allowed) return res.set('Retry-After', '1').sendStatus(429);
        runJob()
          .catch(() => {})
          .finally(() => permit.release());
        res.sendStatus(202);
      });
    });
    expect(tally(await atOnce(6, () => post(as('acme'))))).toEqual({ 202: 2, 429: 4 });
    work.calls[0].end();
    await eventually(() => post(as('acme'))).toBe(202);
    expect([(await post(as('acme'))).status, (await post(as('other'))).status]).toEqual([429, 202]);
    work.calls[1].fail(new Error('the job failed'));
    await eventually(() => post(as('acme'))).toBe(202);
  });

  test('a retry with the same Idempotency-Key gets no second permit while the first runs', async () => {
    const permits = { scope: 'route', algorithm: 'concurrency' };
    const policies = [
      { ...permits, name: 'payments', by: 'tenant', limit: 2 },
      {
        ...permits,
        name: 'same-key',
        by: ['tenant', 'idempotencyKey'],
        when: { idempotencyKey: true },
        limit: 1,
      },
    ];
    const { work, post } = await fleet(policies, (app, limit, pay) => {
      const guard = limit.route({
        policies: ['payments', 'same-key'],
        identify: (req) => ({ idempotencyKey: req.get('Idempotency-Key') }),
      });
      app.post('/', guard, async (_req, res) => res.json(await pay()));
    });
    const keyed = (tenant, key) => post(as(tenant, { 'idempotency-key': key }));
    const first = keyed('acme', 'k1');
    await work.entered(1);
    first.hangUp();
    for (const retry of await atOnce(4, () => keyed('acme', 'k1'))) {
      expect(JSON.parse(retry.body)).toMatchObject({ status: 429, 'violated-policies': ['same-key'] });
    }
    // The retries took none of the tenant's permits, and another tenant's key is another key.
    const others = [keyed('acme', 'k2'), keyed('other', 'k1')];
    await work.entered(3);
    for (const call of work.calls) call.end();
    expect(tally(await Promise.all(others))).toEqual({ 200: 2 });
    keyed('acme', 'k1');
    await work.entered(4);
  });

  test('a few permits are kept for critical callers', async () => {
    const permits = { by: 'global', algorithm: 'concurrency' };
    const policies = [
      { ...permits, name: 'everybody', limit: 5 },
      { ...permits, name: 'ordinary', when: { priority: false }, limit: 3 },
    ];
    const { work, post } = await fleet(policies, (app, _limit, query) => {
      app.post('/', async (_req, res) => res.json(await query()));
    });
    const critical = () => post(as('operations', { priority: 'critical' }));
    const admitted = [post(as('a')), post(as('b')), post(as('c'))];
    await work.entered(3);
    expect(tally(await inTurn(4, () => post(as('d'))))).toEqual({ 429: 4 });
    admitted.push(critical(), critical());
    await work.entered(5);
    expect((await critical()).status).toBe(429);
    for (const call of work.calls) call.end();
    expect(tally(await Promise.all(admitted))).toEqual({ 200: 5 });
  });
});

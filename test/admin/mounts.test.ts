import Fastify from 'fastify';
import { createLimiter } from 'headgate';
import { expressAdmin, fastifyAdmin, koaAdmin } from 'headgate/admin';
import { rateLimit } from 'headgate/fastify';
import { describe, expect, test } from 'vitest';
import { MOUNTS, startAdmin } from './mounts.js';

const identity = { user: 'ü1' };

/** A limiter on which the client has nothing left. */
function spent() {
  const limiter = createLimiter({ policies: { name: 'api', by: 'user', limit: 1, window: '1h' } });
  limiter.consumeSync(identity);
  return { limiter, left: async () => (await limiter.usage(identity))[0].remaining };
}

describe.each(Object.keys(MOUNTS))('%s', (name) => {
  test.each(['/', '/ops/limits', '/ops/limits/'])('under %s, the page finds its files', async (prefix) => {
    const { url } = await startAdmin({ limiter: spent().limiter }, name, prefix);
    for (const address of [url, `${url}/`, `${url}?from=/a/b`]) {
      const page = await fetch(address, { redirect: 'manual' });
      expect(page.headers.get('content-type')).toBe('text/html; charset=utf-8');
      expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);
      const links = [...(await page.text()).matchAll(/<script [^>]*src="(.*?)"/g)].map(
        ([, link]) => new URL(link, address).href,
      );
      expect(links).toEqual([`${url}/assets/uplot.js`, `${url}/assets/main.js`]);
    }
    const script = await fetch(`${url}/assets/main.js`);
    expect([script.status, script.headers.get('content-type')]).toEqual([
      200,
      'text/javascript; charset=utf-8',
    ]);
  });

  test('reads a body', async () => {
    const { limiter, left } = spent();
    const { api } = await startAdmin({ limiter }, name);
    expect(await api('reset', { identity })).toEqual({ status: 200, body: { reset: true } });
    expect(await left()).toBe(1);
  });

  test('refuses a body that is broken, of another type or too large', async () => {
    const { limiter, left } = spent();
    const { post } = await startAdmin({ limiter }, name);
    const large = JSON.stringify({ identity: { ...identity, note: 'x'.repeat(17_000) } });
    const responses = [
      await post('reset', '{"identity":'),
      await post('reset', JSON.stringify({ identity }), { 'content-type': 'text/plain' }),
      await post('reset', large),
      await post('reset', new Blob([large]).stream()),
    ];
    expect(responses.map(({ status }) => status)).toEqual([400, 415, 413, 413]);
    expect(await left()).toBe(0);
  });

  test('asks authorize about every request, with the request and the access', async () => {
    const { limiter, left } = spent();
    const authorize = async (request, access) => request.headers['x-role'] === access;
    const { url, api } = await startAdmin({ limiter, authorize }, name);
    for (const path of ['', '/assets/main.js', '/api/overview', '/api/bans']) {
      expect((await fetch(url + path)).status).toBe(403);
    }
    expect((await api('lookup', { identity }, { 'x-role': 'read' })).status).toBe(200);
    expect((await api('reset', { identity }, { 'x-role': 'read' })).status).toBe(403);
    expect(await left()).toBe(0);
    expect((await api('reset', { identity }, { 'x-role': 'write' })).status).toBe(200);
  });

  test("leaves other paths, and authorize's errors, to the app", async () => {
    const authorize = () => Promise.reject(new Error('sessions are down'));
    const { url } = await startAdmin({ limiter: spent().limiter, authorize }, name);
    const paths = ['', 'istrator', '/api/other', '/assets/wire.d.ts', '/assets/..%2Findex.js'];
    const statuses = await Promise.all(paths.map(async (path) => (await fetch(url + path)).status));
    expect(statuses).toEqual([500, 404, 404, 404, 404]);
  });
});

test.each([
  ['Express', expressAdmin],
  ['Koa', koaAdmin],
  ['Fastify', (options) => Fastify().register(fastifyAdmin, options).ready()],
])('%s does not start without authorize or a limiter', async (_name, make) => {
  const start = async (options) => make(options);
  const { limiter } = spent();
  await expect(start({ limiter })).rejects.toThrow(/^options.authorize is missing. Give a function that/);
  await expect(start({ limiter, authorize: true })).rejects.toMatchObject({ path: 'options.authorize' });
  await expect(start({ authorize: () => true })).rejects.toThrow(
    /^options.limiter is missing. Give a limiter/,
  );
});

test.each([
  [{}, 200],
  [{ config: {} }, 429],
])("with %o, Fastify's dashboard answers %i while the app refuses all", async (options, status) => {
  const limiter = createLimiter({ policies: { limit: 0, window: '1m' } });
  const app = Fastify()
    .register(rateLimit, { limiter })
    .register(fastifyAdmin, { limiter, authorize: () => true, prefix: '/admin', ...options });
  expect((await app.inject('/admin/api/overview')).statusCode).toBe(status);
});

test("Fastify's own routes keep their body parser", async () => {
  const app = Fastify()
    .register(fastifyAdmin, { limiter: spent().limiter, authorize: () => true })
    .post('/echo', async (request) => request.body);
  expect((await app.inject({ method: 'POST', url: '/echo', body: { a: 1 } })).json()).toEqual({ a: 1 });
});

test("a Fastify app can test its dashboard's calls with inject", async () => {
  const app = Fastify().register(fastifyAdmin, { limiter: spent().limiter, authorize: () => true });
  const response = await app.inject({ method: 'POST', url: '/api/reset', body: { identity } });
  expect(response.json()).toEqual({ reset: true });
});

import { runInNewContext } from 'node:vm';
import got from 'got';
import { getRateLimit } from 'ratelimit-header-parser';
import { parseDictionary, parseItem, parseList } from 'structured-headers';
import { expect } from 'vitest';
import { inTurn, START } from '../site.js';

const burst = { name: 'burst', limit: 100, window: '1m' };
const daily = { name: 'daily', limit: 1000, window: '1d' };
const one = { name: 'one', limit: 1, window: '1m' };
const PROBLEMS = 'https://iana.org/assignments/http-problem-types#';
/** A wrapped `fetch` handler has no earlier middleware, and no error handler that shares its response. */
const withMiddleware = { only: ({ family }) => family !== 'fetch' };
const crossOrigin = { headers: { origin: 'https://app.example' } };

const limitHeaders = ({ headers }) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => name.includes('ratelimit')));
const refusalOf = async (site, options = {}) => (await inTurn(2, () => site.send('/', options)))[1];
const readList = (text) =>
  parseList(text).map(([value, parameters]) => [value, Object.fromEntries(parameters)]);
const exposed = ({ headers }) => headers['access-control-expose-headers'].split(/, ?/);
const throwing = (error) => ({ routes: { 'GET /': { handle: () => Promise.reject(error) } } });

export const responses = [
  [
    'draft-6 is the default, and parsers read it',
    async (serve) => {
      const response = await (await serve([burst, daily])).send();
      expect(limitHeaders(response)).toEqual({
        'ratelimit-limit': '100',
        'ratelimit-remaining': '99',
        'ratelimit-reset': '60',
        'ratelimit-policy': '100;w=60, 1000;w=86400',
      });
      expect(getRateLimit(response.headers)).toMatchObject({ limit: 100, remaining: 99, used: 1 });
      expect(parseItem(response.headers['ratelimit-reset'])[0]).toBe(60);
      expect(readList(response.headers['ratelimit-policy'])).toEqual([
        [100, { w: 60 }],
        [1000, { w: 86_400 }],
      ]);
    },
  ],
  [
    'draft-7 has one dictionary, and cannot go with draft-10',
    async (serve) => {
      const response = await (await serve([burst, daily], { headers: 'draft-7' })).send();
      expect(limitHeaders(response)).toEqual({
        ratelimit: 'limit=100, remaining=99, reset=60',
        'ratelimit-policy': '100;w=60, 1000;w=86400',
      });
      expect(getRateLimit(response.headers)).toMatchObject({ limit: 100, remaining: 99 });
      expect(parseDictionary(response.headers.ratelimit).get('reset')[0]).toBe(60);
      await expect(serve(burst, { headers: ['draft-7', 'draft-10'] })).rejects.toThrow(
        /^options\.headers .*either/,
      );
    },
  ],
  [
    'drafts 6 and 7 list only policies with a window, and one for each quota',
    async (serve) => {
      const policies = [
        burst,
        { ...burst, name: 'hourly', window: '1h' },
        { name: 'work', algorithm: 'concurrency', limit: 300 },
      ];
      for (const headers of ['draft-6', 'draft-7'])
        expect((await (await serve(policies, { headers })).send()).headers['ratelimit-policy']).toBe(
          '100;w=3600',
        );
    },
  ],
  [
    'a bucket never shows more remaining than its limit',
    async (serve) => {
      const site = await serve({ name: 'api', algorithm: 'token-bucket', limit: 2, burst: 50, window: '1s' });
      expect(limitHeaders(await site.send())).toMatchObject({
        'ratelimit-limit': '50',
        'ratelimit-remaining': '49',
        'ratelimit-policy': '50;w=25',
      });
    },
  ],
  [
    "a spent quota's body tells the whole wait, while Retry-After stays bounded",
    async (serve) => {
      const { headers, body } = await refusalOf(await serve({ name: 'quota', limit: 1, calendar: 'month' }));
      expect(headers['retry-after']).toBe('86400');
      expect(JSON.parse(body).detail).toContain(String(24.5 * 86_400));
    },
  ],
  [
    "a refusal's body is the same on each reading",
    async (serve) => {
      const bodies = [];
      const onLimited = (...args) => {
        bodies.push(args.at(-1).body, args.at(-1).body);
        throw new Error('This ends the response.');
      };
      await refusalOf(await serve(one, { onLimited }));
      expect([JSON.parse(bodies[0]).requestId, bodies[1]]).toEqual([expect.any(String), bodies[0]]);
    },
  ],
  [
    'draft-10 lists every policy',
    async (serve) => {
      expect(limitHeaders(await (await serve([burst, daily], { headers: 'draft-10' })).send())).toEqual({
        ratelimit: '"burst";r=99;t=60, "daily";r=999;t=86400',
        'ratelimit-policy': '"burst";q=100;w=60, "daily";q=1000;w=86400',
      });
    },
  ],
  [
    'draft-10 stays a structured field with any name, window or algorithm',
    async (serve) => {
      const name = 'a "b", \\c;q=1';
      const policies = [
        { name, limit: 5, window: '250ms' },
        { name: 'month', limit: 9, calendar: 'month' },
        { name: 'work', algorithm: 'concurrency', limit: 2 },
      ];
      const { headers } = await (await serve(policies, { headers: 'draft-10' })).send();
      expect(readList(headers.ratelimit)).toEqual([
        [name, { r: 4, t: 1 }],
        ['month', { r: 8, t: 24.5 * 86_400 }],
        ['work', { r: 1 }],
      ]);
      expect(readList(headers['ratelimit-policy'])).toEqual([
        [name, { q: 5, w: 1 }],
        ['month', { q: 9, w: 31 * 86_400 }],
        ['work', { q: 2, qu: 'concurrent-requests' }],
      ]);
    },
  ],
  [
    'x-ratelimit gives the reset in epoch seconds, and dialects combine',
    async (serve) => {
      const response = await (await serve(burst, { headers: 'x-ratelimit' })).send();
      const legacy = {
        'x-ratelimit-limit': '100',
        'x-ratelimit-remaining': '99',
        'x-ratelimit-reset': `${START / 1000 + 60}`,
      };
      expect(limitHeaders(response)).toEqual(legacy);
      expect(getRateLimit(response.headers)).toMatchObject({
        remaining: 99,
        reset: new Date(START + 60_000),
      });
      const all = await (await serve(burst, { headers: ['draft-6', 'draft-10', 'x-ratelimit'] })).send();
      expect(all.headers).toMatchObject({
        ...legacy,
        'ratelimit-limit': '100',
        'ratelimit-policy': '"burst";q=100;w=60',
      });
    },
  ],
  [
    'with no headers a refusal still has Retry-After',
    async (serve) => {
      const refusal = await refusalOf(await serve(one, { headers: false }));
      expect([limitHeaders(refusal), refusal.headers['retry-after']]).toEqual([{}, '60']);
    },
  ],
  [
    'a refusal is a problem that names what was violated, with a request id',
    async (serve) => {
      const site = await serve([burst, one, { ...one, name: 'hour', window: '1h' }]);
      const { status, headers, body } = await refusalOf(site, { headers: { 'x-request-id': 'abc-1' } });
      expect([status, headers['retry-after'], headers['ratelimit-reset']]).toEqual([429, '3600', '3600']);
      expect(headers['content-type']).toMatch(/^application\/problem\+json/);
      expect(JSON.parse(body)).toEqual({
        type: `${PROBLEMS}quota-exceeded`,
        title: 'Too Many Requests',
        status: 429,
        detail: 'Try again in 3600 s.',
        'violated-policies': ['one', 'hour'],
        requestId: 'abc-1',
      });
      for (const given of [{}, { 'x-request-id': '","status":200,"x":"<b>' }]) {
        const problem = JSON.parse((await site.send('/', { headers: given })).body);
        expect(problem).toMatchObject({ status: 429, requestId: expect.stringMatching(/^[\w-]+$/) });
      }
    },
  ],
  [
    'Retry-After is rounded up, at least 1, and at most maxRetryAfter',
    async (serve) => {
      const cases = [
        ['20ms', undefined, '1'],
        [1001, undefined, '2'],
        ['31d', undefined, '86400'],
        ['1h', '5m', '300'],
        ['1h', 2500, '2'],
        ['1h', 10, '1'],
      ];
      for (const [window, maxRetryAfter, seconds] of cases) {
        const { headers } = await refusalOf(await serve({ ...one, window }, { maxRetryAfter }));
        expect(headers['retry-after']).toBe(seconds);
      }
    },
  ],
  [
    'a cost that can never fit has no Retry-After',
    async (serve) => {
      const { status, headers, body } = await (await serve(one, { cost: () => 2 })).send();
      expect([status, headers['retry-after']]).toEqual([429, undefined]);
      expect(JSON.parse(body).detail).toMatch(/costs more/);
    },
  ],
  [
    'hidden and shadow policies show nowhere',
    async (serve) => {
      const shadow = { ...one, name: 'secret-shadow', limit: 0, shadow: true };
      for (const hiding of [{ hidden: true }, { by: 'global' }]) {
        const site = await serve([burst, shadow, { ...one, name: 'secret', ...hiding }], {
          headers: ['draft-6', 'draft-10'],
        });
        const both = await inTurn(2, () => site.send());
        expect(both.map(({ status, headers }) => [status, headers['ratelimit-remaining']])).toEqual([
          [200, '99'],
          [429, '99'],
        ]);
        expect(JSON.stringify(both)).not.toMatch(/secret|127\.0/);
      }
    },
  ],
  [
    'a refusal forbids caching, whatever earlier middleware allowed',
    async (serve) => {
      const names = ['cache-control', 'cdn-cache-control', 'surrogate-control'];
      const before = (_req, res) => {
        for (const name of names) res.setHeader(name, 'max-age=600');
        res.setHeader('x-accel-expires', '600');
      };
      const [admitted, refused] = await serve(one, {}, { before }).then((site) =>
        inTurn(2, () => site.send()),
      );
      expect(names.map((name) => admitted.headers[name])).toEqual(Array(3).fill('max-age=600'));
      expect(names.map((name) => refused.headers[name])).toEqual(Array(3).fill('no-store'));
      expect([admitted, refused].map(({ headers }) => headers['x-accel-expires'])).toEqual(['600', '0']);
    },
    withMiddleware,
  ],
  [
    'onLimited sets a body and no status',
    async (serve, { family }) => {
      const write = {
        express: (req, res) => res.send(`no: ${req.rateLimit.policy}`),
        fastify: (request) => `no: ${request.rateLimit.policy}`,
        node: (req, res) => res.end(`no: ${req.rateLimit.policy}`),
        fetch: (request) => new Response(`no: ${request.rateLimit.policy}`),
        hono: (c) => c.text(`no: ${c.get('rateLimit').policy}`),
        koa: (ctx) => Object.assign(ctx, { body: `no: ${ctx.state.rateLimit.policy}` }),
      }[family];
      for (const onLimited of [write, async (...args) => write(...args)]) {
        const site = await serve(one, { onLimited });
        const { status, headers, body } = await refusalOf(site);
        expect([status, body, headers['retry-after'], site.handled, site.errors]).toEqual([
          429,
          'no: one',
          '60',
          1,
          [],
        ]);
      }
    },
  ],
  [
    'onLimited can send the default refusal',
    async (serve, { family }) => {
      const onLimited = {
        express: (_req, res, _next, { contentType, body }) => res.type(contentType).send(body),
        fastify: (_request, reply, { contentType, body }) => reply.type(contentType).send(body),
        node: (_req, res, { contentType, body }) =>
          res.writeHead(res.statusCode, { 'content-type': contentType }).end(body),
        fetch: (_request, { contentType, body }) =>
          new Response(body, { headers: { 'content-type': contentType } }),
        hono: (c, { contentType, body }) => c.body(body, { headers: { 'content-type': contentType } }),
        koa: (ctx, { contentType, body }) => Object.assign(ctx, { type: contentType, body }),
      }[family];
      const site = await serve(one, { onLimited });
      const { status, headers, body } = await refusalOf(site);
      expect([status, JSON.parse(body)['violated-policies'], site.errors]).toEqual([429, ['one'], []]);
      expect(headers['content-type']).toMatch(/^application\/problem\+json/);
    },
  ],
  [
    'onLimited hands the refusal to the error handler',
    async (serve) => {
      const error = Object.assign(new Error('slow down'), { status: 429, statusCode: 429 });
      const site = await serve(
        one,
        { onLimited: () => Promise.reject(error) },
        { cors: { exposedHeaders: ['ETag'], exposeHeaders: ['ETag'] } },
      );
      const refusal = await refusalOf(site, crossOrigin);
      expect([refusal.status, site.errors, site.handled]).toEqual([429, [error], 1]);
      expect(refusal.headers).toMatchObject({ 'retry-after': '60', 'cache-control': 'no-store' });
      expect(exposed(refusal)).toEqual(expect.arrayContaining(['ETag', 'Retry-After']));
    },
    withMiddleware,
  ],
  [
    'the headers are sent when a handler throws, each time its own',
    async (serve) => {
      const site = await serve(burst, {}, throwing(new Error('shared by all requests')));
      const failed = await inTurn(2, () => site.send());
      expect(failed.map(({ status, headers }) => [status, headers['ratelimit-remaining']])).toEqual([
        [500, '99'],
        [500, '98'],
      ]);
    },
  ],
  [
    'an error from another realm, as under Jest, keeps its status',
    async (serve) => {
      const error = runInNewContext('Object.assign(new Error("gone"), { status: 410 })');
      const site = await serve(burst, {}, throwing(error));
      const { status, headers } = await site.send();
      expect([status, headers['ratelimit-remaining']]).toEqual([410, '99']);
    },
    { only: ({ family }) => family === 'koa' },
  ],
  [
    'nothing is thrown where earlier middleware has answered',
    async (serve) => {
      const site = await serve(
        [one, { name: 'work', algorithm: 'concurrency', limit: 1 }],
        {},
        {
          before: (_req, res) => void res.end('early'),
        },
      );
      expect((await inTurn(3, () => site.send())).map(({ body }) => body)).toEqual([
        'early',
        'early',
        'early',
      ]);
      expect([site.errors, site.inFlight('work')]).toEqual([[], 0]);
    },
    // Middleware that has a `Response` returns it, and so the limiter never runs.
    { only: ({ web }) => !web },
  ],
  [
    'a cross-origin refusal keeps its CORS headers, and scripts may read the rest',
    async (serve) => {
      const cors = { exposedHeaders: ['ETag'], exposeHeaders: ['ETag'] };
      const site = await serve(burst, {}, { cors, routes: { 'GET /': { limit: one } } });
      const refusal = await refusalOf(site, crossOrigin);
      expect([refusal.status, refusal.headers['access-control-allow-origin']]).toEqual([429, '*']);
      expect(exposed(refusal)).toEqual([
        'ETag',
        'Retry-After',
        'RateLimit-Limit',
        'RateLimit-Remaining',
        'RateLimit-Reset',
        'RateLimit-Policy',
      ]);
    },
  ],
  [
    "scripts may read Date with x-ratelimit, whose reset is by the server's clock",
    async (serve) => {
      const response = await (await serve(burst, { headers: 'x-ratelimit' }, { cors: {} })).send(
        '/',
        crossOrigin,
      );
      expect(exposed(response)).toEqual([
        'Retry-After',
        'X-RateLimit-Limit',
        'X-RateLimit-Remaining',
        'X-RateLimit-Reset',
        'Date',
      ]);
    },
  ],
  [
    'nothing is exposed to an origin that has not been let in',
    async (serve) => {
      const { headers } = await (await serve(burst)).send('/', crossOrigin);
      expect(Object.keys(headers).filter((name) => name.startsWith('access-control'))).toEqual([]);
    },
  ],
  [
    "a store that is down gives 503 under 'deny'",
    async (serve, _framework, redis) => {
      const site = await serve({ ...burst, onStoreError: 'deny' }, { storeTimeout: 20 });
      // A store that is still connecting would be given two seconds.
      await site.send();
      redis.freeze();
      const refusal = await site.send().finally(() => redis.thaw());
      expect([refusal.status, refusal.headers['retry-after'], limitHeaders(refusal)]).toEqual([503, '1', {}]);
      expect(JSON.parse(refusal.body).type).toBe(`${PROBLEMS}temporary-reduced-capacity`);
    },
    { redis: 'only' },
  ],
  [
    'got gets through a 429 by itself',
    async (serve) => {
      const site = await serve({ ...one, window: '1s' });
      await site.send();
      // The server's time passes only when got has waited.
      const beforeRetry = [(error) => site.clock.advance(error.response.headers['retry-after'] * 1000)];
      const { statusCode, retryCount } = await got(`http://127.0.0.1:${site.port}/`, {
        hooks: { beforeRetry },
      });
      expect([statusCode, retryCount]).toEqual([200, 1]);
    },
    { only: ({ name }) => ['Express 5', 'Koa 3', 'Fastify 5'].includes(name) },
  ],
];

import { once } from 'node:events';
import express from 'express';
import { ipKeyGenerator, rateLimit as oldLimit } from 'express-rate-limit';
import { rateLimit } from 'headgate/express';
import { RedisStore } from 'rate-limit-redis';
import { expect, vi } from 'vitest';
import { closing, IP, OTHER_IP, quiet, SETTINGS, sendTo } from './fixture.js';
import { section } from './page.js';
import {
  both,
  checksFor,
  compare,
  duringOutage,
  from,
  header,
  limitHeaders,
  POLICY,
  play,
  SIDES,
  statusAndBody,
  times,
} from './side-by-side.js';

function limiterOf(side, { old, policy, options } = {}) {
  // `limit` would win over a row's `max`.
  if (side === 'old') return oldLimit({ max: 2, windowMs: 60_000, logger: quiet, ...old });
  const limit = rateLimit({ ...POLICY, ...policy }, { headers: 'x-ratelimit', ...SETTINGS, ...options });
  closing(limit.limiter);
  return limit;
}

export const library = {
  header: (req, name) => req.get(name),
  scope: (client) => ({ RedisStore, sendCommand: (...args) => client.call(...args) }),
  serve(app) {
    app.use((req, res) => res.status(Number(req.query.status ?? 200)).send('ok'));
    app.use((error, _req, res, _next) => res.status(error.status ?? 500).send(error.message));
    return { send: (request) => sendTo(app, request) };
  },
  start(side, { before, after, ...settings } = {}) {
    const app = express().set('trust proxy', 'loopback');
    const limit = limiterOf(side, settings);
    before?.(app, side);
    app.use(limit);
    after?.(app, side, limit);
    return { ...this.serve(app), limit };
  },
};

section('express-rate-limit', (check, find) => {
  const { same, differs, rows } = checksFor(library, check);
  const resetIn = ({ headers }) => Number(headers['x-ratelimit-reset']) - Date.now() / 1000;
  const headersAndWait = (response) => ({
    ...limitHeaders(response),
    'x-ratelimit-reset': resetIn(response),
  });
  const legacy = { 'x-ratelimit-limit': '2', 'x-ratelimit-remaining': '1', 'x-ratelimit-reset': 60 };
  const draft8 = { old: { standardHeaders: 'draft-8', identifier: 'api' }, options: { headers: 'draft-10' } };
  const withoutSpaces = (name) => (response) => response.headers[name].replaceAll(' ', '');

  rows.example('example 1', { limit: 100 });
  rows.window('windowMs');
  rows.limit('limit: 3');
  rows.limit('max');
  check('identifier', async (row) => {
    const { old, policy } = await row.settings();
    const settings = { ...draft8, old: { ...draft8.old, ...old }, policy };
    expect(await compare(library, settings, ['/'], withoutSpaces('ratelimit'))).toEqual(
      both(['"public";r=1;t=60']),
    );
  });
  rows.count('skipFailedRequests', [404, 500], [302, 200]);
  rows.count('skipSuccessfulRequests', [200, 302], [401, 500]);
  rows.count('requestWasSuccessful', [200, 404, 500], [401, 401]);

  rows.key('keyGenerator');
  rows.limitFunction('limit: limitOf');
  rows.skip('skip:', {
    before: (app) =>
      app.use((req, res, next) => {
        res.locals.isAdmin = req.get('x-key') === 'staff';
        next();
      }),
  });
  same(
    'ipv6Subnet: 64',
    ['2001:db8::1', '2001:db8::2', '2001:db8::3', '2001:db8:0:1::1'].map(from),
    [200, 200, 429, 200],
  );
  same('ipv6Subnet: false', [...times(3, '2001:db8::1'), '2001:db8::2'].map(from), [200, 200, 429, 200]);
  rows.message('message');
  rows.status('statusCode');
  same('handler', times(3), ['200 ok', '200 ok', '420 Calm down'], statusAndBody, {
    scope: { error: Object.assign(new Error('Calm down'), { status: 420 }) },
  });
  same('retryAfter', times(3), [undefined, undefined, '5'], header('retry-after'));
  same('legacyHeaders: true', ['/'], [legacy], headersAndWait);
  rows.noHeaders('legacyHeaders: false');
  const draft6 = { 'ratelimit-limit': '2', 'ratelimit-remaining': '1', 'ratelimit-reset': '60' };
  same(
    'standardHeaders: true',
    ['/'],
    [{ ...legacy, ...draft6, 'ratelimit-policy': '2;w=60' }],
    headersAndWait,
  );
  const draft7 = { ratelimit: 'limit=2, remaining=1, reset=60', 'ratelimit-policy': '2;w=60' };
  same("standardHeaders: 'draft-7'", ['/'], [{ ...legacy, ...draft7 }], headersAndWait);
  same(
    "standardHeaders: 'draft-8'",
    ['/'],
    [expect.stringMatching(/^"[^"]+";r=1;t=60$/)],
    withoutSpaces('ratelimit'),
  );
  rows.redis('store');
  check('passOnStoreError', async (row) => {
    expect(await duringOutage(library, find('store'), await row.settings())).toEqual(both([200, 200, 200]));
  });
  check('logger', async (row) => {
    const logged = [];
    const log = (...args) => logged.push(args.filter((arg) => typeof arg === 'string').join());
    const { old, options } = await row.settings({ warn: log, error: log });
    await duringOutage(library, find('store'), { old: { ...old, passOnStoreError: true }, options });
    expect(logged.join()).toMatch(/express-rate-limit: error from store.*store/i);
    expect(logged.filter((line) => !line.includes('express-rate-limit'))).not.toEqual([]);
  });

  check('limit.resetKey', async (row) => {
    for (const side of SIDES) {
      const reset = ({ limit }) => row.run(side, { limit, ip: IP });
      expect(await play(library.start(side), [...times(3), reset, '/']), side).toEqual([200, 200, 429, 200]);
    }
  });
  /** Tests a row's code in a handler, on the second request. */
  const inHandler = (start, expected, pick = (value) => value) =>
    check(start, async (row) => {
      const after = (app, side, limit) =>
        app.use(async (req, res) => res.json(pick(await row.run(side, { req, limit, ip: IP }))));
      const { old, ours } = await compare(library, { after }, ['/', 10_000, '/'], ({ body }) =>
        JSON.parse(body),
      );
      expect([old[1], ours[1]]).toEqual([expected, expected]);
    });
  inHandler('(await limit.getKey', 2);
  inHandler('req.rateLimit.remaining', 0);
  inHandler('req.rateLimit.used', 2);
  inHandler('req.rateLimit.resetTime', 50_000, (date) => date.getTime() - Date.now());

  check('A client that disconnects', async () => {
    const hangUp = async (site) => {
      const leave = new AbortController();
      let closed;
      arrived.mockImplementation((_req, res) => {
        closed = once(res, 'close');
        leave.abort();
      });
      await expect(play(site, [{ path: '/slow', signal: leave.signal }])).rejects.toThrow('aborted');
      await closed;
    };
    const arrived = vi.fn();
    const settings = {
      ...(await find('skipFailedRequests').settings()),
      after: (app) => app.get('/slow', arrived),
    };
    expect(await compare(library, settings, [hangUp, hangUp, '/'])).toEqual({ old: [200], ours: [429] });
  });
  differs(
    '`count` reads only the status',
    {
      old: { skipSuccessfulRequests: true, requestWasSuccessful: (req) => req.path === '/cached' },
      after: (app, side) =>
        app.get('/cached', async (req, _res, next) => {
          if (side === 'ours') await req.rateLimit.refund();
          next();
        }),
    },
    [...times(3, '/cached'), ...times(3)],
    both([200, 200, 200, 200, 200, 429]),
  );
  differs('A limiter that is mounted twice', { after: (app, _side, limit) => app.use(limit) }, times(3), {
    old: [200, 429, 429],
    ours: [200, 200, 429],
  });
  const goOn = (_req, _res, next) => next();
  check('`onLimited` runs once the status is 429', async () => {
    const after = (app) => app.use((_req, res) => res.send('ok'));
    const logging = { old: { handler: goOn }, after };
    expect(await compare(library, { ...logging, options: { onLimited: goOn } }, times(3))).toEqual({
      old: [200, 200, 200],
      ours: [200, 200, 429],
    });
    expect(await compare(library, { ...logging, policy: { shadow: true } }, times(3))).toEqual(
      both([200, 200, 200]),
    );
  });
  differs(
    '`req.rateLimit.policies` is empty',
    {
      old: { skip: () => true },
      options: { skip: () => true },
      after: (app) => app.use((req, res) => res.json(req.rateLimit?.policies ?? 'none')),
    },
    ['/'],
    { old: ['"none"'], ours: ['[]'] },
    ({ body }) => body,
  );
  differs(
    'There is no `requestPropertyName`',
    {
      after: (app, side) =>
        app
          .use(
            limiterOf(side, {
              old: { limit: 9, requestPropertyName: 'wide' },
              policy: { name: 'wide', limit: 9 },
            }),
          )
          .use((req, res) =>
            res.json((req.rateLimit.policies ?? [req.rateLimit, req.wide]).map(({ limit }) => limit)),
          ),
    },
    ['/'],
    { old: [['[2,9]', '9']], ours: [['[2,9]', '2']] },
    ({ body, headers }) => [body, headers['x-ratelimit-limit']],
  );
  check('`ipv6Subnet` cannot be a function', async () => {
    const ipv6Subnet = (req) => (req.ip.startsWith('2001:db8:1:') ? 48 : 64);
    expect(() => limiterOf('ours', { options: { ipv6Subnet } })).toThrow(/ipv6Subnet/);
    const identify = (req) => ({ key: ipKeyGenerator(req.ip, ipv6Subnet(req)) });
    const settings = { old: { ipv6Subnet }, policy: { by: 'key' }, options: { identify } };
    const steps = ['1:100', '1:200', '1:300', '2:1', '2:2', '2:3'].map((part) => from(`2001:db8:${part}::1`));
    expect(await compare(library, settings, steps)).toEqual(both([200, 200, 429, 200, 200, 200]));
  });
  differs(
    'The headers of draft 10',
    draft8,
    ['/'],
    { old: [expect.stringMatching(/^"api";q=2;w=60;pk=:.+:$/)], ours: ['"api";q=2;w=60'] },
    withoutSpaces('ratelimit-policy'),
  );
  differs(
    "`app.set('trust proxy', true)`",
    { before: (app) => app.set('trust proxy', true) },
    [1, 2, 3].map((forged) => from(`198.51.100.${forged}, ${OTHER_IP}`)),
    { old: [200, 200, 200], ours: [200, 200, 429] },
  );
  check('There is no `validate`', () => {
    const settings = { old: { validate: false }, options: { validate: false } };
    expect(limiterOf('old', settings)).toBeTypeOf('function');
    expect(() => limiterOf('ours', settings)).toThrow(/validate/);
  });
});

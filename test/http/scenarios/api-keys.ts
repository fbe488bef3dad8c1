import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect } from 'vitest';
import { atOnce, from, inTurn, tally } from '../site.js';

const api = { name: 'api', limit: 1000, window: '1m' };
const redis = { redis: true };
const key = (value) => ({ headers: { 'x-api-key': value } });
const preflight = { headers: { origin: 'https://app.example', 'access-control-request-method': 'GET' } };

/** A database in which every key that starts with `real` is one, until it is revoked. */
function keyring(options = {}) {
  const ring = { checks: 0, revoked: false };
  const verify = async (given) => {
    ring.checks++;
    await nextTurn();
    return given.startsWith('real') && !ring.revoked ? { tenant: 'acme', plan: 'pro' } : undefined;
  };
  return Object.assign(ring, { options: { apiKey: { verify, ...options } } });
}

export const apiKeys = [
  [
    "made-up keys count for the IP, and a real one has its own bucket and its tenant's plan",
    async (serve) => {
      const site = await serve({ ...api, limit: { default: 2, pro: 50 } }, keyring().options);
      expect(await inTurn(3, (at) => site.status('/', key(`guess-${at}`)))).toEqual([200, 200, 429]);
      expect((await site.send('/', key('real'))).headers['ratelimit-remaining']).toBe('49');
    },
  ],
  [
    'a key is verified once for each request, and is anonymous as soon as it is revoked',
    async (serve) => {
      const ring = keyring();
      const site = await serve(api, ring.options, {
        routes: { 'GET /': { limit: { identify: () => ({}) } } },
      });
      await inTurn(2, () => site.send('/', key('real')));
      ring.revoked = true;
      await site.send('/', key('real'));
      expect(ring.checks).toBe(3);
      expect([await site.left({ apiKey: 'real' }), await site.left()]).toEqual([{ api: 998 }, { api: 999 }]);
    },
  ],
  [
    'cache keeps a verified key and its fields for exactly its duration',
    async (serve) => {
      const ring = keyring({ cache: '10s' });
      const site = await serve({ ...api, by: 'tenant' }, ring.options);
      await site.send('/', key('real'));
      ring.revoked = true;
      site.clock.advance(9999);
      await site.send('/', key('real'));
      expect([ring.checks, await site.left({ tenant: 'acme' })]).toEqual([1, { api: 998 }]);
      site.clock.advance(1);
      await site.send('/', key('real'));
      expect([ring.checks, await site.left({ tenant: 'acme' })]).toEqual([2, { api: 998 }]);
    },
  ],
  [
    'clear forgets the cached keys',
    async (serve) => {
      const ring = keyring({ cache: '10s' });
      const site = await serve(api, ring.options);
      await site.send('/', key('real'));
      site.limiter.clear();
      await site.send('/', key('real'));
      expect(ring.checks).toBe(2);
    },
  ],
  [
    'after 60 failed checks unknown keys are refused unverified, and known ones are not',
    async (serve) => {
      const ring = keyring();
      const site = await serve(api, ring.options);
      await site.send('/', key('real'));
      expect(tally(await atOnce(70, (at) => site.send('/', key(`guess-${at}`))))).toEqual({
        200: 60,
        429: 10,
      });
      const refused = await site.send('/', key('real-but-new'));
      expect([refused.status, refused.headers['retry-after'], ring.checks]).toEqual([429, '60', 61]);
      expect(refused.body).not.toContain('guess');
      expect(tally(await atOnce(40, () => site.send('/', key('real'))))).toEqual({ 200: 40 });
      expect(await site.status('/')).toBe(200);
      expect(await site.status('/', from('203.0.113.7', key('real-but-new').headers))).toBe(200);
      site.clock.advance('1m');
      expect(await site.status('/', key('guess'))).toBe(200);
    },
    redis,
  ],
  [
    "a handler finds the key's fields in the decision",
    async (serve) => {
      const handle = ({ decision: { identity } }) => ({ body: `${identity.tenant} ${identity.plan}` });
      for (const limit of [undefined, { limit: 5, window: '1m' }]) {
        const site = await serve(api, keyring().options, { routes: { 'GET /': { limit, handle } } });
        expect((await site.send('/', key('real'))).body).toBe('acme pro');
      }
    },
  ],
  [
    'a key is known for an hour',
    async (serve) => {
      const site = await serve(api, keyring().options);
      await site.send('/', key('real-old'));
      site.clock.advance(1);
      await site.send('/', key('real-new'));
      site.clock.advance(3_599_999);
      await atOnce(60, () => site.send('/', key('guess')));
      expect([await site.status('/', key('real-old')), await site.status('/', key('real-new'))]).toEqual([
        429, 200,
      ]);
    },
  ],
  [
    'many real keys that arrive at once are no guesses',
    async (serve) => {
      const site = await serve(api, keyring().options);
      await atOnce(55, () => site.send('/', key('guess')));
      expect(tally(await atOnce(40, (at) => site.send('/', key(`real-${at}`))))).toEqual({ 200: 40 });
    },
    redis,
  ],
  [
    'preflights spend no quota, and count on 600 a minute for each IP',
    async (serve) => {
      const ring = keyring();
      const routes = { 'OPTIONS /': {} };
      const site = await serve({ ...api, limit: 1 }, ring.options, { routes });
      expect(tally(await atOnce(601, () => site.send('OPTIONS /', preflight)))).toEqual({ 200: 600, 429: 1 });
      expect(await site.status('OPTIONS /', from('203.0.113.7', preflight.headers))).toBe(200);
      expect(await inTurn(2, () => site.status('OPTIONS /'))).toEqual([200, 429]);
    },
  ],
  [
    'a request with a body is no preflight',
    async (serve) => {
      const site = await serve({ ...api, limit: 1 }, {}, { routes: { 'OPTIONS /': {} } });
      const headers = { ...preflight.headers, 'content-length': 2 };
      expect(await inTurn(2, () => site.status('OPTIONS /', { headers, json: {} }))).toEqual([200, 429]);
    },
  ],
  [
    'two limiters on one store count a preflight once',
    async (serve) => {
      const site = await serve(
        api,
        {},
        {
          second: [{ ...api, name: 'other' }],
          routes: {
            'OPTIONS /': { handle: ({ decision }) => ({ body: `${decision.remaining}` }) },
          },
        },
      );
      expect((await site.send('OPTIONS /', preflight)).body).toBe('599');
    },
    redis,
  ],
  [
    'a callback that throws or rejects reaches the error handler, and the route does not run',
    async (serve) => {
      const fault = new Error('database is down');
      const throwing = () => {
        throw fault;
      };
      for (const fail of [throwing, () => Promise.reject(fault)]) {
        for (const options of [
          { identify: fail },
          { apiKey: { verify: fail } },
          { cost: fail },
          { skip: fail },
        ]) {
          const site = await serve(api, options);
          expect([await site.status('/', key('real')), site.errors, site.handled]).toEqual([500, [fault], 0]);
        }
        const site = await serve(api, {}, { routes: { 'GET /': { limit: { identify: fail } } } });
        expect([await site.status(), site.errors, site.handled]).toEqual([500, [fault], 0]);
      }
    },
  ],
  [
    'a callback that fails with no error, or with a word that means something to the router, is an error too',
    async (serve) => {
      for (const reason of [undefined, 'route']) {
        const throwing = () => {
          throw reason;
        };
        for (const identify of [throwing, () => Promise.reject(reason)]) {
          const site = await serve(api, { identify });
          expect([await site.status(), site.handled]).toEqual([500, 0]);
        }
      }
    },
  ],
  [
    'an identity value that is an object is an error, not a shared bucket',
    async (serve) => {
      const site = await serve(api, { identify: () => ({ user: { id: 1 } }) });
      expect([await site.status(), site.errors]).toEqual([500, [expect.any(TypeError)]]);
    },
  ],
];

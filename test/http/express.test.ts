import express5 from 'express';
import express4 from 'express4';
import { rateLimit } from 'headgate/express';
import supertest from 'supertest';
import { describe, expect, test } from 'vitest';
import { inTurn } from './site.js';

const each = { name: 'each', scope: 'route', by: ['route', 'ip'], limit: 1, window: '1m' };
const ok = (_req, res) => res.send('ok');
const statuses = (app, ...paths) =>
  inTurn(paths.length, async (at) => (await supertest(app).get(paths[at])).status);

describe.each([
  ['Express 4', express4],
  ['Express 5', express5],
])('%s', (_name, express) => {
  /** One `.route()` middleware on the same path in three routers and a sub-app. */
  function mounted() {
    const limit = rateLimit(each);
    const perRoute = limit.route({ policies: ['each'] });
    const router = () => express.Router().get('/:id', perRoute, ok);
    const app = express().use(limit).use('/users', router()).use('/teams', router());
    app.use('/orgs/:org', express.Router().use('/repos', router()));
    app.use('/v2', express().get('/:id', perRoute, ok)).get('/:id', perRoute, ok);
    const patterns = [];
    limit.limiter.on('refused', ({ identity }) => patterns.push(identity.route));
    return { app, patterns };
  }

  test('routers with the same path are separate routes, however their mount paths are spelled', async () => {
    const { app } = mounted();
    const first = ['/users/1', '/teams/1', '/orgs/a/repos/1', '/v2/1', '/1'];
    expect(await statuses(app, ...first)).toEqual(first.map(() => 200));
    const respelled = ['/USERS/2', '/Teams/2/', '/orgs/b/repos/2', '/V2/2', '/2'];
    expect(await statuses(app, ...respelled)).toEqual(first.map(() => 429));
  });

  test('processes agree on the names of routes, whichever each meets first', async () => {
    const [a, b] = [mounted(), mounted()];
    await statuses(a.app, '/users/1', '/users/1', '/teams/1', '/teams/1');
    await statuses(b.app, '/teams/1', '/teams/1', '/users/1', '/users/1');
    expect([a.patterns, b.patterns.toReversed()]).toEqual(Array(2).fill(['/:id #1', '/:id #2']));
  });

  test('req.rateLimit is there after a sub-app has been left, and absent before the limiter', async () => {
    const app = express().get('/early', (req, res) => res.json({ decision: req.rateLimit }));
    app.use(express().use(rateLimit({ limit: 5, window: '1m' })));
    app.get('/', (req, res) => res.json(req.rateLimit));
    expect((await supertest(app).get('/')).body).toMatchObject({ allowed: true, remaining: 4 });
    expect((await supertest(app).get('/early')).body).toEqual({});
  });

  test.each([
    [2, '203.0.113.7'],
    ['loopback', '198.51.100.4'],
    [['loopback', '198.51.100.0/24'], '203.0.113.7'],
    [() => true, '198.51.100.4'],
  ])("'trust proxy' %j is followed", async (setting, ip) => {
    const limit = rateLimit({ limit: 5, window: '1m' });
    const app = express().set('trust proxy', setting).use(limit);
    await supertest(app).get('/').set('x-forwarded-for', '1.1.1.1, 203.0.113.7, 198.51.100.4');
    expect(await limit.limiter.usage({ ip })).toMatchObject([{ remaining: 4 }]);
  });

  test('the sub of what JWT middleware leaves at req.auth is the user', async () => {
    const limit = rateLimit({ limit: 5, window: '1m' });
    for (const auth of [{ sub: 'u' }, { payload: { sub: 'u' } }]) {
      const logIn = (req, _res, next) => next(void Object.assign(req, { auth }));
      await supertest(express().use(logIn, limit)).get('/');
    }
    expect(await limit.limiter.usage({ user: 'u' })).toMatchObject([{ remaining: 3 }]);
  });
});

describe('a thing in the wrong place is told where it goes', () => {
  const policy = { limit: 1, window: '1m' };

  test.each(['trustProxy', 'store', 'skip', 'onLimited'])('the option %s in a policy', (name) => {
    expect(() => rateLimit({ ...policy, [name]: 1 })).toThrow(`Write rateLimit(policy, { ${name} })`);
  });

  test('onStoreError is at home in a policy', () => {
    expect(rateLimit({ ...policy, onStoreError: 'deny' }).limiter.describe()).toHaveLength(1);
  });

  test.each([
    [[policy], 'route is a list. Write { policies: [...] }.'],
    [{ ...policy, cost: 2 }, 'route.limit cannot stand beside cost. Put the policy in a list'],
  ])('the route %j', (route, message) => {
    expect(() => rateLimit([]).route(route)).toThrow(message);
  });
});

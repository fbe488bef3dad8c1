import Fastify from 'fastify';
import { createLimiter } from 'headgate';
import { rateLimit } from 'headgate/fastify';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { from, inTurn } from './site.js';

const api = { name: 'api', limit: 100, window: '1m' };
const one = { limit: 1, window: '1m' };
const ok = async () => 'ok';
const config = (route) => ({ config: { rateLimit: route } });

function fastify(options = {}) {
  const app = Fastify(options);
  onTestFinished(() => app.close());
  return app;
}

async function statuses(app, ...requests) {
  return inTurn(requests.length, async (at) => (await app.inject(requests[at])).statusCode);
}
const left = async (app, identity = { ip: '127.0.0.1' }) => (await app.limiter.usage(identity))[0].remaining;

const orders = {
  'an awaited register': async (app, options, declare) => {
    await app.register(rateLimit, options);
    declare(app);
  },
  'a register that is not awaited': (app, options, declare) => {
    app.register(rateLimit, options);
    declare(app);
  },
  'routes declared before it': (app, options, declare) => {
    declare(app);
    app.register(rateLimit, options);
  },
  'routes in a plugin that loads before it': (app, options, declare) => {
    app.register(async (scope) => declare(scope));
    app.register(rateLimit, options);
  },
};

describe.each(Object.entries(orders))('with %s', (_order, setUp) => {
  async function build(options, declare) {
    const app = fastify();
    await setUp(app, options, declare);
    return app;
  }

  test('app and route policies are one stack, and HEAD is in it', async () => {
    const app = await build({ policies: api }, (scope) => scope.get('/', config(one), ok));
    expect(await statuses(app, '/', '/', { method: 'HEAD', url: '/' })).toEqual([200, 429, 429]);
    expect(await left(app)).toBe(99);
  });

  test('false exempts a route', async () => {
    const app = await build({ policies: { ...api, limit: 0 } }, (scope) =>
      scope.get('/health', config(false), async (request) => request.rateLimit.allowed),
    );
    const { body, headers } = await app.inject('/health');
    expect([body, headers['ratelimit-limit']]).toEqual(['true', undefined]);
    expect(await statuses(app, { method: 'HEAD', url: '/health' }, '/missing')).toEqual([200, 429]);
  });

  test("hook 'preHandler' runs once, after the route's own authentication, and still counts 404s", async () => {
    const identify = vi.fn();
    const preHandler = async (request) => {
      request.user = { id: request.headers.user };
    };
    const app = await build({ policies: one, hook: 'preHandler', identify }, (scope) =>
      scope.get('/', { preHandler }, ok),
    );
    const as = (user, method = 'GET') => ({ method, url: '/', headers: { user } });
    expect(await statuses(app, as('a'), as('b', 'HEAD'), as('a'), as('b'))).toEqual([200, 200, 429, 429]);
    expect(identify).toHaveBeenCalledTimes(4);
    expect(await statuses(app, '/missing', '/missing')).toEqual([404, 429]);
  });

  test("a route's identify sees the body, and the app's policies refuse before it is parsed", async () => {
    const identify = vi.fn((request) => ({ user: request.body.email }));
    const app = await build({ policies: { ...api, limit: 3 } }, (scope) =>
      scope.post('/', config({ policies: [one], identify }), ok),
    );
    const posts = ['a', 'b', 'a', 'c', 'd'].map((email) => ({
      method: 'POST',
      url: '/',
      payload: { email },
    }));
    expect(await statuses(app, ...posts)).toEqual([200, 200, 429, 200, 429]);
    expect(identify).toHaveBeenCalledTimes(4);
  });

  test("both spellings of a prefix's root are one route", async () => {
    const app = await build({ policies: { ...api, by: 'route', limit: 1 } }, (scope) => {
      scope.register(async (users) => users.get('/', ok), { prefix: '/users' });
      scope.register(async (teams) => teams.get('/', config({ ...one, limit: 0 }), ok), { prefix: '/teams' });
    });
    const head = (url) => ({ method: 'HEAD', url });
    const again = ['/users/', head('/users'), head('/users/'), '/teams', '/teams/', head('/teams/')];
    expect(await statuses(app, '/users', ...again)).toEqual([200, ...again.map(() => 429)]);
  });
});

test('a plugin that registers it is limited, and the rest of the app is not', async () => {
  const app = fastify().get('/outside', ok);
  app.register(async (scope) => scope.register(rateLimit, { policies: one }).get('/inside', ok));
  expect(await statuses(app, '/inside', '/inside', '/outside', '/outside')).toEqual([200, 429, 200, 200]);
});

test("with two limiters a route's policies apply once, in the limiter that knows them", async () => {
  const app = fastify();
  await app.register(rateLimit, { policies: { ...one, name: 'outer', scope: 'route' } });
  app.get('/between', config({ limit: 7, window: '1m' }), ok);
  await app.register(rateLimit, { policies: api });
  app.get('/named', config({ policies: ['outer'] }), ok);
  expect((await app.inject('/between')).headers['ratelimit-policy']).toBe('7;w=60, 100;w=60');
  expect(await statuses(app, '/named', '/named')).toEqual([200, 429]);
});

test("a list in Fastify's trustProxy is followed hop by hop", async () => {
  const app = fastify({ trustProxy: ['127.0.0.1', '198.51.100.0/24'] }).register(rateLimit, {
    policies: api,
  });
  await app.inject({ url: '/', ...from('1.1.1.1, 10.0.0.1, 198.51.100.4') });
  await app.inject({ url: '/', ...from('10.0.0.1'), remoteAddress: '10.9.9.9' });
  expect([await left(app, { ip: '10.0.0.1' }), await left(app, { ip: '10.9.9.9' })]).toEqual([99, 99]);
});

test('closing the app closes a limiter of its own, and no other', async () => {
  const given = createLimiter({ policies: api });
  for (const [options, times] of [
    [{ policies: api }, 1],
    [{ limiter: given }, 0],
  ]) {
    const app = Fastify();
    await app.register(rateLimit, options);
    const close = vi.spyOn(app.limiter, 'close');
    await app.close();
    expect(close).toHaveBeenCalledTimes(times);
  }
});

test.each([
  [{}, 'options.policies'],
  [{ policies: api, limiter: createLimiter({ policies: api }) }, 'options.policies'],
  [{ policies: api, hook: 'onSend' }, 'options.hook'],
])('wrong options stop the start: %j', async (options, path) => {
  await expect(Fastify().register(rateLimit, options).ready()).rejects.toMatchObject({ path });
});

test.each([
  ['names and values in turn', ['set-cookie', 'a=1', 'set-cookie', 'b=2', 'RateLimit-Reset', '7']],
  [
    'pairs',
    [
      ['set-cookie', 'a=1'],
      ['set-cookie', 'b=2'],
      ['RateLimit-Reset', '7'],
    ],
  ],
])('a hijacked reply keeps all headers of a list of %s, and gets the limit too', async (_form, list) => {
  const app = fastify();
  await app.register(rateLimit, { policies: api });
  app.get('/', (_request, reply) => void reply.hijack().raw.writeHead(200, list).end());
  const { headers } = await fetch(await app.listen({ host: '127.0.0.1', port: 0 }));
  expect(headers.getSetCookie()).toEqual(['a=1', 'b=2']);
  expect([headers.get('ratelimit-remaining'), headers.get('ratelimit-reset')]).toEqual(['99', '7']);
});

import oldLimit from '@fastify/rate-limit';
import Fastify from 'fastify';
import { rateLimit } from 'headgate/fastify';
import { expect, onTestFinished, vi } from 'vitest';
import { IP, OTHER_IP, SETTINGS } from './fixture.js';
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
  scopeOf,
  status,
  statusAndBody,
  times,
  withKey,
} from './side-by-side.js';

const ok = async () => 'ok';

export const library = {
  header: (request, name) => request.headers[name],
  serve(app) {
    onTestFinished(() => app.close());
    app.all('/', (request, reply) => reply.code(Number(request.query.status ?? 200)).send('ok'));
    const send = async ({ path, ip, ...rest }) => {
      const { statusCode, headers, body } = await app.inject({ url: path, remoteAddress: ip || IP, ...rest });
      return { status: statusCode, headers, body };
    };
    return { app, send };
  },
  async start(side, { old, policy, options, before, after } = {}) {
    const app = Fastify();
    before?.(app, side);
    const ours = { policies: { ...POLICY, ...policy }, headers: 'x-ratelimit', ...SETTINGS, ...options };
    if (side === 'old') await app.register(oldLimit, { max: 2, timeWindow: 60_000, ...old });
    else await app.register(rateLimit, ours);
    after?.(app, side);
    return this.serve(app);
  },
};

/** Adds the route `/own`, with each side's `config.rateLimit`. */
const ownRoute = (limits, options) => (app, side) =>
  app.get('/own', { config: { rateLimit: limits[side] }, ...options }, ok);
const limitOf = (max) => ({ old: { max }, ours: { limit: max, window: '1m' } });
const refusal = (request) => Object.assign(new Error(`No more of ${request.url}`), { statusCode: 429 });

section('@fastify/rate-limit', (check, find) => {
  const { same, differs, rows } = checksFor(library, check);
  const wait = header('retry-after');
  const networks = (...parts) => parts.map((part) => from(`2001:db8:0:${part}::1`));

  rows.example('example 1', { max: 100, timeWindow: '1 minute' });
  rows.limit('max: 3');
  rows.window('timeWindow');
  check('ban: 2', async (row) => {
    const { old, policy } = await row.settings();
    const onBanReach = vi.fn();
    const after = (app) => app.limiter?.on('banned', onBanReach);
    const bans = () => onBanReach.mock.calls.length;
    const steps = [() => onBanReach.mockClear(), ...times(5)];
    const seen = await compare(library, { old: { ...old, onBanReach }, policy, after }, steps, bans);
    expect(seen).toEqual(both([0, 0, 0, 0, 1]));
  });
  same(
    'continueExceeding',
    [...times(2), 30_000, '/', 60_000, '/'],
    [undefined, undefined, '60', undefined],
    wait,
  );
  check('exponentialBackoff', async (row) => {
    const round = [...times(3), 60_000];
    const settings = await row.settings();
    const waits = async (side, steps) =>
      (await play(await library.start(side, settings), steps, wait)).filter(Boolean);
    expect(await waits('old', times(5))).toEqual(['60', '120', '240']);
    expect(await waits('ours', [...round, ...round, 60_000, ...round])).toEqual(['60', '120', '240']);
  });

  same('global', [...times(3), ...times(2, '/own')], [200, 200, 200, 200, 429], status, {
    after: ownRoute(limitOf(1)),
  });
  rows.key('keyGenerator');
  rows.limitFunction('max: limitOf');
  same("allowList: ['192", [...times(3, from(OTHER_IP)), ...times(3)], [200, 200, 200, 200, 200, 429]);
  rows.skip("allowList: ['staff']");
  rows.skip('allowList: (req, key)');
  for (const start of ["hook: 'preHandler'", "hook: 'preValidation'"]) {
    check(start, async (row) => {
      const { old, options } = await row.settings();
      const settings = {
        old: { ...old, keyGenerator: ({ body }) => body.account },
        policy: { by: 'account' },
        options: { ...options, identify: ({ body }) => ({ account: body.account }) },
      };
      const steps = ['a', 'a', 'a', 'b'].map((account) => ({ method: 'POST', payload: { account } }));
      expect(await compare(library, settings, steps)).toEqual(both([200, 200, 429, 200]));
    });
  }
  same('ipv6Subnet', [...networks(100, 200, 300), from('2001:db8:1::1')], [200, 200, 429, 200]);
  const errorBody = '429 {"statusCode":429,"error":"Too Many Requests","message":"No more of /"}';
  same('errorResponseBuilder', times(3), ['200 ok', '200 ok', errorBody], statusAndBody, {
    scope: { errorOf: refusal },
  });
  const noted = [];
  same(
    'onExceeded',
    times(3),
    [[200], [200], [429, IP]],
    (response) => [response.status, ...noted.splice(0)],
    {
      scope: { errorOf: refusal, note: (request) => noted.push(request.ip) },
    },
  );
  const draft = { 'ratelimit-limit': '2', 'ratelimit-remaining': '1', 'ratelimit-reset': '60' };
  same('enableDraftSpec', ['/'], [expect.objectContaining(draft)], limitHeaders);
  check('cache', async (row) => {
    // Of 101 clients that have used up their limit, both stores have to forget some.
    const clients = Array.from({ length: 101 }, (_, at) => from(`198.51.100.${at}`));
    const { old, options } = await row.settings(scopeOf(library));
    const settings = { old: { ...old, max: 1 }, policy: { limit: 1 }, options };
    const seen = await compare(library, settings, [...clients, clients[100], ...clients]);
    for (const side of SIDES) {
      expect(seen[side][101], side).toBe(429);
      expect(seen[side].slice(102), side).toContain(200);
    }
  });
  rows.redis('redis');
  rows.redis('nameSpace', 'shop');
  check('skipOnError', async (row) => {
    expect(await duringOutage(library, find('redis'), await row.settings())).toEqual(both([200, 200, 200]));
  });

  const onRoute = (start, steps, expected) =>
    check(start, async (row) => {
      const { old, options } = await row.settings(scopeOf(library));
      const after = ownRoute({ old: old.rateLimit, ours: options.rateLimit });
      const requests = steps.map((step) => (typeof step === 'number' ? step : { path: '/own', ...step }));
      const settings = { old: { max: 5 }, policy: { limit: 5 }, after };
      expect(await compare(library, settings, requests)).toEqual(both(expected));
      const onRedis = await library.start('ours', {
        ...(await find('redis').settings(scopeOf(library))),
        after,
      });
      expect(await play(onRedis, requests.slice(0, 1))).toEqual([200]);
    });
  onRoute('rateLimit: false', times(6, {}), times(6, 200));
  onRoute('rateLimit: { max: 1, timeWindow', [{}, {}, 1000, {}], [200, 429, 200]);
  onRoute('rateLimit: { max: 1, keyGenerator', ['a', 'a', 'b'].map(withKey), [200, 429, 200]);

  /** Tests a row's code in the handler of the route `/call`, which has the given `config`. */
  const inHandler = (start, config, steps, expected, pick = statusAndBody) =>
    check(start, async (row) => {
      const after = (app, side) =>
        app.get('/call', { config }, async (req) => `${await row.run(side, { app, req })}`);
      expect(await compare(library, { after }, steps, pick)).toEqual(both(expected));
    });
  inHandler('!(await app.create', { rateLimit: false }, times(3, '/call'), [
    '200 true',
    '200 true',
    '200 false',
  ]);
  inHandler('(await app.create', { rateLimit: false }, ['/', '/call', '/call'], ['200 ok', '200 1', '200 1']);
  inHandler(
    'await app.create',
    {},
    [...times(3, '/call'), ...times(3)],
    [200, 200, 200, 200, 200, 429],
    status,
  );

  differs("A route's limit adds", { after: ownRoute(limitOf(3)) }, times(4, '/own'), {
    old: [200, 200, 200, 429],
    ours: [200, 200, 429, 429],
  });
  const shapeErrors = (app) =>
    app.setErrorHandler((error, _request, reply) => reply.code(error.statusCode).send('shaped'));
  differs(
    'A refusal does not reach',
    { before: shapeErrors },
    times(3),
    { old: ['ok', 'ok', 'shaped'], ours: ['ok', 'ok', expect.stringContaining('quota-exceeded')] },
    ({ body }) => body,
  );
  check('`X-RateLimit-Reset`', async () => {
    const seen = await compare(library, {}, ['/'], header('x-ratelimit-reset'));
    expect(seen).toEqual({ old: ['60'], ours: [`${Date.now() / 1000 + 60}`] });
  });
  check('example 2', async ({ load }) => {
    const { app } = await load();
    shapeErrors(app);
    ownRoute(limitOf(101))(app, 'ours');
    const old = await library.start('old', {
      old: { max: 100 },
      before: shapeErrors,
      after: ownRoute(limitOf(101)),
    });
    const pick = (response) => `${statusAndBody(response)} ${response.headers['x-ratelimit-reset']}`;
    const expected = [101, 100].flatMap((limit) => [...times(limit, '200 ok 60'), '429 shaped 60']);
    for (const site of [old, library.serve(app)])
      expect(await play(site, [...times(102, '/own'), ...times(101)], pick)).toEqual(expected);
  });
  check("A route's policy inherits", async () => {
    const settings = {
      old: { keyGenerator: () => 'everybody' },
      policy: { by: 'global', limit: 9 },
      after: ownRoute(limitOf(1)),
    };
    const steps = [IP, OTHER_IP].map((ip) => ({ path: '/own', ip }));
    expect(await compare(library, settings, steps)).toEqual({ old: [200, 429], ours: [200, 200] });
    await expect(library.start('ours', { after: ownRoute({ ours: { limit: 1 } }) })).rejects.toThrow(
      /window/,
    );
  });
  const { isStaff } = scopeOf(library);
  differs(
    'A route has no `allowList`',
    {
      options: { skip: (req) => req.routeOptions.url === '/own' && isStaff(req) },
      after: ownRoute({ old: { allowList: isStaff } }),
    },
    [...times(3, { path: '/own', ...withKey('staff') }), ...times(3, withKey('staff'))],
    both([200, 200, 200, 200, 200, 429]),
  );
  check('A route has no `errorResponseBuilder`', async () => {
    const body = { statusCode: 429, message: 'Not here' };
    const { options } = await find('errorResponseBuilder').settings({ errorOf: refusal });
    const after = (app, side) =>
      side === 'old'
        ? app.get('/own', { config: { rateLimit: { errorResponseBuilder: () => body } } }, ok)
        : app.get('/own', { errorHandler: (_error, _request, reply) => reply.code(429).send(body) }, ok);
    expect(await compare(library, { options, after }, times(3, '/own'), statusAndBody)).toEqual(
      both(['200 ok', '200 ok', `429 ${JSON.stringify(body)}`]),
    );
  });
  check('IPv6 clients', async () => {
    expect(await compare(library, {}, networks(1, 2, 3))).toEqual({
      old: [200, 200, 200],
      ours: [200, 200, 429],
    });
    const example = library.serve((await find('example 1').load()).app);
    expect(await play(example, networks(1, 2, 2), header('x-ratelimit-remaining'))).toEqual([
      '99',
      '99',
      '98',
    ]);
  });
  check('The limiter runs before', async () => {
    const signIn = async (request) => Object.assign(request, { user: { id: request.headers['x-key'] } });
    const settings = {
      old: { keyGenerator: ({ user }) => user.id },
      policy: { by: 'user' },
      after: ownRoute({}, { onRequest: signIn }),
    };
    const steps = ['a', 'b', 'c'].map((key) => ({ path: '/own', ...withKey(key) }));
    expect(await compare(library, settings, steps)).toEqual({ old: [200, 200, 200], ours: [200, 200, 429] });
    expect(await compare(library, { ...settings, options: { hook: 'preHandler' } }, steps)).toEqual(
      both([200, 200, 200]),
    );
  });
  differs('Every request in', { before: (app) => app.get('/early', ok) }, ['/early', '/missing', '/'], {
    old: [200, 404, 200],
    ours: [200, 404, 429],
  });
  differs('`HEAD` and `GET`', { after: ownRoute(limitOf(1)) }, ['/own', { path: '/own', method: 'HEAD' }], {
    old: [200, 200],
    ours: [200, 429],
  });
  check('A ban answers 429', async () => {
    const steps = [...times(6), 60_000, '/'];
    const [onBanReach, onBanned] = [vi.fn(), vi.fn()];
    const settings = {
      old: { ban: 2, onBanReach },
      policy: { ban: { after: 3, for: '1h' } },
      after: (app) => app.limiter?.on('banned', onBanned),
    };
    expect(await compare(library, settings, steps)).toEqual({
      old: [200, 200, 429, 429, 403, 403, 200],
      ours: [200, 200, 429, 429, 429, 429, 429],
    });
    expect([onBanReach.mock.calls.length, onBanned.mock.calls.length]).toEqual([2, 1]);
  });
  check('Requests during a ban', async () => {
    const lastWaits = async (start) => {
      const { old, ours } = await compare(
        library,
        await find(start).settings(),
        [...times(3), 10_000, '/'],
        wait,
      );
      return [old.at(-1), ours.at(-1)];
    };
    expect(await lastWaits('continueExceeding')).toEqual(['60', '50']);
    expect(await lastWaits('exponentialBackoff')).toEqual(['120', '50']);
  });
  check('`window` cannot be a function', async () => {
    const timeWindow = (request) => (request.ip === IP ? 1000 : 60_000);
    await expect(library.start('ours', { policy: { window: timeWindow } })).rejects.toThrow(/window/);
    const policies = [
      { ...POLICY, name: 'short', window: '1s', when: { short: true } },
      { ...POLICY, when: { short: false } },
    ];
    const settings = {
      old: { timeWindow },
      options: { policies, identify: ({ ip }) => ({ short: ip === IP }) },
    };
    const steps = [...times(2), ...times(2, from(OTHER_IP)), 1000, '/', from(OTHER_IP)];
    expect(await compare(library, settings, steps)).toEqual(both([200, 200, 200, 200, 200, 429]));
  });
  // The old plugin keeps a count for each route, whatever its `groupId`.
  differs(
    'There is no `groupId`',
    {
      policy: { name: 'search', scope: 'route' },
      after(app, side) {
        const rateLimit = side === 'old' ? { groupId: 'search' } : { policies: ['search'] };
        for (const path of ['/a', '/b']) app.get(path, { config: { rateLimit } }, ok);
      },
    },
    ['/a', '/b', '/a', '/a'],
    { old: [200, 200, 200, 429], ours: [200, 200, 429, 429] },
  );
  check('The plugin is a named export', async () => {
    const [old, ours] = await Promise.all([import('@fastify/rate-limit'), import('headgate/fastify')]);
    expect([old.default, ours.default, ours.rateLimit].map((each) => typeof each)).toEqual([
      'function',
      'undefined',
      'function',
    ]);
  });
  check('With `policies: []`', async () => {
    const answers = (settings, choice) => {
      const after = (app, side) => {
        const old = side === 'old' && app.createRateLimit();
        app.get('/ask', async (req) =>
          old ? !(await old(req)).isExceeded : (await app.limiter.consume({ ip: req.ip }, choice)).allowed,
        );
      };
      return compare(
        library,
        { old: { global: false }, after, ...settings },
        times(3, '/ask'),
        ({ body }) => body,
      );
    };
    const limited = ['true', 'true', 'false'];
    expect(await answers({ options: { policies: [] } })).toEqual({
      old: limited,
      ours: ['true', 'true', 'true'],
    });
    expect(await answers({ policy: { name: 'api', scope: 'route' } }, { policies: ['api'] })).toEqual(
      both(limited),
    );
  });
  differs(
    "`hook: 'preHandler'` runs after validation",
    {
      old: { hook: 'preValidation' },
      options: { hook: 'preHandler' },
      after: (app) =>
        app.get('/strict', { schema: { querystring: { type: 'object', required: ['id'] } } }, ok),
    },
    times(3, '/strict'),
    { old: [400, 400, 429], ours: [400, 400, 400] },
  );
  const admitted = [];
  differs(
    'There is no `onExceeding`',
    {
      old: { onExceeding: () => admitted.push(true) },
      after: (app, side) =>
        side === 'ours' &&
        app.addHook('preHandler', async (request) => admitted.push(request.rateLimit.allowed)),
    },
    times(3),
    both([[true], [true], []]),
    () => admitted.splice(0),
  );
  const noReset = { 'x-ratelimit-reset': false };
  differs(
    'Headers are not turned off',
    {
      old: { addHeaders: noReset, addHeadersOnExceeding: noReset },
      after: (app, side) =>
        side === 'ours' &&
        app.addHook('onSend', async (_request, reply) => void reply.removeHeader('x-ratelimit-reset')),
    },
    times(3),
    both(['1', '0', '0'].map((left) => ({ 'x-ratelimit-limit': '2', 'x-ratelimit-remaining': left }))),
    limitHeaders,
  );
});

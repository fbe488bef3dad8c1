import { once } from 'node:events';
import { createAdaptorServer, upgradeWebSocket } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { rateLimit } from 'headgate/hono';
import { Hono as Hono4 } from 'hono';
import { HTTPException as HTTPException4 } from 'hono/http-exception';
import { streamSSE } from 'hono/streaming';
import { Hono as Hono5 } from 'hono5';
import { HTTPException as HTTPException5 } from 'hono5/http-exception';
import { describe, expect, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { from, inTurn, listen, until } from './site.js';

const api = { name: 'api', limit: 2, window: '1m' };
const work = { name: 'work', algorithm: 'concurrency', limit: 1 };
const inFlight = ({ limiter }) => limiter.stats().policies[0].inFlight;
const showIp = (c) => c.text(c.get('rateLimit').identity.ip);

describe.each([
  ['Hono 4', Hono4, HTTPException4],
  ['Hono 5', Hono5, HTTPException5],
])('%s', (_name, Hono, HTTPException) => {
  test('app.request counts on one bucket, whatever it forwards', async () => {
    const logger = { info() {}, warn() {}, error() {} };
    const app = new Hono().use(rateLimit(api, { logger })).get('/', (c) => c.json(c.var.rateLimit.remaining));
    const responses = await inTurn(3, (at) => app.request('/', from(`203.0.113.${at}`)));
    expect(responses.map(({ status, headers }) => [status, headers.get('ratelimit-remaining')])).toEqual([
      [200, '1'],
      [200, '0'],
      [429, '0'],
    ]);
    expect(await responses[0].json()).toBe(1);
  });

  test.each([
    ['Bun', {}, { requestIP: () => ({ address: '192.0.2.1' }) }],
    ['Bun, beside other bindings', {}, { server: { requestIP: () => ({ address: '192.0.2.1' }) } }],
    ['Deno', {}, { remoteAddr: { hostname: '192.0.2.1' } }],
    ['the peer option', { peer: (c) => c.env.sourceIp }, { sourceIp: '192.0.2.1' }],
  ])('the address is found by %s', async (_how, options, env) => {
    const app = new Hono().use(rateLimit(api, options)).get('/', showIp);
    expect(await (await app.request('/', {}, env)).text()).toBe('192.0.2.1');
  });

  test('on Bun, a request that was copied before the limiter saw it is an error, and no new bucket', async () => {
    const limit = rateLimit(api);
    const copy = (c, next) => Object.assign(c.req, { raw: new Request(c.req.raw) }) && next();
    const app = new Hono()
      .onError((error, c) => c.text(error.code))
      .get('/before', copy, limit, showIp)
      .get('/after', limit, copy, limit.route({ cost: 1 }), showIp);
    const answers = await inTurn(2, async (at) => {
      const request = new Request(`http://a/${['before', 'after'][at]}`);
      const requestIP = (asked) => (asked === request ? { address: '192.0.2.1' } : null);
      return (await app.fetch(request, { port: 3000, requestIP })).text();
    });
    expect(answers).toEqual(['HEADGATE_NO_IDENTITY', '192.0.2.1']);
  });

  test('a platform that shows no peer is trusted by a count of hops', async () => {
    const app = new Hono().use(rateLimit(api, { trustProxy: 1 })).get('/', showIp);
    expect(await (await app.request('/', from('1.1.1.1, 203.0.113.7'))).text()).toBe('203.0.113.7');
  });

  test("the route is the pattern with its prefix, and the user is the JWT's subject", async () => {
    const limit = rateLimit(api);
    const logIn = (c, next) => c.set('jwtPayload', { sub: 'ann' }) ?? next();
    const users = new Hono().get('/:id', logIn, limit.route({ cost: 1 }), (c) =>
      c.json(c.var.rateLimit.identity),
    );
    const response = await new Hono().route('/teams/:team', users).request('/teams/1/2');
    expect(await response.json()).toMatchObject({ route: '/teams/:team/:id', user: 'ann' });
  });

  test('a response that the handler makes itself gets the headers, even an immutable one', async () => {
    const app = new Hono().use(rateLimit(api)).get('/', () => Response.redirect('https://a.example/', 302));
    const { status, headers } = await app.request('/');
    expect([status, headers.get('ratelimit-remaining')]).toEqual([302, '1']);
  });

  test('onLimited can throw an HTTPException, and change a header', async () => {
    const onLimited = (c) => {
      c.header('retry-after', '5');
      throw new HTTPException(429, { message: 'slow down' });
    };
    const app = new Hono().use(rateLimit({ ...api, limit: 0 }, { onLimited }));
    const response = await app.request('/');
    expect([response.status, await response.text()]).toEqual([429, 'slow down']);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'retry-after': '5',
      'ratelimit-limit': '0',
    });
  });

  test('a permit is freed when the handler returns no response', async () => {
    const limit = rateLimit(work);
    const app = new Hono()
      .use(limit)
      .get('/', () => {})
      .onError((_error, c) => c.body(null, 500));
    expect([(await app.request('/')).status, inFlight(limit)]).toEqual([500, 0]);
  });

  test("on Node, a request that the app makes of itself keeps its headers from the client's response", async () => {
    const app = new Hono().get('/inner/', rateLimit(api), showIp).get('/', async (c) => {
      const inner = await app.request('/inner/', {}, c.env);
      return c.text(`${await inner.text()} ${inner.headers.get('ratelimit-remaining')}`);
    });
    const { body, headers } = await (await listen(createAdaptorServer(app))).send();
    expect([body, headers['ratelimit-remaining']]).toEqual(['127.0.0.1 1', undefined]);
  });

  test.each([
    ['a record', (res) => res.writeHead(201, { 'RateLimit-Limit': '9', 'set-cookie': ['a=1', 'b=2'] })],
    ['a message', (res) => res.writeHead(201, 'Made', { 'set-cookie': ['a=1', 'b=2'] })],
    ['a list', (res) => res.writeHead(201, ['set-cookie', ['a=1', 'b=2']])],
    ['a list that repeats a name', (res) => res.writeHead(201, ['set-cookie', 'a=1', 'Set-Cookie', 'b=2'])],
    ['no call', (res) => Object.assign(res.setHeader('set-cookie', ['a=1', 'b=2']), { statusCode: 201 })],
  ])('on Node, a handler that writes its own head with %s sends each header once', async (_form, write) => {
    const app = new Hono().use(rateLimit(api)).get('/', (c) => {
      write(c.env.outgoing).end();
      return RESPONSE_ALREADY_SENT;
    });
    const { status, headers } = await (await listen(createAdaptorServer(app))).send();
    expect([status, headers['ratelimit-limit'], headers['set-cookie']]).toEqual([201, '2', ['a=1', 'b=2']]);
  });

  test.each(['/events', '/./events', '/x/../events', "/events?'", 'http://a:80/events'])(
    "on Node, a handler that writes to Node's response keeps its permit and headers under the target %s",
    async (target) => {
      const limit = rateLimit([work, api]);
      const app = new Hono().use(limit).get('/events', (c) => {
        c.env.outgoing.write('first');
        return RESPONSE_ALREADY_SENT;
      });
      const [, headers] = await (await listen(createAdaptorServer(app))).send(target).started;
      expect([inFlight(limit), headers['ratelimit-policy']]).toEqual([1, expect.stringContaining('2;w=60')]);
    },
  );

  test('on Node, a permit lasts until the client leaves a stream of events', async () => {
    const limit = rateLimit(work);
    const events = (c) =>
      streamSSE(c, (stream) => stream.writeSSE({ data: 'a' }).then(() => new Promise(() => {})));
    const site = await listen(createAdaptorServer(new Hono().use(limit).get('/', events)));
    const pending = site.send();
    expect((await pending.started)[1]['ratelimit-remaining']).toBe('0');
    expect(await site.status()).toBe(429);
    pending.hangUp();
    await until(() => inFlight(limit) === 0);
  });

  test('on Node, a permit lasts as long as a WebSocket', async () => {
    const limit = rateLimit(work);
    const app = new Hono().use(limit).get(
      '/',
      upgradeWebSocket(() => ({})),
    );
    const websocket = { server: new WebSocketServer({ noServer: true }) };
    const { port } = await listen(createAdaptorServer({ fetch: app.fetch, websocket }));
    const socket = new WebSocket(`ws://127.0.0.1:${port}`);
    await once(socket, 'open');
    await expect(once(new WebSocket(`ws://127.0.0.1:${port}`), 'open')).rejects.toThrow('429');
    socket.close();
    await until(() => inFlight(limit) === 0);
  });
});

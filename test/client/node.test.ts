import { once } from 'node:events';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createFetch } from 'headgate/client';
import { describe, expect, test } from 'vitest';
import { serve } from './serve.js';

const QUICK = { backoff: { base: 1 } };

/** A server that refuses the first two requests, and keeps what it was sent. */
async function refusingTwice() {
  const seen = [];
  const url = await serve(async (req, res) => {
    seen.push({ method: req.method, body: await text(req), ...req.headers });
    res.writeHead(seen.length > 2 ? 200 : 429).end();
  });
  return { url, seen };
}

const streamOf = (body) => ({ method: 'POST', body, duplex: 'half' });

describe('bodies', () => {
  test.each([
    ['a Request', (url) => new Request(url, { method: 'DELETE' }), 'DELETE', ['', '', '']],
    [
      'a Request with a body',
      (url) => new Request(url, { method: 'POST', body: 'order' }),
      'POST',
      ['order'],
    ],
    ['inherited fields', () => Object.create({ method: 'PUT', body: 'a' }), 'PUT', ['a', 'a', 'a']],
  ])('%s as the second argument is sent as fetch sends it', async (_, init, method, bodies) => {
    const { url, seen } = await refusingTwice();
    await createFetch(QUICK)(url, init(url));
    expect(seen).toMatchObject(bodies.map((body) => ({ method, body })));
  });

  test.each([
    ['text', () => 'order'],
    ['bytes', () => Buffer.from('order')],
    ['a Blob', () => new Blob(['order'])],
  ])('%s is sent whole on each attempt', async (_, body) => {
    const { url, seen } = await refusingTwice();
    await createFetch(QUICK)(url, { method: 'POST', body: body() });
    expect(seen.map((it) => it.body)).toEqual(['order', 'order', 'order']);
  });

  test.each([
    ['text', () => 'order'],
    ['a stream', () => new Blob(['order']).stream()],
  ])('a Request with %s keeps its method, headers and body, and ends up used', async (_, body) => {
    const { url, seen } = await refusingTwice();
    const request = new Request(url, {
      ...streamOf(body()),
      headers: { 'x-team': 'support' },
      referrer: url,
    });
    const fetch = createFetch(QUICK);
    expect((await fetch(request)).status).toBe(200);
    const sent = { method: 'POST', body: 'order', 'x-team': 'support', referer: url };
    expect(seen).toMatchObject([sent, sent, { ...sent, 'retry-attempt': '2' }]);
    await expect(fetch(request)).rejects.toThrow(TypeError);
    expect(seen).toHaveLength(3);
  });

  test.each([
    ['a web stream', () => new Blob(['order']).stream()],
    ['a Node stream', () => Readable.from([Buffer.from('order')])],
  ])('%s in init is sent once', async (_, body) => {
    const { url, seen } = await refusingTwice();
    expect((await createFetch(QUICK)(url, streamOf(body()))).status).toBe(429);
    expect(seen.map((it) => it.body)).toEqual(['order']);
  });

  test('the connection of an endless refusal is closed', async () => {
    let closed: Promise<unknown> | undefined;
    const url = await serve((_, res) => {
      if (closed) return res.end('ok');
      closed = once(res, 'close');
      res.writeHead(503).write('and so on');
    });
    expect(await (await createFetch(QUICK)(url)).text()).toBe('ok');
    await closed;
  });
});

test('an abort in flight rejects with its reason and is not retried', async () => {
  const controller = new AbortController();
  const reason = new Error('no longer wanted');
  let requests = 0;
  const url = await serve(() => {
    requests++;
    controller.abort(reason);
  });
  const request = new Request(url, { method: 'PUT', body: 'order', signal: controller.signal });
  await expect(createFetch(QUICK)(request)).rejects.toBe(reason);
  expect(requests).toBe(1);
});

test('what is not an HTTP URL is left to fetch', async () => {
  const fetch = createFetch();
  expect(await (await fetch('data:,hello')).text()).toBe('hello');
  await expect(fetch('/no-base')).rejects.toThrow('Failed to parse URL');
});

describe.each([
  ['answers 503', (_, res) => res.writeHead(503).end()],
  ['drops connections', (req) => req.socket.destroy()],
])('against a server that %s', (_, die) => {
  test.each([
    ['the budget alone', { breaker: false }, 50 * 33],
    ['the breaker too', { breaker: { cooldown: '1h' } }, 50 * 5],
  ])('50 clients with %s add at most a tenth to their 1,500 calls', async (_, options, expected) => {
    let requests = 0;
    const url = await serve((req, res) => {
      requests++;
      die(req, res);
    });
    const client = async () => {
      const fetch = createFetch({ ...QUICK, ...options });
      for (let call = 0; call < 30; call++) await fetch(url).catch(() => {});
    };
    await Promise.all(Array.from({ length: 50 }, client));
    expect(requests).toBe(expected);
  });
});

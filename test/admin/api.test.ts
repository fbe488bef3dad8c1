import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { createLimiter } from 'headgate';
import { manualClock } from 'headgate/testing';
import { expect, test } from 'vitest';
import { startAdmin } from './mounts.js';
import { sharedLimiter } from './shared-limiter.js';

const policies = [
  { name: 'api', limit: 2, window: '1h' },
  { name: 'next', limit: 1, window: '1h', shadow: true },
];
const identity = { user: 'u1' };
const why = { for: '1h', owner: 'support', reason: 'import' };

async function start(options = {}) {
  const clock = manualClock();
  const limiter = createLimiter({ policies, clock });
  return { limiter, clock, ...(await startAdmin({ limiter, ...options })) };
}

test("the overview has this instance's counts, and an API key only as a hash that can be acted on", async () => {
  const { limiter, api } = await start();
  for (let sent = 0; sent < 3; sent++) limiter.consumeSync({ apiKey: 'sk-secret' });
  const { body } = await api('overview');
  expect(body.instance.name).toContain(`pid ${process.pid}`);
  expect(body.policies).toMatchObject([
    { name: 'api', enforced: 1, admitted: 2, refused: 1, shadowed: 0 },
    { name: 'next', enforced: 0, admitted: 1, refused: 0, shadowed: 2 },
  ]);
  expect(JSON.stringify(body)).not.toContain('sk-secret');
  await api('reset', { identity: body.hotKeys[0].identity });
  expect(limiter.consumeSync({ apiKey: 'sk-secret' }).remaining).toBe(1);
});

test('a policy that a reload has removed leaves the overview', async () => {
  const { limiter, api } = await start();
  limiter.consumeSync(identity);
  limiter.reload([policies[0]]);
  expect((await api('overview')).body.policies).toMatchObject([{ name: 'api', admitted: 1 }]);
});

test("a look-up shows that client's usage, bans and overrides, and each can be undone", async () => {
  const { limiter, api } = await start();
  for (const who of [identity, { user: 'u2' }]) await limiter.ban(who, { for: '1h', reason: 'abuse' });
  const { id } = (await api('override', { policy: 'api', identity, limit: 9, ...why })).body;
  expect((await api('lookup', { identity })).body).toMatchObject({
    usage: [{ name: 'api', limit: 9, remaining: 0 }],
    bans: [{ identity, reason: 'abuse' }],
    overrides: [{ id, owner: 'support' }],
  });
  expect((await api('unban', { identity })).body).toEqual({ unbanned: true });
  expect((await api('revoke', { id })).body).toEqual({ revoked: true });
  expect((await api('lookup', { identity })).body).toMatchObject({
    usage: [{ limit: 2, remaining: 2 }],
    bans: [],
    overrides: [],
  });
});

test.each([{ apiKey: 'sk-secret' }, { ip: '2001:db8::1' }, { user: 42 }])(
  'a look-up of %j finds its ban and override, however they are stored',
  async (identity) => {
    const { limiter, api } = await start();
    await limiter.ban(identity, { for: '1h', reason: 'abuse' });
    const id = await limiter.override('api', { identity, limit: 9, ...why });
    await limiter.override('api', { factor: 0.5, ...why });
    expect((await api('lookup', { identity })).body).toMatchObject({
      bans: [{ reason: 'abuse' }],
      overrides: [{ id }],
    });
  },
);

test('an override is for everyone only where it says so', async () => {
  const { limiter, api } = await start();
  const change = { policy: 'api', factor: 0.5, ...why };
  for (const who of [{}, { identity: null }, { identity: {} }, { identity, everyone: true }]) {
    expect((await api('override', { ...change, ...who })).status).toBe(400);
  }
  expect(await limiter.overrides()).toEqual([]);
  await api('override', { ...change, everyone: true });
  expect(limiter.consumeSync('anybody').limit).toBe(1);
});

test.each([
  ['lookup', { identity: { user: ['a'] } }, /^body.identity.user is \[ 'a' \]. Give text or a number/],
  ['lookup', { identity: ['a'] }, /^body.identity is \[ 'a' \]. Give an object of fields/],
  ['unban', { identity: { user: 2 ** 60 } }, /^body.identity.user is \d+. Give so long a number as text/],
  ['lookup', { identity: { colour: 'red' } }, /^No policy counts by/],
  ['reset', { identity, policy: 'api' }, /^body.policy is not a known field/],
  ['reset', { identity, policies: ['nope'] }, /^There is no policy 'nope'/],
  ['override', { policy: 'api', identity, limit: 5, ...why, for: '60' }, /^override.for is '60'/],
  ['override', { policy: 'api', identity, limit: 5, for: '1h' }, /^override.owner is missing/],
  [
    'lookup',
    { identity: { usr: 'u1' } },
    /No policy reads the field 'usr'. The fields are: client, apiKey, user, ip/,
  ],
  ['lookup', { identity: { ip: '203.0.113.666' } }, /^The ip is '203.0.113.666', which is no IP address/],
  ['reset', { identity: { ip: '203.0.113.666' } }, /which is no IP address/],
  ['unban', { identity: { ip: 'example.com' } }, /which is no IP address/],
  ['override', { policy: 'api', identity: { ip: '1.2.3' }, limit: 5, ...why }, /which is no IP address/],
  ['reset', { identity: { ip: '203.0.113.0/24' } }, /which is a range of many clients/],
  ['lookup', { identity: { ip: '2001:db8::/48' } }, /which is a range of many clients/],
  ['preview', { policy: 'api', identity: { colour: 'red' } }, /^body.identity does not give client/],
  ['revoke', [], /^body.id is missing/],
])('%s with %j names what is wrong', async (call, body, message) => {
  const { api } = await start();
  expect(await api(call, body)).toMatchObject({
    status: 400,
    body: { message: expect.stringMatching(message) },
  });
});

test('long lists are cut to the newest 100', async () => {
  const { limiter, clock, api } = await start();
  for (let user = 1; user <= 120; user++) {
    await limiter.ban({ user }, { for: `${200 - user}h`, reason: 'abuse' });
    await limiter.override('api', { identity: { user }, limit: 5, ...why });
    await clock.advance('1s');
  }
  for (const list of ['bans', 'overrides']) {
    const { items, total } = (await api(list)).body;
    expect([total, items.length, items[0].identity]).toEqual([120, 100, { user: '120' }]);
  }
});

test.each([
  [{ 'sec-fetch-site': 'cross-site' }, 403],
  [{ 'sec-fetch-site': 'same-site' }, 403],
  [{ origin: 'http://127.0.0.1:1' }, 403],
  [{ origin: 'null' }, 403],
  [{ 'sec-fetch-site': 'same-origin', origin: 'https://behind-a-proxy.example' }, 200],
])('a change with %j gets %i', async (headers, status) => {
  const { limiter, api } = await start();
  limiter.consumeSync(identity);
  expect((await api('reset', { identity }, headers)).status).toBe(status);
  expect((await limiter.usage(identity))[0].remaining).toBe(status === 200 ? 2 : 1);
});

test("over plain HTTP, the page's own origin is enough", async () => {
  const { url, api } = await start();
  expect((await api('reset', { identity }, { origin: new URL(url).origin })).status).toBe(200);
});

test('a GET changes nothing', async () => {
  const { url } = await start();
  const response = await fetch(`${url}/api/reset`);
  expect([response.status, response.headers.get('allow')]).toEqual([405, 'POST']);
});

test.each(['yes', 1, {}, undefined])('authorize giving %j is a no', async (answer) => {
  const { api } = await start({ authorize: () => answer });
  expect((await api('overview')).status).toBe(403);
});

test('a mount path with a parameter stays text in the page', async () => {
  const { url } = await startAdmin({ limiter: createLimiter({ policies }) }, 'Express 5', '/:team');
  const response = await new Promise((resolve) => get(url, { path: '/"><b>$&' }, resolve));
  expect(await text(response)).toContain('src="./&#34;&#62;&#60;b&#62;&#36;&#38;/assets/main.js"');
});

test('in an outage the figures go on, and all that needs the store says 503', async () => {
  const { limiter, server } = await sharedLimiter(policies, '1s');
  const { api } = await startAdmin({ limiter });
  await limiter.consume(identity);
  expect((await api('lookup', { identity })).body.usage).toMatchObject([{ remaining: 1 }]);
  await server.kill();
  await limiter.consume(identity);
  expect((await api('overview')).body).toMatchObject({
    store: { kind: 'shared', breaker: expect.stringMatching(/open|probing/) },
    policies: [{ admitted: 2 }, {}],
  });
  limiter.reload({ name: 'daily', limit: 5, calendar: 'day' });
  const reads = ['bans', 'overrides', 'bans.txt', 'usage.csv?policy=daily'].map((name) => api(name));
  const posts = [api('reset', { identity }), api('top', { policy: 'daily' })];
  for (const answer of await Promise.all([...reads, ...posts])) {
    expect(answer).toMatchObject({ status: 503, body: { code: 'HEADGATE_STORE_UNAVAILABLE' } });
  }
});

import fc from 'fast-check';
import { createLimiter } from 'headgate';
import { expect, test } from 'vitest';
import { headgate, hit, replay, replayWith, START, times } from './command.js';

const A = '203.0.113.1';
const API = { name: 'api', limit: 2, window: '1m' };
const ipOf = (number) => `198.${number >>> 16}.${(number >>> 8) & 255}.${number & 255}`;
const json = (ms, fields = {}) => JSON.stringify({ time: START + ms, ip: A, ...fields });
const FIVE = times(5, (at) => hit(A, at));

/** What the limiter itself refuses of these requests. */
function refusedByLimiter(policies, requests) {
  let now = 0;
  const limiter = createLimiter({ policies, clock: { now: () => now } });
  return requests.filter(({ ms, ip = A }) => {
    now = START + ms;
    return !limiter.consumeSync({ ip }).allowed;
  }).length;
}

const traffic = fc
  .array(fc.tuple(fc.oneof(fc.nat(40), fc.nat(400), fc.constant(0)), fc.nat(2)), {
    minLength: 1,
    maxLength: 400,
    size: 'max',
  })
  .map((steps) => {
    let ms = 0;
    return steps.map(([gap, client]) => {
      ms += gap;
      return { ms, ip: ipOf(client) };
    });
  });

test.each([
  [{ algorithm: 'sliding-window' }, true],
  [{ algorithm: 'sliding-log' }, true],
  [{ algorithm: 'sliding-counter' }, true],
  [{ algorithm: 'fixed-window' }, true],
  [{ algorithm: 'token-bucket' }, false],
  [{ calendar: 'day', window: undefined }, true],
])('%j refuses what the limiter does, and the limit that it proposes spares all', async (kind, isLeast) => {
  await fc.assert(
    fc.asyncProperty(traffic, fc.constantFrom('1s', '5s', '12s'), async (requests, window) => {
      const policy = { name: 'api', limit: 8, window, ...kind };
      const report = await replay(
        [policy],
        requests.map(({ ms, ip }) => json(ms, { ip })),
      );
      const limit = report.policies[0].limitToSpare.p999;
      expect(report.refused).toBe(refusedByLimiter([policy], requests));
      expect(refusedByLimiter([{ ...policy, limit }], requests)).toBe(0);
      if (isLeast) expect(refusedByLimiter([{ ...policy, limit: limit - 1 }], requests)).toBeGreaterThan(0);
    }),
    { seed: 7, numRuns: 40 },
  );
});

test('reports who was refused, and the limits that spare 99% and 99.9% of clients', async () => {
  const sent = (client) => (client < 990 ? 3 : client < 999 ? 20 : 50);
  const lines = times(1000, (client) => times(sent(client), () => hit(ipOf(client), client))).flat();
  const policies = [{ ...API, limit: 10 }];
  const [report] = (await replay(policies, lines, '--top', '2')).policies;
  expect(report).toMatchObject({ clients: 1000, refusedClients: 10, refused: 130, estimated: false });
  expect(report.limitToSpare).toEqual({ p99: 3, p999: 20 });
  expect(report.top).toMatchObject([
    {
      identity: { ip: ipOf(999) },
      refused: 40,
      requests: 50,
      limitToSpare: 50,
      firstRefusedAt: '2026-03-10T12:16:39.000Z',
    },
    { refused: 10 },
  ]);
  const { stdout } = await headgate(replayWith(policies), [lines.join('\n')]);
  expect(stdout).toContain('A limit of 3 would have spared 99% of clients, and 20 would have spared 99.9%');
  expect(stdout).toMatch(/ 40 +50 +50 {2}ip 198.0.3.231\n/);
});

test('with more clients than it can follow, totals stay exact and the worst is still named', async () => {
  const lines = times(20_000, (at) => [
    ...times(at % 4 === 0 ? 3 : 1, () => hit(ipOf(at), at / 100)),
    ...(at % 10 === 0 ? [hit(A, at / 100)] : []),
  ]).flat();
  const exact = await replay([API], lines);
  const sampled = await replay([API], lines, '--max-clients', '1000');
  const [policy] = sampled.policies;
  expect(exact.policies[0]).toMatchObject({ clients: 20_001, refusedClients: 5001, estimated: false });
  expect(policy).toMatchObject({ refused: exact.refused, estimated: true, limitToSpare: { p99: 3 } });
  expect(policy.top[0]).toMatchObject({ identity: { ip: A }, refused: exact.policies[0].top[0].refused });
  // Three standard errors of a sample of one client in 32.
  expect(Math.abs(policy.clients / 20_001 - 1)).toBeLessThan(0.12);
  expect(Math.abs(policy.refusedClients / 5001 - 1)).toBeLessThan(0.24);
  expect((await replay([API], lines, '--max-keys', '100')).notes).toEqual([
    expect.stringContaining('store was full'),
  ]);
});

test('a stack is all or nothing, and each policy reports its own refusals', async () => {
  const policies = [
    { ...API, window: '10s' },
    { name: 'hourly', limit: 3, window: '1h' },
  ];
  const report = await replay(policies, [...FIVE, hit(A, 30), hit(A, 31)]);
  expect([report.refused, ...report.policies.map(({ refused }) => refused)]).toEqual([4, 3, 1]);
});

test('shadow is counted apart, and --enforce shows its bans', async () => {
  const policies = [{ ...API, shadow: true, ban: { after: 2, for: '1h' } }];
  const lines = [...FIVE, hit(A, 600)];
  expect(await replay(policies, lines)).toMatchObject({
    refused: 0,
    shadowed: 3,
    policies: [{ enforced: 0, shadowed: 3, bans: 0, notes: [expect.stringContaining('--enforce')] }],
  });
  expect(await replay(policies, lines, '--enforce')).toMatchObject({
    refused: 4,
    shadowed: 0,
    policies: [{ bans: 1 }],
  });
});

test.each([
  ['failures', [200, 200, 503, 401, 302, 200], 1],
  ['failures', [499, 499, 200], 1],
  ['successes', [404, 500, 200, 200, 404], 1],
])("count: %s goes by the log's statuses %j", async (count, statuses, refused) => {
  const lines = statuses.map((status, at) => hit(A, at, { status }));
  expect((await replay([{ ...API, count }], lines)).policies[0]).toMatchObject({
    refused,
    limitToSpare: { p99: 3 },
  });
});

test('a route policy is replayed only where --route says, in any spelling of the path', async () => {
  const policies = [
    { ...API, scope: 'route' },
    { name: 'each', by: 'route', limit: 99, window: '1m' },
  ];
  const requests = [
    'POST /login',
    'POST /LOGIN/',
    'POST /login?next=1',
    'GET /login',
    'POST /logins',
    'HEAD /users/7',
  ];
  const lines = requests.map((request) => hit(A, 0, { request }));
  expect((await replay(policies, lines)).policies).toMatchObject([
    { replayed: false, notes: [expect.stringContaining("--route 'api=POST /path'")] },
    { notes: [expect.stringContaining('No line has `route`')] },
  ]);
  const report = await replay(policies, lines, '--route', 'api=POST /login', '--route', 'GET /users/:id');
  expect(report.policies).toMatchObject([
    { replayed: true, requests: 3, refused: 1 },
    { requests: 6, clients: 3, notes: [] },
  ]);
});

test('concurrency is replayed from durations, and says so where there are none', async () => {
  const policies = [{ name: 'busy', algorithm: 'concurrency', limit: 2 }];
  const spans = [
    [0, 900],
    [100, 300],
    [200, 250],
    [300, 400],
    [1000, 1100],
  ].sort((a, b) => a[1] - b[1]);
  const lines = spans.map(([start, end]) => json(end, { responseTime: end - start }));
  expect((await replay(policies, lines)).policies[0]).toMatchObject({ refused: 1, limitToSpare: { p99: 3 } });
  const { stdout } = await headgate(replayWith(policies), [FIVE.join('\n')]);
  expect(stdout).toContain('busy: NOT REPLAYED\n  The log does not tell how long requests took.');
});

test.each([
  [{ queue: { maxWait: '1m' } }, true, 'queue was not replayed'],
  [{ by: 'tenant' }, true, 'No line has `tenant`, so the IP stood in'],
  [{ when: { tenant: true } }, false, 'only with `tenant`, which no line has'],
  [{ limit: { default: 2, pro: 9 } }, true, 'all had the default limit'],
  [{ unit: 'token' }, true, 'counted as 1 token'],
])('says what a log cannot tell about %j', async (fields, replayed, words) => {
  const [policy] = (await replay([{ ...API, ...fields }], FIVE)).policies;
  expect(policy).toMatchObject({ replayed, notes: [expect.stringContaining(words)] });
});

test('--field finds identities and facts, and API keys are shown hashed', async () => {
  const line = (key, plan) => JSON.stringify({ at: START, peer: { address: A }, auth: { key }, plan });
  const lines = [...times(3, () => line('secret-1', 'pro')), ...times(3, () => line('secret-2'))];
  const fields = ['apiKey=auth.key', 'time=at', 'ip=peer.address'].flatMap((field) => ['--field', field]);
  const report = await replay([{ ...API, limit: { default: 2, pro: 9 } }], lines, ...fields);
  expect(report.policies[0]).toMatchObject({
    clients: 2,
    refused: 1,
    top: [{ identity: { apiKey: expect.stringMatching(/^#/) } }],
  });
  expect(JSON.stringify(report)).not.toContain('secret');
});

test("an override ends by the log's clock", async () => {
  const override = { policy: 'api', identity: { ip: A }, limit: 5, owner: 'support', reason: 'import' };
  const file = { policies: [API], overrides: [{ ...override, until: '2026-03-10T12:30:00Z' }] };
  const lines = [...FIVE, ...times(5, () => hit(A, 3600))];
  expect(await replay(file, lines)).toMatchObject({ refused: 3, notes: [] });
  const ancient = await replay(
    file,
    FIVE.map((line) => line.replace('2026', '2000')),
  );
  expect(ancient).toMatchObject({ refused: 3, notes: [expect.stringContaining('overrides were left out')] });
});

test.each([
  ["nginx's main format", (header) => hit('10.0.0.5', 0, { tail: ` "${header}"` })],
  [
    'JSON',
    (header) =>
      json(0, { req: { remoteAddress: '::ffff:10.0.0.5', headers: { 'x-forwarded-for': header } } }),
  ],
])('behind a proxy, in %s, only trusted hops name the client', async (_format, line) => {
  const lines = [...times(3, (at) => line(`${ipOf(at)}, ${A}`)), line('203.0.113.2')];
  expect(await replay([API], lines)).toMatchObject({
    refused: 2,
    notes: [expect.stringContaining('--trust-proxy')],
  });
  for (const proxies of ['private', '10.0.0.0/8,loopback', '1']) {
    const report = await replay([API], lines, '--trust-proxy', proxies);
    expect(report).toMatchObject({ refused: 1, notes: [], policies: [{ top: [{ identity: { ip: A } }] }] });
  }
});

test('IPv6 clients are counted by subnet, and a user apart from the address that spells the same', async () => {
  const lines = [...times(3, (at) => hit(`2001:db8:0:${at}::1`, 0)), hit(A, 0), hit(A, 0, { user: A })];
  expect((await replay([API], lines)).policies[0]).toMatchObject({ clients: 3, refused: 1 });
  expect((await replay([API], lines, '--ipv6-subnet', '64')).policies[0]).toMatchObject({
    clients: 5,
    refused: 0,
  });
});

test.each([
  ['--route', 'apo=/login', "names 'apo'"],
  ['--route', 'api=login', 'Write it as'],
  ['--field', 'user', 'Write it as'],
  ['--top', 'all', "--top is 'all'"],
  ['--trust-proxy', 'nginx', '--trust-proxy'],
])('%s %s is wrong usage', async (option, value, words) => {
  expect(await headgate([...replayWith([API]), option, value])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(words),
  });
});

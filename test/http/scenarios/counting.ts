import { expect } from 'vitest';
import { atOnce, from, heldHandler, inTurn, tally, until } from '../site.js';

const api = { name: 'api', limit: 10, window: '1m' };
const redis = { redis: true };
const priced = { cost: (req) => Number(req.headers.cost ?? 1) };
const costing = (cost) => ({ headers: { cost } });

function logins(handle) {
  const policies = [
    {
      name: 'login',
      scope: 'route',
      by: ['account', 'ip'],
      limit: 5,
      window: '15m',
      count: 'failures',
      ban: { after: 3, for: ['1h', '1d'] },
    },
    { name: 'account', scope: 'route', by: 'account', limit: 20, window: '1h', count: 'failures' },
  ];
  const identify = (req) => ({ account: (req.body ?? req.request?.body)?.email?.trim().toLowerCase() });
  const check = ({ body }) => ({ status: body?.password === 'right' ? 200 : 401 });
  const login = { limit: { policies: ['login', 'account'], identify }, handle: handle ?? check };
  return [policies, {}, { routes: { 'POST /login': login } }];
}
const attempt = (email, password = 'wrong') => ({ json: { email, password } });

export const counting = [
  [
    'bursts on both sides of a window mark stay within the limit',
    async (serve) => {
      const site = await serve({ ...api, limit: 40, window: '2s' });
      await site.send();
      site.clock.advance(1990);
      expect(tally(await atOnce(45, () => site.send()))).toEqual({ 200: 39, 429: 6 });
      site.clock.advance(20);
      expect(tally(await atOnce(45, () => site.send()))).toEqual({ 200: 1, 429: 44 });
    },
    redis,
  ],
  [
    'a stack is all or nothing, in either order',
    async (serve) => {
      const stack = [{ ...api, name: 'one', limit: 1 }, api];
      for (const policies of [stack, stack.toReversed()]) {
        const site = await serve(policies);
        expect(tally(await atOnce(5, () => site.send()))).toEqual({ 200: 1, 429: 4 });
        expect(await site.left()).toEqual({ one: 0, api: 9 });
      }
    },
    redis,
  ],
  [
    'a cost that is refused takes nothing from those that fit',
    async (serve) => {
      const site = await serve({ ...api, limit: 25 }, priced);
      await site.send('/', costing(15));
      const refused = await site.send('/', costing(20));
      expect([refused.status, refused.headers['ratelimit-remaining']]).toEqual([429, '10']);
      const statuses = await atOnce(11, (at) => site.status('/', costing(at === 0 ? 20 : 1)));
      expect(statuses).toEqual([429, ...Array(10).fill(200)]);
    },
    redis,
  ],
  [
    'refusals are not counted when the limit is raised',
    async (serve) => {
      const site = await serve(api);
      await atOnce(50, () => site.send());
      site.limiter.reload({ ...api, limit: 20 });
      expect(tally(await atOnce(15, () => site.send()))).toEqual({ 200: 10, 429: 5 });
    },
    redis,
  ],
  [
    'Retry-After is enough, and a second less is not',
    async (serve) => {
      for (const algorithm of ['sliding-window', 'sliding-counter', 'fixed-window', 'token-bucket']) {
        const site = await serve({ ...api, limit: 3, algorithm });
        await atOnce(3, () => site.send());
        site.clock.advance(4321);
        const seconds = Number((await site.send()).headers['retry-after']);
        site.clock.advance((seconds - 1) * 1000);
        expect(await site.status(), algorithm).toBe(429);
        site.clock.advance('1s');
        expect(await site.status(), algorithm).toBe(200);
      }
    },
    redis,
  ],
  [
    'a handler can refund and settle',
    async (serve) => {
      const site = await serve(
        api,
        {},
        {
          routes: {
            'GET /free': { handle: ({ decision }) => decision.refund() },
            'GET /dear': { limit: { cost: 5 }, handle: ({ decision }) => decision.settle({ api: 3 }) },
          },
        },
      );
      await site.send('/free');
      await site.send('/dear');
      expect(await site.left()).toEqual({ api: 7 });
    },
    redis,
  ],
  [
    "'failures' is refunded on 2xx and 5xx, and 'successes' unless 2xx",
    async (serve) => {
      const counted = (count) => ({ ...api, name: count, count });
      const handle = ({ headers }) => ({ status: Number(headers.status) });
      const site = await serve(
        [counted('failures'), counted('successes')],
        {},
        { routes: { 'GET /': { handle } } },
      );
      const after = async (status) => {
        await site.send('/', { headers: { status } });
        return Object.values(await site.left());
      };
      expect(await after(201)).toEqual([10, 9]);
      expect(await after(500)).toEqual([10, 9]);
      expect(await after(401)).toEqual([9, 9]);
      expect(await after(302)).toEqual([8, 9]);
    },
    redis,
  ],
  [
    'of 20 parallel wrong passwords, 5 reach the handler',
    async (serve) => {
      const site = await serve(...logins());
      expect(tally(await atOnce(20, () => site.send('POST /login', attempt('a@x'))))).toEqual({
        401: 5,
        429: 15,
      });
      expect(site.handled).toBe(5);
    },
    redis,
  ],
  [
    'a login with no body, a respelled email or many addresses gets round no limit',
    async (serve) => {
      const site = await serve(...logins());
      expect(tally(await inTurn(6, () => site.send('POST /login')))).toEqual({ 401: 5, 429: 1 });
      const respelled = (at) => attempt(`${at % 2 ? 'A' : 'a'}@x${' '.repeat(at)}`);
      expect(tally(await inTurn(6, (at) => site.send('POST /login', respelled(at))))).toEqual({
        401: 5,
        429: 1,
      });
      const spread = (at) => site.send('POST /login', { ...attempt('b@x'), ...from(`203.0.113.${at}`) });
      expect(tally(await atOnce(50, spread))).toEqual({ 401: 20, 429: 30 });
    },
    redis,
  ],
  [
    'a login is locked out, right password or not, for longer each time',
    async (serve) => {
      const site = await serve(...logins());
      const right = () => site.send('POST /login', attempt('a@x', 'right'));
      expect(tally(await inTurn(8, right))).toEqual({ 200: 8 });
      for (const seconds of [3600, 86_400]) {
        await inTurn(8, () => site.send('POST /login', attempt('a@x')));
        site.clock.advance((seconds - 1) * 1000);
        const { status, headers, body } = await right();
        expect([status, headers['retry-after'], headers['ratelimit-limit']]).toEqual([429, '1', undefined]);
        expect(JSON.parse(body)).toMatchObject({
          type: expect.stringMatching(/#abnormal-usage-detected$/),
          'violated-policies': [],
        });
        expect(await site.status('POST /login', attempt('b@x', 'right'))).toBe(200);
        site.clock.advance('1s');
        expect((await right()).status).toBe(200);
      }
    },
    redis,
  ],
  [
    'a disconnect during the handler is never refunded',
    async (serve) => {
      const held = heldHandler();
      const policies = [
        { ...api, count: 'failures' },
        { name: 'work', algorithm: 'concurrency', limit: 1 },
      ];
      const site = await serve(policies, {}, { routes: { 'GET /': held } });
      const pending = site.send();
      const call = await held.entered();
      await site.leave(pending);
      call.end({ status: 200 });
      await until(() => site.inFlight('work') === 0);
      expect(await site.left()).toEqual({ api: 9, work: 1 });
    },
    redis,
  ],
  [
    'a disconnect during the store call is charged once, and leaks no permit',
    async (serve, _framework, server) => {
      const site = await serve([
        { ...api, count: 'successes' },
        { name: 'work', algorithm: 'concurrency', limit: 1 },
      ]);
      await site.send();
      expect(await site.left()).toEqual({ api: 9, work: 1 });
      server.freeze();
      try {
        const pending = site.send();
        await until(() => site.arrived === 2);
        await site.leave(pending);
      } finally {
        server.thaw();
      }
      await expect.poll(site.left, { timeout: 10_000 }).toEqual({ api: 8, work: 1 });
      expect([site.handled, site.inFlight('work')]).toEqual([1, 0]);
    },
    { redis: 'only' },
  ],
];

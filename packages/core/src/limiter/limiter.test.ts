import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { manualClock } from '../testing/manual-clock.js';
import { createLimiter } from './create-limiter.js';

const minute = (limit, more) => ({ limit, window: '1m', ...more });
const start = (policies, options) => createLimiter({ policies, clock: manualClock(), ...options });
const sameBucket = (by, a, b, options) => {
  const limiter = start(minute(1, { by }), options);
  limiter.consumeSync(a);
  return !limiter.consumeSync(b).allowed;
};

describe('identity', () => {
  test.each([
    ['client', 'a', { client: 'a' }, true],
    ['client', { user: 7 }, { user: '7', ip: '1.1.1.1' }, true],
    ['client', { user: 10n ** 21n }, { user: 1e21 }, true],
    ['client', { apiKey: 'k', user: 1 }, { apiKey: 'k', user: 2 }, true],
    ['client', { user: '', apiKey: null, ip: '1.1.1.1' }, { ip: '1.1.1.1' }, true],
    ['client', { user: 0, ip: '1.1.1.1' }, { ip: '1.1.1.1' }, false],
    ['tenant', { ip: '1.1.1.1' }, { ip: '1.1.1.1', user: 1 }, true],
    ['tenant', { ip: '1.1.1.1' }, { ip: '1.1.1.2' }, false],
    ['tenant', { ip: '1.1.1.1' }, { tenant: '1.1.1.1' }, false],
    ['ip', { ip: '::ffff:1.2.3.4' }, { ip: '1.2.3.4' }, true],
    ['ip', { ip: '2001:db8:0:ff::1' }, { ip: '2001:DB8::2' }, true],
    ['ip', { ip: '2001:db8:0:100::1' }, { ip: '2001:db8::1' }, false],
    ['subnet', { ip: '1.2.3.4' }, { ip: '1.2.3.200' }, true],
    ['subnet', { ip: '1.2.3.4' }, { ip: '1.2.4.4' }, false],
    ['subnet', { ip: '2001:db8:1:a::' }, { ip: '2001:db8:1:ff00::' }, true],
    ['global', 'a', {}, true],
  ])('by %s, %o and %o share a bucket: %s', (by, a, b, expected) => {
    expect(sameBucket(by, a, b)).toBe(expected);
  });

  test('a decision has its identity, but does not print it', () => {
    const decision = start(minute(1)).consumeSync({ apiKey: 'SECRET' });
    expect(decision.identity).toEqual({ apiKey: 'SECRET' });
    expect(JSON.stringify([decision, { ...decision }]) + inspect(decision)).not.toContain('SECRET');
  });

  test.each([
    [['account', 'ip'], { account: 'a:1:i3', ip: '2001:db8::1' }, { account: 'a:1:i3', ip: '2001:db8::/56' }],
    [['account', 'route'], { route: '/x', ip: '1.1.1.1' }, { ip: '1.1.1.1', route: '/x' }],
    [['client', 'subnet'], { user: 7, ip: '1.1.1.1' }, { user: '7', subnet: '1.1.1.0/24' }],
  ])('by %j, events show %j as %j', (by, who, identity) => {
    const seen = [];
    start(minute(0, { by }))
      .on('refused', (event) => seen.push(event.identity))
      .consumeSync(who);
    expect(seen).toEqual([identity]);
  });

  test('ipv6Subnet sets the prefix', () => {
    expect(sameBucket('ip', { ip: '2001:db8:0:1::' }, { ip: '2001:db8:0:2::' }, { ipv6Subnet: 64 })).toBe(
      false,
    );
  });

  test.each([{}, [], true, Number.NaN, Symbol.iterator, () => 1])(
    '%o is a TypeError, not a bucket',
    async (user) => {
      await expect(start(minute(1)).consume({ user, ip: '1.1.1.1' })).rejects.toBeInstanceOf(TypeError);
    },
  );

  test.each([[{}], [''], [{ plan: 'pro' }]])('%j has nothing to count by', (who) => {
    expect(() => start(minute(1)).consumeSync(who)).toThrow(
      expect.objectContaining({ code: 'HEADGATE_NO_IDENTITY' }),
    );
  });

  test('a client cannot pose as the hash of a long value, and an operator can name it', async () => {
    const limiter = start(minute(1));
    const long = 'x'.repeat(8192);
    limiter.consumeSync({ user: long });
    const [{ identity }] = limiter.hotKeys();
    expect(identity.user).toHaveLength(23);
    expect(limiter.consumeSync(identity).allowed).toBe(true);
    await limiter.reset(identity);
    expect(limiter.consumeSync({ user: long }).allowed).toBe(true);
  });
});

describe('choosing policies and limits', () => {
  test.each([
    [{ tenant: true }, { tenant: 't' }, true],
    [{ tenant: true }, { tenant: '' }, false],
    [{ tenant: false }, {}, true],
    [{ plan: ['pro', 'team'] }, { plan: 'team' }, true],
    [{ plan: ['pro', 'team'] }, {}, false],
    [{ tier: 2, user: true }, { tier: '2', user: 1 }, true],
    [{ tier: 2, user: true }, { tier: '2' }, false],
    [{ ip: '1.1.1.1' }, { ip: '::ffff:1.1.1.1' }, true],
    [{ subnet: '1.1.1.0/24' }, {}, true],
  ])('when %j, %j: applies %s', (when, who, applies) => {
    expect(start(minute(0, { when })).consumeSync({ ip: '1.1.1.1', ...who }).allowed).toBe(!applies);
  });

  test('with no policy that applies, nothing is limited', () => {
    expect(start([]).consumeSync('x').toJSON()).toMatchObject({
      allowed: true,
      policy: undefined,
      limit: Infinity,
      policies: [],
    });
  });

  test.each([
    ['pro', 9],
    ['gold', 2],
    [undefined, 2],
    ['constructor', 2],
    ['__proto__', 2],
  ])('the plan %s gets %i', (plan, limit) => {
    expect(start(minute({ default: 2, pro: 9 })).consumeSync({ user: 1, plan }).limit).toBe(limit);
  });

  test('a function gives the limit, and has to give a whole number', () => {
    const limiter = start(minute(({ seats }) => seats * 10, { name: 'seats' }));
    expect(limiter.consumeSync({ user: 1, seats: 3 }).remaining).toBe(29);
    expect(() => limiter.consumeSync({ user: 1 })).toThrow(
      expect.objectContaining({ code: 'HEADGATE_INVALID_LIMIT', path: 'seats.limit' }),
    );
  });

  test('`policies` names the only ones to apply, and a cost table gives 1 to the rest', () => {
    const limiter = start([
      minute(10, { name: 'a' }),
      minute(10, { name: 'b' }),
      minute(10, { name: 'c', scope: 'route' }),
    ]);
    const left = (options) =>
      limiter.consumeSync('x', options).policies.map(({ name, remaining }) => name + remaining);
    expect(left({ cost: { b: 4 } })).toEqual(['a9', 'b6']);
    expect(left({ policies: ['c', 'a', 'c'], cost: 2 })).toEqual(['c8', 'a7']);
  });

  test.each([
    ...[-1, 1.5, Number.NaN, '2', null, 1e15, { a: -1 }].map((cost) => [{ cost }, 'INVALID_COST']),
    [{ cost: { typo: 1 } }, 'UNKNOWN_POLICY'],
    [{ policies: ['typo'] }, 'UNKNOWN_POLICY'],
    [{ policies: 'a' }, 'INVALID_OPTION'],
    [{ points: 5 }, 'UNKNOWN_FIELD'],
    [5, 'INVALID_OPTION'],
  ])('consume with %j rejects with %s', async (options, code) => {
    await expect(start(minute(5, { name: 'a' })).consume('x', options)).rejects.toMatchObject({
      code: `HEADGATE_${code}`,
    });
  });

  test('a decision shows the tightest policy or, refused, the longest wait', () => {
    const limiter = start([minute(2, { name: 'minute' }), { name: 'hour', limit: 3, window: '1h' }]);
    expect(limiter.consumeSync('x')).toMatchObject({
      policy: 'minute',
      limit: 2,
      remaining: 1,
      resetMs: 60_000,
    });
    limiter.consumeSync('x');
    expect(limiter.consumeSync('x', { cost: 2 })).toMatchObject({
      policy: 'hour',
      remaining: 1,
      retryAfterMs: 3_600_000,
    });
  });

  test.each([
    [100, 0.29, 29],
    [10, 0.25, 2],
    [1, 0.5, 1],
    [0, 0.5, 0],
  ])('a region gets of %i the share %d: %i', (limit, share, part) => {
    expect(start(minute(limit), { share }).consumeSync('x').limit).toBe(part);
  });

  test('consumeSync refuses where consume would wait', () => {
    const queue = { maxWait: '5m' };
    for (const algorithm of ['sliding-window', 'leaky-bucket']) {
      const limiter = start(minute(1, { algorithm, queue }));
      limiter.consumeSync('x');
      expect(limiter.consumeSync('x')).toMatchObject({ reason: 'rate', retryAfterMs: 60_000 });
    }
  });

  test('no more than 10,000 requests wait in all', async () => {
    const limiter = start(minute(1, { queue: { maxWait: '5m' } }));
    for (let key = 0; key < 10_000; key++) for (let twice = 0; twice < 2; twice++) void limiter.consume(key);
    await limiter.consume('late');
    expect((await limiter.consume('late')).reason).toBe('queue');
    expect(limiter.stats().policies[0].queued).toBe(10_000);
    await limiter.close();
    expect(limiter.stats().policies[0].queued).toBe(0);
  });
});

describe('operators', () => {
  const policies = [
    minute(5, { name: 'anonymous', by: 'ip', when: { tenant: false } }),
    minute(5, { name: 'tenant', by: 'tenant', when: { tenant: true } }),
    minute(5, { name: 'login', by: ['account', 'ip'], scope: 'route' }),
    minute(5, { name: 'all', by: 'global' }),
    minute(5, { name: 'trial', by: 'tenant', shadow: true }),
  ];

  test.each([
    [{ tenant: 't', ip: '1.1.1.1' }, ['tenant', 'all']],
    [{ ip: '1.1.1.1' }, ['anonymous', 'all']],
    [{ account: 'a', ip: '1.1.1.1' }, ['anonymous', 'login', 'all']],
  ])('usage of %j lists %j', async (who, names) => {
    expect((await start(policies).usage(who)).map(({ name }) => name)).toEqual(names);
  });

  test('nothing but unban falls back to the IP', async () => {
    const limiter = start(minute(5, { name: 'a', by: 'tenant' }));
    const who = { ip: '1.1.1.1' };
    const signed = { for: '1h', reason: 'test' };
    const calls = [
      limiter.usage(who),
      limiter.reset(who),
      limiter.ban(who, signed),
      limiter.override('a', { identity: who, limit: 1, owner: 'support', ...signed }),
    ];
    for (const call of calls)
      await expect(call).rejects.toMatchObject({ code: 'HEADGATE_NO_MATCHING_POLICY' });
  });

  test("resetting one client leaves everybody's limit alone, unless it is named", async () => {
    const limiter = start(policies);
    const left = async () => (await limiter.usage({ tenant: 't' })).map(({ remaining }) => remaining);
    limiter.consumeSync({ tenant: 't' });
    await limiter.reset({ tenant: 't' });
    expect(await left()).toEqual([5, 4]);
    await limiter.reset({}, { policies: ['all'] });
    expect(await left()).toEqual([5, 5]);
  });

  test('a wrong reload changes nothing, and a right one keeps usage', () => {
    const limiter = start(minute(5));
    limiter.consumeSync('x');
    expect(() => limiter.reload([minute(9), minute(-1)])).toThrow('policies[1].limit');
    expect(() =>
      limiter.reload(minute(9), {
        overrides: [{ policy: 'gone', limit: 1, until: 5, owner: 'a', reason: 'b' }],
      }),
    ).toThrow('overrides[0].policy');
    expect(limiter.consumeSync('x').remaining).toBe(3);
    limiter.reload(minute(9));
    expect(limiter.consumeSync('x').remaining).toBe(6);
  });

  test.each([
    [{ limit: 9, algorithm: 'sliding-log' }, 'banned', 1],
    [{ algorithm: 'gcra' }, undefined, 0],
    [{ by: 'ip' }, undefined, 0],
  ])('after a reload with %j, bans() lists only what still holds', async (change, reason, listed) => {
    const limiter = start(minute(5, { name: 'api' }));
    const who = { user: 1, ip: '1.1.1.1' };
    await limiter.ban(who, { for: '1h', reason: 'abuse' });
    limiter.reload(minute(5, { name: 'api', ...change }));
    expect([limiter.consumeSync(who).reason, (await limiter.bans()).length]).toEqual([reason, listed]);
  });

  test('describe tells of every visible policy', () => {
    const limiter = start([
      ...policies.slice(3),
      {
        name: 'quota',
        by: 'tenant',
        when: { tenant: true },
        limit: { default: 1000, pro: 5000 },
        calendar: 'month',
        unit: 'token',
      },
      minute(1, {
        when: { apiKey: 'secret' },
        queue: { maxWait: '2s' },
        ban: { after: 3, for: ['15m', '1d'] },
        onStoreError: 'deny',
      }),
    ]);
    expect(limiter.describe().map(({ summary }) => summary)).toEqual([
      'Up to 1000 tokens (pro: 5000) per calendar month (UTC) for each tenant, where tenant is present. Beyond that, requests get 429 with Retry-After. If the store is down, each server admits its share of what was left of the limit.',
      'Up to 1 request per 1 minute for each client, where apiKey is one of a private list. Beyond that, requests wait up to 2 seconds, then get 429 with Retry-After. Being refused 3 times within 1 minute earns a ban of 15 minutes, then 1 day. If the store is down, requests get 503.',
    ]);
  });
});

describe('roll-out', () => {
  const enforced = (rollout) => {
    const limiter = start(minute(0, { name: 'new', rollout }));
    return Array.from({ length: 4000 }, (_, user) => user).filter(
      (user) => !limiter.consumeSync({ user }).allowed,
    );
  };

  test('enforces for about that share, and raising it only adds keys', () => {
    const [none, tenth, half, all] = [0, 0.1, 0.5, 1].map(enforced);
    expect([none, tenth, half, all].map((keys) => Math.round(keys.length / 100))).toEqual([0, 4, 20, 40]);
    expect(tenth.filter((user) => !half.includes(user))).toEqual([]);
  });

  test('puts the same keys on each side in every version', () => {
    expect(enforced(0.1).slice(0, 6)).toMatchInlineSnapshot(`
      [
        37,
        41,
        42,
        44,
        65,
        71,
      ]
    `);
  });
});

describe('shedding', () => {
  test('a shed request costs no quota, and a refused one keeps no place', async () => {
    const limiter = start(minute(2), { shed: { maxInFlight: 1 } });
    const running = limiter.consumeSync('x');
    expect(limiter.consumeSync('x')).toMatchObject({
      allowed: false,
      reason: 'overload',
      retryAfterMs: 1000,
    });
    await running.release();
    await limiter.consumeSync('x').release();
    expect([limiter.consumeSync('x').reason, limiter.consumeSync('x').reason]).toEqual(['rate', 'rate']);
    await limiter.close();
  });
});

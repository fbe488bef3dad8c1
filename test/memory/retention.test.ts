import { createLimiter, memoryStore } from 'headgate';
import { manualClock } from 'headgate/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { simulatedStore } from '../outages/simulated-store.js';
import { megabytesKeptBy } from './heap.js';

const REQUESTS = 300;
const quiet = { info() {}, warn() {}, error() {} };

/** Text that has been cut from a body of 100 KB. V8 keeps the whole body for it, as it does after `email.trim()`. */
function cutFromBody(text) {
  const body = Buffer.alloc(100_000, ' ');
  body.write(text);
  return body.toString().slice(0, text.length);
}

const login = { name: 'login', by: 'account', limit: 2, window: '15m' };
const policies = {
  'a plain limit': login,
  'two fields': { ...login, by: ['account', 'ip'] },
  'a ban': { ...login, ban: { after: 1, for: '1h' } },
  'a quota with a warning': { name: 'quota', by: 'account', limit: 2, calendar: 'month', warnAt: 0.5 },
  'a shadow': { ...login, shadow: true },
  'a lease': { ...login, limit: 10_000, lease: true },
  'an IPv6 address': { ...login, by: 'ip' },
};

test('text that is cut from a body keeps the body, or the tests below would prove nothing', async () => {
  const cut = () => Array.from({ length: 100 }, (_, at) => cutFromBody(`somebody-${at}@example.com`));
  expect((await megabytesKeptBy(cut)).megabytes).toBeGreaterThan(8);
});

describe.each(['memory', 'a shared store', 'a shared store that is down'])('on %s', (where) => {
  test.each(Object.entries(policies))(
    '%s keeps none of the text that its keys were cut from',
    async (_name, policy) => {
      const clock = manualClock('2030-01-15');
      const store = where === 'memory' ? memoryStore() : simulatedStore(clock);
      const limiter = createLimiter({ policies: policy, store, clock, logger: quiet });
      onTestFinished(() => limiter.close());
      const events = [];
      for (const name of ['refused', 'shadowed', 'warning', 'banned'])
        limiter.on(name, (event) => events.push(event));
      await limiter.consume({ account: 'first', ip: '::1' });
      if (where.endsWith('down')) store.set('killed');
      const { megabytes } = await megabytesKeptBy(async () => {
        for (let at = 0; at < REQUESTS; at++) {
          const who = {
            account: cutFromBody(`somebody-${at}@example.com`),
            ip: cutFromBody(`2001:db8:${at + 1}:1234::abcd`),
            plan: cutFromBody('a-plan-with-a-long-name'),
          };
          for (let hit = 0; hit < 4; hit++) await limiter.consume(who);
        }
      });
      // The bodies come to 90 MB.
      expect(megabytes).toBeLessThan(5);
    },
  );
});

test('busy keys take no more than maxBytes, and leave a quiet policy alone', async () => {
  const clock = manualClock();
  const policies = [
    { name: 'log', scope: 'route', algorithm: 'sliding-log', limit: 10_000, window: '1h' },
    { name: 'quiet', limit: 5, window: '1h' },
  ];
  const { megabytes, kept: limiter } = await megabytesKeptBy(() => {
    const limiter = createLimiter({ policies, store: memoryStore({ maxBytes: 4e6 }), clock });
    limiter.consumeSync('a-client-with-a-long-name');
    for (let client = 0; client < 300; client++) {
      for (let hit = 0; hit < 2000; hit++) {
        limiter.consumeSync(client, { policies: ['log'] });
        clock.advance(1);
      }
    }
    return limiter;
  });
  // Unbounded, the logs come to 12 MB.
  expect(megabytes).toBeLessThan(4);
  expect(limiter.consumeSync('a-client-with-a-long-name').remaining).toBe(3);
});

test.each([
  ['accepted', (name) => ({ name, limit: 1, window: '1s', ban: { after: 1, for: '1s' } })],
  ['refused', (name) => [{ name, limit: 1, window: '1s' }, { limit: -1 }]],
])('reloads that each rename a policy keep nothing when they are %s', async (_how, policiesFor) => {
  const clock = manualClock();
  const limiter = createLimiter({ policies: { limit: 1, window: '1s' }, clock });
  const reload = (from, count) => {
    for (let at = from; at < from + count; at++) {
      try {
        limiter.reload(policiesFor(`policy-${at}`));
      } catch (error) {
        expect(error.code).toBe('HEADGATE_INVALID_POLICY');
      }
      for (let hit = 0; hit < 3; hit++) limiter.consumeSync('client');
      clock.advance('2d');
    }
  };
  reload(0, 500);
  // At 3.4 KB each, 2,000 reloads would keep 6.8 MB.
  expect((await megabytesKeptBy(() => reload(500, 2000))).megabytes).toBeLessThan(1.5);
});

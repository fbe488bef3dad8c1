import { createLimiter } from 'headgate';
import { coreOf, replayRequest } from 'headgate/internal';
import { manualClock } from 'headgate/testing';
import { expect, test } from 'vitest';

const ip = '9.9.9.9';

function start(options = {}) {
  const clock = manualClock('2027-01-01');
  const limiter = createLimiter({ policies: { limit: 1e6, window: '1s' }, detect: true, clock, ...options });
  const events = [];
  limiter.on('anomaly', ({ id }) => events.push(id));
  const fail = (address, times) => {
    for (let left = times; left > 0; left--) replayRequest(limiter, { ip: address }, undefined, 401);
  };
  return {
    clock,
    limiter,
    events,
    fail,
    isMarked: (address) => replayRequest(limiter, { ip: address }, undefined, 500).identity.risk === 'high',
    /** Sends so many failures that further ones wait in a batch. */
    makeBusy() {
      for (let at = 0; at < 110; at++) fail(`20.${at}.0.1`, 1);
    },
  };
}

test('a failure that waits in a batch is counted although no further request comes', () => {
  const { clock, events, fail, makeBusy } = start();
  makeBusy();
  fail(ip, 8);
  expect(events).toEqual([]);
  clock.advance('5s');
  expect(events).toEqual([`ip:${ip}`]);
});

test('trust raises no finding for the failures that were waiting', async () => {
  const { limiter, events, fail, makeBusy } = start();
  makeBusy();
  fail(ip, 8);
  await limiter.trust({ ip }, { for: '1h' });
  expect([events, limiter.anomalies()]).toEqual([[], []]);
});

test('an address of a trusted network raises no finding', async () => {
  const { limiter, events, fail } = start();
  await limiter.trust({ subnet: '9.9.9.0/24' }, { for: '1h' });
  fail(ip, 20);
  expect([events, limiter.anomalies()]).toEqual([[], []]);
});

test.each([56, 24])(
  'trusting a network ends the findings of its addresses, with ipv6Subnet %i',
  async (ipv6Subnet) => {
    const { limiter, fail } = start({ ipv6Subnet });
    for (const address of [ip, '9.9.8.9']) fail(address, 8);
    await limiter.trust({ ip: '9.9.9.0/24' }, { for: '1h' });
    expect(limiter.anomalies().map(({ id }) => id)).toEqual(['ip:9.9.8.9']);
  },
);

test('trust ends a mark that there was no room to list', async () => {
  const { clock, limiter, fail, isMarked } = start();
  for (let at = 0; at < 500; at++) fail(`20.${at >> 8}.${at & 255}.1`, 9);
  fail(ip, 9);
  expect([isMarked(ip), limiter.anomalies().some(({ id }) => id === `ip:${ip}`)]).toEqual([true, false]);
  await limiter.trust({ ip }, { for: '1m' });
  clock.advance('2m');
  expect(isMarked(ip)).toBe(false);
});

test('what a client fails while it is trusted does not count afterwards', async () => {
  const { clock, limiter, fail, isMarked } = start();
  await limiter.trust({ ip }, { for: '1m' });
  fail(ip, 20);
  clock.advance('2m');
  fail(ip, 1);
  expect(isMarked(ip)).toBe(false);
  fail(ip, 7);
  expect(isMarked(ip)).toBe(true);
});

test('answers to requests from before clear mark the client that they list', () => {
  const { limiter, events, isMarked } = start();
  const { detection } = coreOf(limiter);
  const visitors = Array.from({ length: 8 }, () => detection.visitorOf({ ip }, undefined));
  for (const visitor of visitors) detection.observe(visitor, { ip });
  limiter.clear();
  for (const visitor of visitors) detection.answered(visitor, 401);
  expect([events, isMarked(ip)]).toEqual([[`ip:${ip}`], true]);
});

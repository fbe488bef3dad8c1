import { expect, test } from 'vitest';
import { visitorAt } from '../../packages/rig/src/detection/population.js';
import { MINUTE, watched } from './setup.js';

const at = (address, account?) => visitorAt(address, 'agent', account);

function answer(detector, visitor, status, times, now = 0) {
  for (let count = 0; count < times; count++) detector.answered(visitor, status, now);
}

function refuse(detector, visitor, times) {
  for (let count = 0; count < times; count++) detector.penalize(visitor, 'refused', 0);
}

test.each([
  [0, 401, 7, false],
  [0, 401, 8, true],
  [0, 403, 8, true],
  [0, 404, 8, true],
  [0, 500, 50, false],
  [0, 400, 50, false],
  [100, 404, 30, false],
  [100, 404, 300, true],
])('%i successes and then status %i, %i times: marked is %s', (successes, status, times, marked) => {
  const { detector } = watched();
  answer(detector, at('192.0.2.1'), 200, successes);
  // Other clients are served meanwhile, which shows that the service works.
  for (let count = 0; count < times; count++) {
    answer(detector, at('192.0.2.1'), status, 1);
    answer(detector, at('198.51.100.1'), 200, 20);
  }
  expect([detector.observe(at('192.0.2.1'), 0), detector.observe(at('192.0.2.2'), 0)]).toEqual([
    marked,
    false,
  ]);
});

test.each([
  [19, 8],
  [20, 5],
])('failures that are %i seconds apart mark an address after %i', (seconds, failures) => {
  const { detector, changes } = watched();
  let sent = 0;
  for (; changes.length === 0; sent++) answer(detector, at('192.0.2.1'), 401, 1, sent * seconds * 1_000);
  expect(sent).toBe(failures);
});

test('when answers wait in a batch, a request is still judged on all of its earlier ones', () => {
  const { detector } = watched();
  for (let network = 0; network < 200; network++) answer(detector, at(`10.0.${network}.1`), 404, 1);
  const marks = [401, 401, 401, 401, 401, 401, 401, 401, 200].map((status) => {
    answer(detector, at('192.0.2.1'), status, 1);
    return detector.observe(at('192.0.2.1'), 0);
  });
  expect(marks).toEqual([...Array(7).fill(false), true, false]);
});

test.each([
  ['after an hour with many marks', 60, 1_001],
  ['after 15 hours', 900, 0],
])('a mark and its counts outlast the sweep of the records %s', (_, minute, marks) => {
  const { detector } = watched();
  detector.tick(0);
  for (let other = 0; other < marks; other++)
    detector.penalize(at(`10.${other >> 8}.${other & 255}.1`), 'banned', 0);
  const after = (minutes) => (minute + minutes) * MINUTE;
  detector.penalize(at('192.0.2.1'), 'banned', after(-1));
  answer(detector, at('198.51.100.1'), 401, 7, after(-1));
  answer(detector, at('198.51.100.1'), 401, 2, after(1));
  expect(detector.observe(at('198.51.100.1'), after(1))).toBe(true);
  expect([28, 29].map((minutes) => detector.observe(at('192.0.2.1'), after(minutes)))).toEqual([true, false]);
});

test('a success clears somebody who mistyped a password eight times', () => {
  const { detector, changes } = watched();
  answer(detector, at('192.0.2.1'), 401, 8);
  answer(detector, at('192.0.2.1'), 200, 1);
  expect(detector.observe(at('192.0.2.1'), 5_000)).toBe(false);
  expect(changes.map(({ change }) => change)).toEqual(['started', 'ended']);
});

test('an address whose requests are all refused while it is marked is marked again by one failure', () => {
  const { detector } = watched();
  answer(detector, at('192.0.2.1'), 401, 8);
  expect([9, 10].map((minutes) => detector.observe(at('192.0.2.1'), minutes * MINUTE))).toEqual([
    true,
    false,
  ]);
  answer(detector, at('192.0.2.1'), 401, 1, 10 * MINUTE);
  expect(detector.observe(at('192.0.2.1'), 10 * MINUTE)).toBe(true);
});

test('an address that was marked long ago starts afresh', () => {
  const { detector } = watched();
  answer(detector, at('192.0.2.1'), 401, 8);
  for (const minutes of [600, 601, 602]) answer(detector, at('192.0.2.1'), 401, 1, minutes * MINUTE);
  expect(detector.observe(at('192.0.2.1'), 602 * MINUTE)).toBe(false);
});

test.each([
  ['one client', 1, 0],
  ['several clients, once others succeed', 12, 200],
])('failures still count after the successes and failures of %s', (_, clients, successes) => {
  const { detector } = watched();
  for (const status of [...Array(250).fill(200), ...Array(100).fill(404)])
    for (let client = 0; client < clients; client++) answer(detector, at(`10.0.${client}.1`), status, 1);
  for (let client = 0; client < successes; client++) answer(detector, at(`10.1.${client}.1`), 200, 1);
  answer(detector, at('192.0.2.1'), 401, 8);
  expect(detector.observe(at('192.0.2.1'), 0)).toBe(true);
});

test.each([
  [6, true],
  [1, false],
])('when %i of six offenders go on for an hour, their network is still marked: %s', (staying, marked) => {
  const { detector } = watched();
  for (let second = 0; second < 3_600; second++)
    for (let host = 1; host <= (second < 60 ? 6 : staying); host++)
      detector.penalize(at(`192.0.2.${host}`), 'refused', second * 1_000);
  expect(detector.observe(at('192.0.2.99'), 60 * MINUTE)).toBe(marked);
});

test('a client that has most of the traffic cannot pass its failures off as an outage', () => {
  const { detector } = watched();
  answer(detector, at('192.0.2.1'), 200, 1_000);
  answer(detector, at('198.51.100.1'), 200, 5);
  for (let round = 0; round < 200; round++) {
    answer(detector, at('192.0.2.1'), 404, 9);
    answer(detector, at('198.51.100.1'), 200, 1);
  }
  expect(detector.observe(at('192.0.2.1'), 0)).toBe(true);
});

test.each([
  ['192.0.2.0/24', (host) => `192.0.2.${host}`, '192.0.3.1'],
  ['2001:db8:1::/48', (host) => `2001:db8:1:${host}00::1`, '2001:db8:2::1'],
])('addresses that fail once each mark their network, %s', (network, hostAt, outsider) => {
  const { detector } = watched();
  for (let host = 1; host <= 16; host++) answer(detector, at(hostAt(host)), 401, 1);
  expect(detector.findings()).toMatchObject([
    { id: `network:${network}`, network, kind: 'failures', share: 1 },
  ]);
  expect([detector.observe(at(hostAt(99)), 0), detector.observe(at(outsider), 0)]).toEqual([true, false]);
});

test.each([
  [0, 19, false],
  [0, 20, true],
  [100, 30, true],
  [1_000, 30, false],
])('%i answers and %i refusals: marked is %s', (answers, refusals, marked) => {
  const { detector } = watched();
  answer(detector, at('192.0.2.1'), 200, answers);
  refuse(detector, at('192.0.2.1'), refusals);
  expect(detector.observe(at('192.0.2.1'), 0)).toBe(marked);
});

test('bans give addresses, and then their network, a reputation that fades', () => {
  const { detector } = watched();
  for (const host of [1, 1, 1, 2, 3, 4]) detector.penalize(at(`192.0.2.${host}`), 'banned', 0);
  expect([detector.observe(at('192.0.2.1'), 0), detector.observe(at('192.0.2.99'), 0)]).toEqual([
    true,
    false,
  ]);
  detector.penalize(at('192.0.2.5'), 'banned', 0);
  expect(detector.findings().at(-1)).toMatchObject({ network: '192.0.2.0/24', kind: 'reputation' });
  expect([29, 30].map((minutes) => detector.observe(at('192.0.2.99'), minutes * MINUTE))).toEqual([
    true,
    false,
  ]);
  expect(detector.findings()).toEqual([]);
});

test('the 401 that comes before each signed-in request does not mark its address', () => {
  const { detector, changes } = watched();
  for (let round = 0; round < 100; round++) {
    answer(detector, at('192.0.2.1'), 401, 1, round * 30_000);
    answer(detector, at('192.0.2.1', 'ann'), 200, 2, round * 30_000);
  }
  expect(changes).toEqual([]);
});

/** Lets 100 clients and three health checkers take turns, once in each ten seconds of these minutes. */
function rounds(detector, [from, to], clientAt, statusAt) {
  for (let round = from * 6; round < to * 6; round++)
    for (let client = 0; client < 100; client++) {
      answer(detector, clientAt(client), statusAt(round + client), 1, round * 10_000);
      if (client < 3) answer(detector, at(`10.9.9.${client}`), 200, 1, round * 10_000);
    }
}

test('an outage that rejects every token marks nobody, although the health checks pass', () => {
  const { detector, changes } = watched();
  const signedIn = (client) => at(`10.0.${client}.1`, `user ${client}`);
  rounds(detector, [0, 10], signedIn, () => 200);
  rounds(
    detector,
    [10, 40],
    (client) => at(`10.0.${client}.1`),
    () => 401,
  );
  rounds(detector, [40, 42], signedIn, () => 200);
  expect(changes).toEqual([]);
  answer(detector, at('192.0.2.1'), 401, 8, 42 * MINUTE);
  expect(detector.findings()).toMatchObject([{ ip: '192.0.2.1' }]);
});

test.each([7, 9])('API keys that all get 404 %i times in ten are not marked', (misses) => {
  const { detector, changes } = watched();
  rounds(
    detector,
    [0, 30],
    (client) => at('10.0.0.1', `key ${client}`),
    (turn) => (turn % 10 < misses ? 404 : 200),
  );
  expect(changes).toEqual([]);
});

test('a verified account is judged by its own conduct, and its neighbours by theirs', () => {
  const { detector } = watched();
  for (let host = 1; host <= 5; host++) detector.penalize(at(`192.0.2.${host}`), 'banned', 0);
  answer(detector, at('198.51.100.1', 'mallory'), 403, 50);
  const visitors = [at('192.0.2.1', 'alice'), at('203.0.113.1', 'mallory'), at('198.51.100.1')];
  expect(visitors.map((visitor) => detector.observe(visitor, 0))).toEqual([false, true, false]);
});

test.each([
  [56, '2001:db8:0:ff::9', '2001:db8:0:100::1', '2001:db8::/56'],
  [64, '2001:db8::ffff:9', '2001:db8:0:1::1', '2001:db8::/64'],
  [128, '2001:db8::1', '2001:db8::2', '2001:db8::1/128'],
])('an IPv6 client is a /%i', (length, same, other, ip) => {
  const { detector } = watched(length);
  detector.penalize(at('2001:db8::1'), 'banned', 0);
  expect([detector.observe(at(same), 0), detector.observe(at(other), 0)]).toEqual([true, false]);
  expect(detector.findings()).toMatchObject([{ ip }]);
});

test('visitors without an address or an account are not taken for one client', () => {
  const { detector } = watched();
  const nobody = visitorAt('', undefined);
  answer(detector, nobody, 401, 50);
  detector.penalize(nobody, 'banned', 0);
  expect([detector.observe(nobody, 0), detector.findings()]).toEqual([false, []]);
});

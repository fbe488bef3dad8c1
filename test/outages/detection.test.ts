import { setImmediate as turn } from 'node:timers/promises';
import { createLimiter } from 'headgate';
import { coreOf } from 'headgate/internal';
import { manualClock } from 'headgate/testing';
import { expect, test } from 'vitest';
import { simulatedStore } from './simulated-store.js';

const policies = [
  { name: 'api', limit: 20, window: '1m' },
  { name: 'suspect', when: { risk: 'high' }, by: 'global', limit: 1000, window: '1m' },
];
const SCRAPER = 'scraper/1.0';

/** Two instances on one store. Only the first gets traffic: two lawful requests a second, and any attack. */
function fleet() {
  const clock = manualClock('2027-01-01', { drivesStore: true });
  const store = simulatedStore(clock);
  const [one, two] = [0, 1].map(() => createLimiter({ policies, store, clock, detect: true }));
  const events = [];
  for (const limiter of [one, two]) limiter.on('anomaly', (anomaly) => events.push(anomaly));
  let sent = 0;
  const scattered = (first) => `${first}.${++sent % 199}.${sent % 251}.1`;
  async function pass(seconds, attack = () => []) {
    for (let left = seconds; left > 0; left--) {
      const lawful = [1, 2].map((version) => ({ ip: scattered(20), userAgent: `browser/${version}` }));
      await Promise.all([...lawful, ...attack(scattered)].map((identity) => one.consume(identity)));
      clock.advance(1000);
      await turn();
    }
  }
  const riskAt = async (limiter, identity) => (await limiter.consume(identity)).identity.risk;
  return { clock, one, two, events, pass, riskAt };
}

const scrape = (scattered) => [1, 2, 3, 4].map(() => ({ ip: scattered(30), userAgent: SCRAPER }));

test('a finding reaches the other instance, spares verified clients, and ends by itself', async () => {
  const { clock, one, two, events, pass, riskAt } = fleet();
  await pass(1800);
  const start = clock.now();
  await pass(400, scrape);
  expect(events).toMatchObject([{ kind: 'share', identity: { userAgent: SCRAPER } }]);
  expect(events[0].since - start).toSatisfy((ms) => ms >= 0 && ms < 120_000);
  expect(two.anomalies()).toEqual(one.anomalies());
  expect(two.anomalies()).toMatchObject([{ id: events[0].id, since: events[0].since }]);
  const request = Object.freeze({ ip: '40.0.0.1', userAgent: SCRAPER });
  expect([await riskAt(two, request), await riskAt(two, { ...request, user: 1 })]).toEqual([
    'high',
    undefined,
  ]);
  await pass(1200);
  expect([one.anomalies(), two.anomalies(), await riskAt(two, request)]).toEqual([[], [], undefined]);
});

test('trust on one instance clears a client, and then the finding, on the other', async () => {
  const { one, two, pass, riskAt } = fleet();
  await pass(1800);
  await pass(180, scrape);
  await two.trust({ ip: '2001:db8::1' }, { for: '1m' });
  await pass(3, scrape);
  const risks = () =>
    Promise.all(['2001:db8::2', '40.0.0.2'].map((ip) => riskAt(one, { ip, userAgent: SCRAPER })));
  expect(await risks()).toEqual([undefined, 'high']);
  await pass(60, scrape);
  expect(await risks()).toEqual(['high', 'high']);
  await two.trust(two.anomalies()[0].identity, { for: '1h' });
  await pass(5, scrape);
  expect([one.anomalies(), await risks()]).toEqual([[], [undefined, undefined]]);
});

test('trust that is renewed lasts as long on the other instance', async () => {
  const { one, two, pass, riskAt } = fleet();
  const client = { ip: '40.0.0.1' };
  for (const length of ['10s', '1h']) {
    await two.trust(client, { for: length });
    await pass(5);
  }
  await pass(120, () => Array(10).fill(client));
  expect([one.anomalies(), await riskAt(one, client)]).toEqual([[], undefined]);
});

test("another instance's mark for failures holds without a gap, until a success there lifts it", async () => {
  const { one, two, pass, riskAt } = fleet();
  const client = { ip: '40.0.0.1' };
  const { detection } = coreOf(one);
  for (let failures = 0; failures < 8; failures++) detection.answered(detection.visitorOf(client), 401);
  const isMarkedThere = () => coreOf(two).detection.observe(detection.visitorOf(client), client);
  for (let seconds = 0; seconds < 480; seconds += 5) {
    await pass(5);
    expect(isMarkedThere(), `after ${seconds} s`).toBe(true);
  }
  expect([await riskAt(two, client), await riskAt(two, client)]).toEqual(['high', undefined]);
});

test('a key that is refused again and again is marked, and its finding does not show the key', async () => {
  const { one, pass, riskAt } = fleet();
  const client = { apiKey: 'secret-key', ip: '40.0.0.1' };
  await pass(120, () => Array(10).fill(client));
  expect(one.anomalies()).toMatchObject([
    { kind: 'reputation', identity: { apiKey: expect.stringMatching(/^#/) } },
  ]);
  expect([await riskAt(one, client), await riskAt(one, { ip: client.ip })]).toEqual(['high', undefined]);
  await one.trust(one.anomalies()[0].identity, { for: '1h' });
  expect(await riskAt(one, client)).toBe(undefined);
});

test('a few refusals among many admitted calls harm no reputation', () => {
  const limiter = createLimiter({ policies: { limit: 1000, window: '1h' }, detect: true });
  const risks = Array.from({ length: 1050 }, () => limiter.consumeSync({ user: 1 }).identity.risk);
  expect(new Set(risks)).toEqual(new Set([undefined]));
});

test('a limit that others have used up harms no reputation', () => {
  const limiter = createLimiter({ policies: { by: 'tenant', limit: 1, window: '1h' }, detect: true });
  limiter.consumeSync({ tenant: 'acme', ip: '40.0.0.1' });
  const risks = Array.from(
    { length: 50 },
    () => limiter.consumeSync({ tenant: 'acme', ip: '50.0.0.1' }).identity.risk,
  );
  expect(new Set(risks)).toEqual(new Set([undefined]));
});

test('marked requests give their places to all others under load shedding', async () => {
  const limiter = createLimiter({ policies: [], shed: { maxInFlight: 4 } });
  const marked = { user: 1, priority: 'high', risk: 'high' };
  const running = [1, 2, 3, 4].map(() => limiter.consumeSync(marked));
  expect(limiter.consumeSync({ ip: '40.0.0.1' }).reason).toBe('overload');
  await running[0].release();
  expect([limiter.consumeSync(marked).reason, limiter.consumeSync({ ip: '40.0.0.1' }).allowed]).toEqual([
    'overload',
    true,
  ]);
  await limiter.close();
});

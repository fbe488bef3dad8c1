import { describe, expect, test } from 'vitest';
import { addressIn, browser, SHAPES, visitorAt } from '../../packages/rig/src/detection/population.js';
import {
  crowd,
  dailyCycle,
  fewNetworks,
  heldAddresses,
  newVersion,
  office,
  oneAgent,
  randomFlood,
  rareAgents,
  stuffing,
  withPages,
} from '../../packages/rig/src/detection/scenarios.js';
import { Simulation } from '../../packages/rig/src/detection/simulation.js';
import { learned, watched } from './setup.js';

const ATTACKS = Object.entries({ oneAgent, fewNetworks, stuffing });
const groupsIn = (changes) => changes.filter(({ agent, network }) => agent !== undefined || network);

function expectCaught({ attack, lawful }) {
  expect(attack.share).toBeGreaterThan(0.9);
  expect(lawful.share).toBeLessThan(0.001);
}

describe.each([
  [5, 'site'],
  [5, 'api'],
  [50, 'site'],
])('at %i requests a second to the shape %s', (perSecond, shape) => {
  test.each(ATTACKS)('%s is marked from its third minute, and lawful requests are not', (_, attack) => {
    const { simulation } = learned(perSecond, 11, SHAPES[shape]);
    expectCaught(simulation.run({ minutes: 10, attack: attack(simulation) }));
  });

  test.each([10, 15])('a scraper that holds each address for %i s is marked in the end', (seconds) => {
    const { simulation } = learned(perSecond, 13, SHAPES[shape]);
    const attack = heldAddresses(simulation, seconds);
    simulation.run({ minutes: (25 * seconds) / 60, attack });
    expectCaught(simulation.run({ minutes: 5, attack }));
  });

  test('one that holds each address for 5 s is marked from its third minute', () => {
    const { simulation } = learned(perSecond, 13, SHAPES[shape]);
    expectCaught(simulation.run({ minutes: 5, attack: heldAddresses(simulation, 5) }));
  });

  test('an office, a new browser version and a fivefold crowd are no anomaly', () => {
    const { simulation, changes } = learned(perSecond, 12, SHAPES[shape]);
    for (const phase of [office(simulation, 8), newVersion(simulation, 5), crowd(5)])
      expect(simulation.run(phase).lawful.share).toBeLessThan(0.001);
    expect(groupsIn(changes)).toEqual([]);
  });
});

test('the scrapers are marked at a rate at which only a sample is counted', () => {
  const { simulation } = learned(5);
  simulation.run({ minutes: 2, crowd: () => 200 });
  for (const attack of [oneAgent, fewNetworks])
    expectCaught(simulation.run({ minutes: 2.2, crowd: () => 200, attack: attack(simulation, 10) }));
});

test.each([
  [10, 0.01, 0],
  [10, 0.1, 1],
  [50, 0.01, 1],
])(
  'a new network on %i addresses that adds %f to the traffic has %i findings',
  (addresses, size, findings) => {
    const { simulation, detector } = learned(50);
    const next = () => [visitorAt(`192.0.2.${simulation.random.below(addresses)}`, browser(0)), 200];
    simulation.run({ minutes: 4, attack: { perSecond: 50 * size, next } });
    expect(groupsIn(detector.findings())).toHaveLength(findings);
  },
);

test('the daily cycle is no anomaly', () => {
  const { simulation, changes } = learned(5, 13);
  // The second carrier wakes in the twelfth hour of the cycle.
  expect(simulation.run(dailyCycle(simulation, 16)).lawful.share).toBeLessThan(0.001);
  expect(groupsIn(changes)).toEqual([]);
});

test.each(ATTACKS)(
  '%s does not become the norm, ends by itself, and is marked when it returns',
  (_, make) => {
    const { simulation, detector } = learned();
    const attack = make(simulation);
    simulation.run({ minutes: 90, attack });
    expectCaught(simulation.run({ minutes: 10, attack }));
    simulation.run({ minutes: 11 });
    expect(detector.findings()).toEqual([]);
    expectCaught(simulation.run({ minutes: 10, attack }));
  },
);

test.each(ATTACKS)('%s is marked in a flood of random agents and IPv6 addresses', (_, make) => {
  const { simulation } = learned();
  expectCaught(simulation.run({ minutes: 10, attack: make(simulation), flood: randomFlood(simulation, 10) }));
});

test('nobody is marked when a flood that lasted through the learning time ends', () => {
  const { detector, changes } = watched();
  const simulation = new Simulation(detector, SHAPES.site, 2, 1);
  simulation.run({ minutes: 20, flood: randomFlood(simulation, 20, 200) });
  expect(simulation.run(crowd(10)).lawful.marked).toBe(0);
  expect(changes).toEqual([]);
});

test.each([0, 5])('flooding the common agent of rank %i marks none of its users', (rank) => {
  const { simulation, changes } = learned();
  const { lawful } = simulation.run({ minutes: 6, attack: oneAgent(simulation, 20, browser(rank)) });
  expect([lawful.marked, changes]).toEqual([0, []]);
});

test('a flood that borrows many rare agents marks under 0.1% of the lawful requests', () => {
  const shares = Object.values(SHAPES).flatMap((shape) =>
    [1, 2, 3].map((seed) => {
      const { simulation } = learned(50, seed, shape);
      return simulation.run({ minutes: 10, attack: rareAgents(simulation) }).lawful.share;
    }),
  );
  expect(shares.reduce((sum, share) => sum + share) / shares.length).toBeLessThan(0.001);
});

/** Scrapers on scattered addresses, each with an agent that nobody else sends. */
function newAgents(simulation, count, size) {
  const scrapers = Array.from({ length: count }, (_, at) =>
    oneAgent(simulation, size / count, `scraper ${'abcdefghijklmnop'[at]}`),
  );
  return {
    perSecond: size * simulation.perSecond,
    next: () => scrapers[simulation.random.below(count)].next(),
  };
}

test('a scraper that takes turns among a few new agents is marked', () => {
  const { simulation } = learned(50);
  expectCaught(simulation.run({ minutes: 10, attack: newAgents(simulation, 6, 0.2) }));
});

test('small decoys that are marked first do not shield a scraper', () => {
  const { simulation, detector } = learned(20);
  const flood = newAgents(simulation, 8, 0.15);
  simulation.run({ minutes: 3, flood });
  expect(groupsIn(detector.findings()).length).toBeGreaterThan(3);
  expectCaught(simulation.run({ minutes: 10, attack: oneAgent(simulation, 0.5), flood }));
});

test('a marked scraper stays marked, and a new one is found, while common agents surge and update', () => {
  const { simulation } = learned(20);
  const [first, second] = ['old scraper', 'new scraper'].map((agent) => oneAgent(simulation, 0.1, agent));
  simulation.run({ minutes: 3, attack: first });
  const { change: update } = newVersion(simulation, 0.1);
  const change = (visitor, second) =>
    simulation.random.chance(0.3)
      ? { ...visitor, agent: browser(20 + simulation.random.below(4)) }
      : update(visitor, second);
  expectCaught(simulation.run({ minutes: 5, change, attack: first }));
  expectCaught(simulation.run({ minutes: 10, change, attack: second, flood: first }));
  expectCaught(simulation.run({ minutes: 10, change, attack: first }));
});

test('the users of a new browser version do not keep up the mark of a scraper that sent it first', () => {
  const { simulation, detector } = learned(20);
  expectCaught(simulation.run({ minutes: 5, attack: oneAgent(simulation, 4, browser(0, 141)) }));
  const { change } = newVersion(simulation, 10);
  simulation.run({ minutes: 5, change });
  expect(simulation.run({ minutes: 20, change }).lawful.share).toBeLessThan(0.001);
  expect(groupsIn(detector.findings())).toEqual([]);
});

test.each([
  ['health checks from its start', 0, 30, 30],
  ['health checks for ten days after real work', 30, 10 * 24 * 60, 30],
  ['probes from 200 addresses', 0, 120, 200],
])('an instance that had only %s marks nobody once it is at work', (_, before, minutes, addresses) => {
  const { detector } = watched();
  let pausedMs = 0;
  const instance = {
    observe: (visitor, now) => detector.observe(visitor, now + pausedMs),
    answered: (visitor, status, now) => detector.answered(visitor, status, now + pausedMs),
  };
  const simulation = new Simulation(instance, SHAPES.site, 20, 1);
  simulation.run({ minutes: before });
  for (let check = 0; check < minutes * 30; check++, pausedMs += 2_000)
    instance.observe(visitorAt(`10.0.${check % addresses}.5`, 'health checker'), simulation.now);
  simulation.run({ minutes: addresses < 50 ? 0 : 5 });
  expect(simulation.run({ minutes: 30 }).lawful.share).toBeLessThan(0.001);
  expect(groupsIn(detector.findings())).toEqual([]);
  expectCaught(simulation.run({ minutes: 5, attack: oneAgent(simulation) }));
});

test('stuffing that triples the traffic of a small service does not make it forget its past', () => {
  const { simulation } = learned(1);
  simulation.run({ minutes: 5, attack: stuffing(simulation, 120, 400) });
  expectCaught(simulation.run({ minutes: 5, attack: oneAgent(simulation, 1) }));
});

test('the few browsers that follow a time of probes are learned as usual', () => {
  const { detector } = watched();
  const simulation = new Simulation(detector, SHAPES.site, 0, 1);
  const from = (addresses, agents) => () => {
    const [address, agent] = [addresses, agents.length].map((count) => simulation.random.below(count));
    return [visitorAt(addressIn(address, 1), agents[agent]), 200];
  };
  const flood = { perSecond: 1, next: from(200, ['probe']) };
  simulation.run({ minutes: 120, flood });
  const attack = { perSecond: 20, next: from(20_000, ['Chrome', 'Safari', 'Firefox', 'Edge']) };
  simulation.run({ minutes: 1, attack, flood });
  expect(simulation.run({ minutes: 60, attack, flood }).attack.marked).toBe(0);
});

test.each([
  ['agent', (visitor) => ({ ...visitor, agent: 'the CDN' })],
  ['addresses', ({ agent, account }, edge) => visitorAt(`198.18.${edge % 5}.${edge % 61}`, agent, account)],
])("when all requests get a CDN's %s, that is learned anew", (_, throughCdn) => {
  const { detector } = watched();
  let change = (visitor) => visitor;
  const instance = {
    observe: (visitor, now) =>
      detector.observe(change(visitor, Number(BigInt(visitor.address.value) % 305n)), now),
    answered() {},
  };
  const simulation = new Simulation(instance, SHAPES.site, 20, 1);
  simulation.run({ minutes: 30 });
  change = throughCdn;
  expect(simulation.run({ minutes: 4 }).lawful.marked).toBeGreaterThan(0);
  expect([simulation.run({ minutes: 60 }).lawful.marked, detector.findings()]).toEqual([0, []]);
});

test('a scraper with twenty times the lawful traffic stays marked through a night', () => {
  const { simulation } = learned(3);
  const attack = oneAgent(simulation, 20);
  simulation.run({ minutes: 60, crowd: (second) => 1 - second / 3_800, attack });
  expectCaught(simulation.run({ minutes: 10, crowd: () => 0.05, attack }));
});

test.each([
  ['Shop/5.1 (iOS 17.4)', 'Shop/5.1.1 (iOS 17.4)', false],
  ['Shop/5.1.0 (a3f9c2e)', 'Shop/5.2.0 (7be01d4)', false],
  ['Shop/5.2.0', 'Shop/5.1.0', false],
  ['Shop/5.2.0', 'Shop/1.9.0', true],
  ['Shop/5.2.0', 'Other/5.2.0', true],
])('when the users of %s move to %s, that is marked: %s', (before, after, isMarked) => {
  const { detector, changes } = watched();
  const simulation = new Simulation(detector, SHAPES.site, 20, 1);
  for (const [minutes, agent] of [
    [30, before],
    [10, after],
  ])
    simulation.run({
      minutes,
      change: (visitor) => (simulation.random.chance(0.3) ? { ...visitor, agent } : visitor),
    });
  expect(groupsIn(changes).length > 0).toBe(isMarked);
});

test('a scraper is marked although one client sends nearly all requests', () => {
  const { detector } = watched();
  const simulation = new Simulation(detector, SHAPES.site, 1, 1);
  const heavy = visitorAt('10.0.0.1', 'a service', 'its key');
  const flood = { perSecond: 300, next: () => [heavy, 200] };
  simulation.run({ minutes: 30, flood });
  expectCaught(simulation.run({ minutes: 4, flood, attack: oneAgent(simulation, 30) }));
});

test('a new app with two users at a time is no anomaly', () => {
  const { simulation, changes } = learned(20);
  const next = () => {
    const user = 2 * Math.floor(simulation.now / 120_000) + simulation.random.below(2);
    return [visitorAt(`198.18.${user}.1`, 'a new app'), 200];
  };
  simulation.run({ minutes: 60, flood: { perSecond: 1.2, next } });
  expect(groupsIn(changes)).toEqual([]);
});

test('an agent that was common stays so overnight, and is forgotten in time', () => {
  const { simulation } = learned(1);
  const agent = 'an old app';
  const change = (visitor) => (simulation.random.chance(0.03) ? { ...visitor, agent } : visitor);
  simulation.run({ minutes: 120, change });
  const scrape = () => simulation.run({ minutes: 4, attack: oneAgent(simulation, 1, agent) }).attack.share;
  simulation.run({ minutes: 12 * 60 });
  expect(scrape()).toBe(0);
  simulation.run({ minutes: 9 * 24 * 60 });
  expect(scrape()).toBeGreaterThan(0.9);
});

test("an attack from a carrier's NAT does not mark the carrier", () => {
  const { simulation, detector, changes } = learned(20);
  for (let host = 200; host < 220; host++)
    detector.penalize(visitorAt(`100.64.0.${host}`, ''), 'banned', simulation.now);
  const next = () => [visitorAt(`100.64.0.${100 + simulation.random.below(100)}`, browser(0)), 401];
  expectCaught(simulation.run({ minutes: 5, attack: { perSecond: 20, next } }));
  expect(groupsIn(changes)).toEqual([]);
});

test('clients that fail every other request do not hide a second attack', () => {
  const { simulation } = learned();
  const flood = withPages(stuffing(simulation, 20));
  expectCaught(simulation.run({ minutes: 10, attack: stuffing(simulation, 20), flood }));
});

test('when the service fails everybody, hardly anybody is marked, then or afterwards', () => {
  const { detector } = watched();
  let isBroken = false;
  const service = {
    observe: (visitor, now) => detector.observe(visitor, now),
    answered: (visitor, status, now) => detector.answered(visitor, isBroken ? 401 : status, now),
  };
  const simulation = new Simulation(service, SHAPES.site, 50, 1);
  simulation.run({ minutes: 30 });
  isBroken = true;
  expect(simulation.run({ minutes: 10 }).lawful.share).toBeLessThan(0.01);
  isBroken = false;
  expect(simulation.run({ minutes: 10 }).lawful.share).toBeLessThan(0.001);
});

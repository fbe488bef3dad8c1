import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addressIn, browser, SHAPES, visitorAt } from '../../packages/rig/src/detection/population.js';
import { oneAgent } from '../../packages/rig/src/detection/scenarios.js';
import { Simulation } from '../../packages/rig/src/detection/simulation.js';
import { learned, MINUTE, watched } from './setup.js';

function scraped(agent = 'scraper/1.0') {
  const setup = learned();
  const attack = oneAgent(setup.simulation, 1, agent);
  setup.simulation.run({ minutes: 6, attack });
  return { ...setup, attack, finding: setup.detector.findings()[0] };
}

test('a finding gives its evidence, is updated once a minute, and ends without traffic', () => {
  const { detector, changes, simulation, finding } = scraped();
  expect(finding).toMatchObject({ agent: 'scraper/1.0', kind: 'share', baseline: 0 });
  expect(finding.id).toMatch(/^agent:[0-9a-f]{16}$/);
  expect(finding.share).toBeCloseTo(0.5, 0.5);
  expect(Math.abs(finding.addresses - 500)).toBeLessThan(100);
  expect(Math.floor(finding.since / MINUTE)).toBe(30);
  expect(JSON.parse(JSON.stringify(finding))).toStrictEqual(finding);
  detector.tick(simulation.now + 4 * MINUTE);
  expect(changes.map(({ change }) => change)).toEqual(['started', ...Array(5).fill('updated'), 'ended']);
});

test('a marked agent does not mark a verified account', () => {
  const { detector, simulation } = scraped();
  const marks = [undefined, 'alice'].map((account) =>
    detector.observe(visitorAt('192.0.2.1', 'scraper/1.0', account), simulation.now),
  );
  expect(marks).toEqual([true, false]);
});

test.each(['', `é${'😀'.repeat(5_000)}`])(
  'another instance adopts a finding about agent %#, until its time or until it is dropped',
  (agent) => {
    const { finding } = scraped(agent);
    expect(finding.agent).toBe(agent.slice(0, 256));
    const { detector } = watched();
    const isMarkedAt = (now) => detector.observe(visitorAt('192.0.2.1', agent || undefined), now);
    detector.adopt(JSON.parse(JSON.stringify(finding)), 1_000);
    expect([isMarkedAt(999), isMarkedAt(1_000), detector.findings()]).toEqual([true, false, []]);
    detector.adopt(finding, MINUTE);
    expect(isMarkedAt(1_001)).toBe(true);
    detector.drop(finding);
    expect(isMarkedAt(1_002)).toBe(false);
  },
);

test('instances derive the same ids, and adopt findings about addresses, networks and accounts', () => {
  const long = 'a'.repeat(64);
  const banned = [
    ...[1, 2, 3, 4, 5].flatMap((host) => [
      visitorAt(`192.0.2.${host}`, ''),
      visitorAt(`2001:db8:0:${host}00::1`, ''),
    ]),
    visitorAt('203.0.113.1', '', `${long}1`),
  ];
  const [first, second, third] = [watched(), watched(), watched()].map(({ detector }) => detector);
  for (const detector of [first, second])
    for (const visitor of banned) detector.penalize(visitor, 'banned', 0);
  expect(first.findings()).toEqual(second.findings());
  for (const finding of first.findings()) third.adopt(finding, MINUTE);
  for (const visitor of [...banned, visitorAt('192.0.2.99', ''), visitorAt('2001:db8:0:9900::', '')])
    expect(third.observe(visitor, 0)).toBe(true);
  expect(third.observe(visitorAt('203.0.113.1', '', `${long}2`), 0)).toBe(false);
});

test('an instance that starts during an attack does not learn it, and goes on marking it alone', () => {
  const { finding, attack } = scraped();
  const { detector } = watched();
  const simulation = new Simulation(detector, SHAPES.site, 5, 2);
  detector.adopt(finding, 30 * MINUTE);
  simulation.run({ minutes: 30, attack });
  expect(simulation.run({ minutes: 5, attack }).attack.share).toBe(1);
  expect(detector.findings()).toMatchObject([{ id: finding.id }]);
});

test('an adopted finding does not mark an agent that is common here', () => {
  const { detector, simulation, finding } = scraped();
  detector.adopt({ ...finding, id: 'agent:other', agent: browser(0) }, Number.POSITIVE_INFINITY);
  expect(detector.observe(visitorAt('192.0.2.1', browser(0)), simulation.now)).toBe(false);
});

test('a dismissed agent ends at once, and is learned', () => {
  const { detector, simulation, changes, finding, attack } = scraped();
  detector.dismiss(finding, simulation.now + 10 * MINUTE);
  expect(changes.at(-1)).toMatchObject({ id: finding.id, change: 'ended' });
  expect(simulation.run({ minutes: 20, attack }).attack.marked).toBe(0);
});

test('a dismissed address is neither raised nor adopted before its time', () => {
  const { detector } = watched();
  const visitor = visitorAt('192.0.2.1', '');
  detector.penalize(visitor, 'banned', 0);
  const [finding] = detector.findings();
  detector.dismiss(finding, MINUTE);
  detector.adopt(finding, MINUTE);
  const marks = [MINUTE - 1, MINUTE].map((now) => {
    detector.penalize(visitor, 'banned', now);
    return detector.observe(visitor, now);
  });
  expect(marks).toEqual([false, true]);
});

test('addresses beyond the bound on findings are still marked, and leave room for an agent', () => {
  const { detector, simulation } = learned();
  const visitors = Array.from({ length: 2_000 }, (_, index) => visitorAt(addressIn(400_000 + index, 1), ''));
  for (const visitor of visitors) detector.penalize(visitor, 'banned', simulation.now);
  expect(visitors.filter((visitor) => !detector.observe(visitor, simulation.now))).toEqual([]);
  simulation.run({ minutes: 3, attack: oneAgent(simulation) });
  expect(detector.findings().map(({ id }) => id.split(':')[0])).toEqual([...Array(500).fill('ip'), 'agent']);
});

test('with every table full of long values, a detector holds under 16 MB', () => {
  const script = join(import.meta.dirname, 'fill.cjs');
  const bytes = Number(execFileSync(process.execPath, ['--expose-gc', script], { encoding: 'utf8' }));
  expect(bytes).toBeGreaterThan(4e6);
  expect(bytes).toBeLessThan(16e6);
});

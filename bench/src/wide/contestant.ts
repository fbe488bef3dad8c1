import assert from 'node:assert/strict';
import type { Decision, Limiter, Who } from 'headgate';
import { ADAPTERS, type AdapterId, loadFramework } from '../apps/framework.js';
import type { Place } from '../apps/stores.js';
import { assertHealthy, headgateDecider } from '../deciders/headgate.js';
import { Callers } from '../load/callers.js';
import { Feeder } from '../load/feeder.js';
import { requestOf } from '../load/messages.js';
import type { Contestant, Lane } from '../measure/turns.js';
import { CONTROL } from './control-features.js';
import { COUNTING } from './counting-features.js';
import { METERING } from './metering-features.js';
import { REQUESTS } from './request-features.js';
import { type Feature, type Interface, inBatches, type Scenario } from './scenario.js';
import { limiterAt } from './venues.js';

/** Every feature that runs on a request. */
export const FEATURES: Feature[] = [
  // An algorithm costs the same behind every adapter, so one adapter is enough for those.
  ...COUNTING.map((feature): Feature => ({ via: ['memory', 'redis', 'fastify'], ...feature })),
  ...REQUESTS,
  ...CONTROL,
  ...METERING,
];

/** The limiter's lane, the bare app's if there is one, and how many requests the limiter has had. */
interface Driver {
  lane: Lane;
  bare?: Lane;
  sent(): number;
}

function direct(limiter: Limiter, scenario: Scenario, callerCount: number): Driver {
  const { clock, finish, visitors, outcome } = scenario;
  const subject = headgateDecider(limiter);
  const withExtras = async (who: Who): Promise<Decision> => {
    clock?.tick();
    const decision = await limiter.consume(who);
    await finish?.(decision);
    return decision;
  };
  const identities = visitors.map(({ identity }): Who => identity);
  const callers = new Callers(
    clock || finish ? { ...subject, decide: withExtras } : subject,
    identities,
    callerCount,
  );
  return { lane: (count) => callers.ask(count, outcome !== 'refused'), sent: () => callers.sent };
}

async function overHttp(limiter: Limiter, scenario: Scenario, id: AdapterId): Promise<Driver> {
  const { clock, routes, decorated, visitors, burst, outcome, header } = scenario;
  const framework = loadFramework(id);
  const skip = (): boolean => {
    clock?.tick();
    return false;
  };
  const options = { ...scenario.options, ...(clock && { skip }) };
  const requests = visitors.map(({ identity, headers, path }) =>
    requestOf({ 'X-Forwarded-For': identity.ip, ...headers }, path),
  );
  const limited = new Feeder(
    await framework.headgate({ limiter, options, routes, decorated }),
    requests,
    burst,
  );
  if (header) assert((await limited.probe(requests[0] as Buffer)).headers[header], `${header} is missing.`);
  const bare = new Feeder(await framework.bare(routes?.length), requests, burst);
  return {
    lane: (count) => limited.send(count, outcome === 'refused' ? 429 : 200),
    bare: (count) => bare.send(count, 200),
    sent: () => limited.sent,
  };
}

function counted(limiter: Limiter, { outcome = 'admitted', policies }: Scenario): number {
  return limiter
    .stats()
    .decisions.filter((row) => row.outcome === outcome && row.policy === policies[0]?.name)
    .reduce((sum, { count }) => sum + count, 0);
}

/** One feature through one interface. Its lanes are `small` and `large` and, over HTTP, a `bare …` for each. */
export async function wideContestant(name: string, via: Interface, place: Place): Promise<Contestant> {
  const feature = FEATURES.find((each) => each.name === name);
  assert(feature);
  const lanes: Contestant['lanes'] = {};
  const checks: (() => unknown)[] = [];
  const limiters: Limiter[] = [];
  let least = 32;
  for (const [lane, size] of Object.entries({ small: feature.sizes[0], large: feature.sizes[1] })) {
    const scenario = feature.at(size);
    const { policies, clock, detect, visitors, burst } = scenario;
    const limiter = await limiterAt(place, { policies, clock, detect });
    limiters.push(limiter);
    if (scenario.prepare) await scenario.prepare(limiter);
    else await inBatches(visitors, async ({ identity }) => (await limiter.consume(identity)).release());

    const callers = burst ?? (place.store === 'memory' ? 1 : 128);
    const driver =
      via in ADAPTERS
        ? await overHttp(limiter, scenario, via as AdapterId)
        : direct(limiter, scenario, callers);
    const before = counted(limiter, scenario);
    // The first sight of an API key costs more than later ones, and `consume` has not shown the gate any.
    if (scenario.options?.apiKey) await driver.lane(visitors.length);
    if (driver.bare) lanes[`bare ${lane}`] = driver.bare;
    lanes[lane] = driver.lane;
    least = Math.max(least, callers);
    checks.push(() => {
      assert.equal(
        counted(limiter, scenario) - before,
        driver.sent(),
        'Not every request was counted as expected.',
      );
      assertHealthy(limiter);
      return scenario.check?.(limiter);
    });
  }
  return {
    lanes,
    least,
    verify: () => Promise.all(checks.map((check) => check())),
    close: () => Promise.all(limiters.map((limiter) => limiter.close())),
  };
}

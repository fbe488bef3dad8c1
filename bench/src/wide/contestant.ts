import assert from 'node:assert/strict';
import { createLimiter, type Decision, type Limiter, type Store, type Who } from 'headgate';
import { type FrameworkId, loadFramework } from '../apps/framework.js';
import type { Nodes } from '../deciders/connect.js';
import { assertHealthy, headgateDecider } from '../deciders/headgate.js';
import { Callers } from '../load/callers.js';
import { Feeder } from '../load/feeder.js';
import { requestOf } from '../load/messages.js';
import type { Contestant, Lane } from '../measure/turns.js';
import { FEATURES } from './features.js';
import { type Interface, inBatches, type Scenario } from './scenario.js';

/** The limiter's lane, the bare app's if there is one, and how many requests the limiter has had. */
interface Driver {
  lane: Lane;
  bare?: Lane;
  sent(): number;
}

function direct(limiter: Limiter, scenario: Scenario, callerCount: number): Driver {
  const { clock, releases, visitors, outcome } = scenario;
  const subject = headgateDecider(limiter);
  const withExtras = async (who: Who): Promise<Decision> => {
    clock?.tick();
    const decision = await limiter.consume(who);
    if (releases) await decision.release();
    return decision;
  };
  const identities = visitors.map(({ identity }): Who => identity);
  const callers = new Callers(
    clock || releases ? { ...subject, decide: withExtras } : subject,
    identities,
    callerCount,
  );
  return { lane: (count) => callers.ask(count, outcome !== 'refused'), sent: () => callers.sent };
}

async function overHttp(limiter: Limiter, scenario: Scenario, id: FrameworkId): Promise<Driver> {
  const { clock, routes, decorated, visitors, burst, outcome } = scenario;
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
  const bare = new Feeder(await framework.bare(routes?.length), requests, burst);
  return {
    lane: (count) => limited.send(count, outcome === 'refused' ? 429 : 200),
    bare: (count) => bare.send(count, 200),
    sent: () => limited.sent,
  };
}

async function storeOn(nodes: Nodes, prefix: string, { clock }: Scenario): Promise<Store> {
  // Loaded here, so that the many threads without Redis start sooner.
  const [{ connect }, { redisStore }] = await Promise.all([
    import('../deciders/connect.js'),
    import('headgate/redis'),
  ]);
  return redisStore(await connect(nodes), { prefix, clock });
}

function counted(limiter: Limiter, { outcome = 'admitted', policies }: Scenario): number {
  return limiter
    .stats()
    .decisions.filter((row) => row.outcome === outcome && row.policy === policies[0]?.name)
    .reduce((sum, { count }) => sum + count, 0);
}

/** One feature through one interface. Its lanes are `small` and `large` and, over HTTP, a `bare …` for each. */
export async function wideContestant(name: string, via: Interface, nodes: Nodes): Promise<Contestant> {
  const feature = FEATURES.find((each) => each.name === name);
  assert(feature);
  const lanes: Contestant['lanes'] = {};
  const checks: (() => unknown)[] = [];
  let least = 32;
  for (const [lane, size] of Object.entries({ small: feature.sizes[0], large: feature.sizes[1] })) {
    const scenario = feature.at(size);
    const { policies, clock, visitors, burst } = scenario;
    const store = via === 'redis' ? await storeOn(nodes, `${lane}:`, scenario) : undefined;
    const limiter = createLimiter({ policies, clock, store });
    if (scenario.prepare) await scenario.prepare(limiter);
    else await inBatches(visitors, async ({ identity }) => (await limiter.consume(identity)).release());

    const callers = burst ?? (store ? 128 : 1);
    const before = counted(limiter, scenario);
    const driver =
      via === 'consume' || via === 'redis'
        ? direct(limiter, scenario, callers)
        : await overHttp(limiter, scenario, via);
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
  return { lanes, least, verify: () => Promise.all(checks.map((check) => check())) };
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { metrics } from '@opentelemetry/api';
import { MeterProvider } from '@opentelemetry/sdk-metrics';
import { createLimiter } from 'headgate';
import { openTelemetryMetrics } from 'headgate/opentelemetry';
import { prometheusMetrics } from 'headgate/prometheus';
import { manualClock } from 'headgate/testing';
import { Registry, register } from 'prom-client';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { sharedLimiter } from '../admin/shared-limiter.js';
import { LIBRARIES, Reader } from './libraries.js';

const policy = { name: 'api', limit: 1, window: '1h' };
const ADMITTED = (limiter) => `decisions{kind=account,limiter=${limiter},outcome=admitted,policy=api}`;

function used(times, policies = policy) {
  const limiter = createLimiter({ policies });
  for (let user = 0; user < times; user++) limiter.consumeSync({ user });
  return limiter;
}

describe.each(Object.entries(LIBRARIES))('%s', (_name, library) => {
  test('an abusive address, a refused customer, a full dependency and a shadow look different', async () => {
    const limiter = createLimiter({
      policies: [
        policy,
        { name: 'next', scope: 'route', limit: 0, window: '1h', shadow: true },
        { name: 'db', scope: 'route', by: 'global', algorithm: 'concurrency', limit: 1 },
      ],
    });
    const { add, collect } = library();
    add(limiter);
    for (let sent = 0; sent < 4; sent++) limiter.consumeSync({ ip: '203.0.113.9' });
    for (let sent = 0; sent < 3; sent++) limiter.consumeSync({ user: 'u1' });
    for (let sent = 0; sent < 2; sent++) limiter.consumeSync({ user: 'u1' }, { policies: ['db'] });
    limiter.consumeSync({ user: 'u1' }, { policies: ['next'] });
    const all = {
      'decisions{kind=ip,limiter=default,outcome=admitted,policy=api}': 1,
      'decisions{kind=ip,limiter=default,outcome=refused,policy=api,reason=rate}': 3,
      'decisions{kind=account,limiter=default,outcome=admitted,policy=api}': 1,
      'decisions{kind=account,limiter=default,outcome=refused,policy=api,reason=rate}': 2,
      'decisions{kind=global,limiter=default,outcome=admitted,policy=db}': 1,
      'decisions{kind=global,limiter=default,outcome=refused,policy=db,reason=concurrency}': 1,
      'decisions{kind=account,limiter=default,outcome=shadowed,policy=next,reason=rate}': 1,
      'policy_enforced{limiter=default,policy=api}': 1,
      'policy_enforced{limiter=default,policy=next}': 0,
      'policy_enforced{limiter=default,policy=db}': 1,
      'in_flight{limiter=default,policy=db}': 1,
      'keys{limiter=default}': limiter.stats().store.keys,
    };
    expect(await collect()).toEqual(all);
    expect(await collect()).toEqual(all);
  });

  test('requests read nothing, a collection reads once, and clients add no series', async () => {
    const limiter = used(1);
    const stats = vi.spyOn(limiter, 'stats');
    const { add, collect } = library();
    add(limiter);
    const before = await collect();
    for (let user = 1; user < 500; user++) limiter.consumeSync({ user });
    expect(stats).toHaveBeenCalledTimes(1);
    expect(await collect()).toEqual({ ...before, [ADMITTED('default')]: 500, 'keys{limiter=default}': 500 });
  });

  test('counts go on across a reload', async () => {
    const limiter = used(2);
    const { add, collect } = library();
    add(limiter);
    await collect();
    limiter.reload({ ...policy, limit: 9, rollout: 0.25 });
    limiter.consumeSync({ user: 'new' });
    expect(await collect()).toMatchObject({
      [ADMITTED('default')]: 3,
      'policy_enforced{limiter=default,policy=api}': 0.25,
    });
  });

  test('a queue shows its depth and its waits', async () => {
    const clock = manualClock();
    const limiter = createLimiter({ policies: { ...policy, window: '2s', queue: { maxWait: '5s' } }, clock });
    const { add, collect } = library();
    add(limiter);
    await limiter.consume('u1');
    const waiting = limiter.consume('u1');
    expect(await collect()).toMatchObject({ 'queue_depth{limiter=default,policy=api}': 1 });
    await clock.advance('2s');
    await waiting;
    expect(await collect()).toMatchObject({
      'queue_depth{limiter=default,policy=api}': 0,
      'queue_wait_count{limiter=default,outcome=admitted,policy=api}': 1,
      'queue_wait_sum{limiter=default,outcome=admitted,policy=api}': 2,
    });
  });

  test('shedding shows, under no policy', async () => {
    const limiter = createLimiter({ policies: policy, shed: { maxInFlight: 1, maxEventLoopDelay: '1m' } });
    onTestFinished(() => limiter.close());
    const { add, collect } = library();
    add(limiter);
    for (const user of ['u1', 'u2']) limiter.consumeSync({ user });
    expect(await collect()).toMatchObject({
      'decisions{kind=global,limiter=default,outcome=refused,reason=overload}': 1,
      'shed_in_flight{limiter=default}': 1,
      'shed_limit{limiter=default}': 1,
      'shed_event_loop_delay{limiter=default}': expect.any(Number),
    });
  });

  test("Redis's latency, errors and breaker show", async () => {
    const { limiter, server } = await sharedLimiter(policy);
    const { add, collect } = library();
    add(limiter);
    await limiter.consume('u1');
    expect(await collect()).toMatchObject({
      'store_duration_count{limiter=default,outcome=ok}': 1,
      'store_errors{limiter=default}': 0,
      'store_breaker{limiter=default,state=closed}': 1,
    });
    server.freeze();
    await limiter.consume('u2');
    expect(await collect()).toMatchObject({
      'store_duration_count{limiter=default,outcome=failed}': 1,
      'store_calls{limiter=default}': 2,
      'store_errors{limiter=default}': 1,
      'store_breaker{limiter=default,state=closed}': 0,
    });
    server.thaw();
  });

  test('several limiters go by their names, and a stopped one frees its name', async () => {
    const { add, collect } = library();
    const stop = add(used(1), { name: 'public' });
    add(used(2), { name: 'jobs' });
    expect(() => add(used(0), { name: 'jobs' })).toThrow(/^options.name is 'jobs', which a limiter/);
    expect(await collect()).toMatchObject({ [ADMITTED('public')]: 1, [ADMITTED('jobs')]: 2 });
    stop();
    add(used(3), { name: 'public' });
    stop();
    expect(await collect()).toMatchObject({ [ADMITTED('public')]: 3, [ADMITTED('jobs')]: 2 });
  });

  test('wrong arguments are named', () => {
    const { add } = library();
    expect(() => add({ limiter: used(0) })).toThrow(/Give a limiter, such as the middleware's/);
    expect(() => add(used(0), { prefix: 'x' })).toThrow(/^options.prefix is not a known field/);
    expect(() => add(used(0), { name: '' })).toThrow(/^options.name is ''/);
  });
});

describe('prom-client', () => {
  test("a removed policy's gauges go, and so does all of a stopped limiter", async () => {
    const limiter = used(0, [policy, { ...policy, name: 'old' }]);
    const { add, collect } = LIBRARIES['prom-client']();
    const stop = add(limiter);
    await collect();
    limiter.reload(policy);
    expect(await collect()).toEqual({
      'keys{limiter=default}': 0,
      'policy_enforced{limiter=default,policy=api}': 1,
    });
    stop();
    expect(await collect()).toEqual({});
  });

  test("the global registry is the default, even once cleared, and a policy's name stays text", async () => {
    for (const times of [1, 2]) {
      prometheusMetrics(used(times, { ...policy, name: 'a"b\\' }));
      expect(await register.metrics()).toContain(
        `headgate_decisions_total{limiter="default",policy="a\\"b\\\\",outcome="admitted",kind="account"} ${times}\n`,
      );
      register.clear();
    }
  });

  test('an OpenMetrics registry takes a second limiter after a scrape', async () => {
    const registry = new Registry(Registry.OPENMETRICS_CONTENT_TYPE);
    prometheusMetrics(used(1), { registry });
    await registry.metrics();
    const stop = prometheusMetrics(used(1), { registry, name: 'jobs' });
    expect(await registry.metrics()).toContain('headgate_decisions_total{limiter="jobs",');
    stop();
    expect(await registry.metrics()).not.toContain('jobs');
  });

  test('the manual lists exactly the metrics that there are', () => {
    const registry = new Registry();
    prometheusMetrics(used(0), { registry });
    const manual = readFileSync(join(__dirname, '../../docs/operating.md'), 'utf8');
    const listed = [...manual.matchAll(/^\| `(headgate_\w+)`/gm)].map(([, name]) => name);
    expect(listed.sort()).toEqual(
      registry
        .getMetricsAsArray()
        .map(({ name }) => name)
        .sort(),
    );
  });
});

test("OpenTelemetry's global provider is the default, and counters are monotonic sums", async () => {
  const reader = new Reader();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  onTestFinished(() => metrics.disable());
  openTelemetryMetrics(used(2));
  expect((await reader.metrics())[0]).toMatchObject({
    descriptor: { name: 'headgate.decisions', unit: '{request}' },
    isMonotonic: true,
    dataPoints: [{ value: 2 }],
  });
});

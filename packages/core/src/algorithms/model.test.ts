import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createLimiter } from '../limiter/create-limiter.js';
import { manualClock } from '../testing/manual-clock.js';

// The models work in BigInt, from the whole history of admitted hits, and share no code with the algorithms.
// Each gives the units that fit at `now`.
const sum = (hits) => hits.reduce((total, { cost }) => total + cost, 0n);
const ceil = (a, b) => (a + b - 1n) / b;

/** The level of a bucket, times its window: the most that any run of hits has put in and not yet drained. */
const scaledLevel = (hits, { limit, window }, now) =>
  [0n, ...hits.map(({ at }, from) => sum(hits.slice(from)) * window - (now - at) * limit)].sort((a, b) =>
    Number(b - a),
  )[0];
const bucket = (hits, rule, now) => rule.burst - ceil(scaledLevel(hits, rule, now), rule.window);
const exactLog = (hits, { limit, window }, now) => limit - sum(hits.filter(({ at }) => at > now - window));

const MODELS = {
  'sliding-log': exactLog,
  'sliding-window': (hits, rule, now) => {
    const slice = ({ at }) => (at * 32n) / rule.window;
    const dated = hits.map((hit) => ({
      ...hit,
      at: hits.findLast((other) => slice(other) === slice(hit)).at,
    }));
    return exactLog(rule.limit > 32n ? dated : hits, rule, now);
  },
  'fixed-window': (hits, { limit, window }, now) =>
    limit - sum(hits.filter(({ at }) => at / window === now / window)),
  'sliding-counter': (hits, { limit, window }, now) => {
    const spent = (back) => sum(hits.filter(({ at }) => at / window === now / window - back));
    return limit - spent(0n) - ceil(spent(1n) * (window - (now % window)), window);
  },
  'token-bucket': bucket,
  gcra: bucket,
};

const YEAR = 365 * 86_400_000;
const part = fc.oneof(
  fc.constantFrom(0, 1 / 32, 0.5, 1),
  fc.double({ min: 0, max: 0.05, noNaN: true }),
  fc.double({ min: 0, max: 1.3, noNaN: true }),
);
const rate = fc.oneof(
  fc.constantFrom([1, YEAR], [1_000_000, 1000], [1e9, YEAR], [31_536e9, YEAR], [999_999_937, 86_399_999]),
  fc.tuple(fc.integer({ min: 1, max: 100 }), fc.integer({ min: 1, max: 100_000 })),
  fc.tuple(fc.integer({ min: 1, max: 2e9 }), fc.integer({ min: 1000, max: YEAR })),
);
const scenario = fc.record({
  rate,
  burst: fc.constantFrom(1, 0.1, 3),
  start: fc.integer({ min: 1.7e12, max: 1.9e12 }),
  steps: fc.array(fc.record({ gap: part, cost: part }), { minLength: 10, maxLength: 40 }),
});

/** Plays a scenario, and calls `check` with each decision and the hits admitted before it. */
function play(algorithm, { rate: [given, window], burst: factor, start, steps }, check) {
  const limit = algorithm === 'sliding-log' ? Math.min(given, 10_000) : given;
  const hasBurst = MODELS[algorithm] === bucket;
  const burst = hasBurst ? Math.ceil(limit * factor) : limit;
  const clock = manualClock(start);
  const limiter = createLimiter({
    policies: { algorithm, limit, window, ...(hasBurst && { burst }) },
    clock,
  });
  const rule = { limit: BigInt(limit), window: BigInt(window), burst: BigInt(burst) };
  const hits = [];
  for (const step of steps) {
    clock.advance(Math.floor(step.gap * window));
    const cost = Math.max(1, Math.min(Math.ceil(step.cost * burst), 1e9));
    const decision = limiter.consumeSync('x', { cost });
    const hit = { at: BigInt(clock.now()), cost: BigInt(cost) };
    check(decision, hit, hits, rule);
    if (decision.allowed) hits.push(hit);
  }
  return { hits, rule };
}

const RUNS = { seed: 20270101, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) };

describe.each(Object.entries(MODELS))('%s', (algorithm, model) => {
  test('decides as its model does, and every wait is the least that is enough', () => {
    let waits = 0;
    fc.assert(
      fc.property(scenario, (input) => {
        play(algorithm, input, (decision, hit, hits, rule) => {
          const fits = model(hits, rule, hit.at) >= hit.cost;
          const after = fits ? [...hits, hit] : hits;
          const roomIn = (ms) => model(after, rule, hit.at + BigInt(ms));
          expect([decision.allowed, BigInt(decision.remaining)]).toEqual([fits, roomIn(0)]);
          if (roomIn(0) < rule.burst) {
            expect([roomIn(decision.resetMs - 1) > roomIn(0), roomIn(decision.resetMs) > roomIn(0)]).toEqual([
              false,
              true,
            ]);
          }
          if (fits || hit.cost > rule.burst) expect(decision.retryAfterMs).toBeUndefined();
          else {
            waits++;
            expect([
              roomIn(decision.retryAfterMs - 1) >= hit.cost,
              roomIn(decision.retryAfterMs) >= hit.cost,
            ]).toEqual([false, true]);
          }
        });
      }),
      RUNS,
    );
    expect(waits).toBeGreaterThan(RUNS.numRuns);
  });
});

test.each(['sliding-window', 'sliding-log'])(
  '%s admits at most the limit in any span of one window',
  (algorithm) => {
    fc.assert(
      fc.property(scenario, (input) => {
        const { hits, rule } = play(algorithm, input, () => {});
        for (const first of hits) {
          expect(
            sum(hits.filter(({ at }) => at >= first.at && at < first.at + rule.window)),
          ).toBeLessThanOrEqual(rule.limit);
        }
      }),
      RUNS,
    );
  },
);

test('leaky-bucket admits a request only once all before it has drained', () => {
  fc.assert(
    fc.property(scenario, (input) => {
      play('leaky-bucket', input, (decision, hit, hits, rule) => {
        const waitMs = scaledLevel(hits, rule, hit.at) / rule.limit;
        const expected =
          hit.cost > rule.limit ? [false, undefined] : [waitMs === 0n, Number(waitMs) || undefined];
        expect([decision.allowed, decision.retryAfterMs]).toEqual(expected);
      });
    }),
    RUNS,
  );
});

test('a bucket at 1,000,000 a second does not drift', () => {
  const clock = manualClock('2027-01-01');
  const limiter = createLimiter({
    policies: { algorithm: 'gcra', limit: 1_000_000, window: '1s', burst: 1000 },
    clock,
  });
  let admitted = 0;
  for (let ms = 0; ms < 50; ms++) {
    while (limiter.consumeSync('x').allowed) admitted++;
    clock.advance(1);
  }
  expect(admitted).toBe(50_000);
});

import { createLimiter } from 'headgate';
import { manualClock } from 'headgate/testing';
import { expect, test } from 'vitest';
import { UpstreamBrake } from '../../examples/src/upstream-brake/brake.js';
import { runScenario } from '../../examples/src/upstream-brake/scenario.js';

test("the provider's 429s pull the brake until they stop, and it lets go by itself", async () => {
  const seconds = await runScenario([20, 6, 6, 6, 6, 6, 20, 20]);
  const column = (name) => seconds.map((second) => second[name]);
  expect(column('refusedByProvider')).toEqual([0, 4, 1, 0, 0, 0, 0, 0]);
  expect(column('refusedByBrake')).toEqual([0, 10, 13, 15, 15, 15, 15, 0]);
  expect(column('served')).toEqual([20, 6, 6, 5, 5, 5, 5, 20]);
  expect(new Set(column('published'))).toEqual(new Set(['20;w=1']));
});

test.each([
  [null, 5000],
  ['soon', 5000],
  ['30', 30_000],
  ['999999', 300_000],
])('a burst of 429s with Retry-After %s makes one override of %i ms', async (retryAfter, holdMs) => {
  const clock = manualClock();
  const limiter = createLimiter({ policies: { name: 'provider', limit: 20, window: '1s' }, clock });
  const brake = new UpstreamBrake(limiter, 'provider', clock);
  await Promise.all([1, 2, 3].map(() => brake.pull(retryAfter)));
  expect(await limiter.overrides()).toMatchObject([{ factor: 0.5, until: clock.now() + holdMs }]);
});

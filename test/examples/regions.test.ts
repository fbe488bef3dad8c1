import { expect, test } from 'vitest';
import { DISTANCE_MS, runScenario } from '../../examples/src/regions/scenario.js';

test('regions split a limit, carry on when cut off, and then lease it', async () => {
  const rows = await runScenario();
  const [split, cutOff, healed] = [rows.slice(0, 3), rows.slice(3, 6), rows.slice(6)];
  expect(split.map(({ admitted, shown }) => [admitted, shown])).toEqual([
    [50, 300],
    [180, 180],
    [120, 120],
  ]);
  expect(cutOff.map(({ admitted }) => admitted)).toEqual([50, 200, 200]);

  const total = healed.reduce((sum, { admitted }) => sum + admitted, 0);
  expect(total).toBeLessThanOrEqual(600);
  // A region whose traffic has ended may still hold some units when another is refused.
  expect(total).toBeGreaterThan(500);
  const busiest = healed.at(-1);
  expect(busiest?.shown).toBe(600);
  expect(busiest?.admitted).toBeGreaterThan(200);
  expect(busiest?.medianMs).toBeLessThan(DISTANCE_MS);
}, 90_000);

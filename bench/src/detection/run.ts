import { delimiter } from 'node:path';
import { Random } from '@headgate/rig/detection/random';
import { measureRow } from '../measure/row.js';
import type { Table } from '../report/table.js';
import { measureHarderAttacks, measureLogs, measureTargets } from './accuracy.js';
import { measureCost, measureLimiter } from './cost.js';

/**
 * Measures the detector's cost and accuracy. `--rows` picks single rows of the cost, and other tables whole.
 * `DETECTION_LOGS` may list access logs, as `PATH` lists folders.
 */
export async function runDetection(): Promise<Table[]> {
  const cost = [await measureCost()];
  await measureRow('cost: a whole decision', async () => void cost.push(measureLimiter()));
  const logs = process.env.DETECTION_LOGS?.split(delimiter).filter(Boolean) ?? [];
  const parts = { targets: measureTargets, attacks: measureHarderAttacks, logs: () => measureLogs(logs) };
  const accuracy: Table[] = [];
  for (const [name, measure] of Object.entries(parts))
    await measureRow(`accuracy: ${name}`, async () => {
      // The detector draws random numbers. Seeding them makes the accuracy the same in every run.
      const random = new Random(1);
      Math.random = (): number => random.next();
      accuracy.push(...[measure()].flat());
    });
  return [...accuracy, ...cost];
}

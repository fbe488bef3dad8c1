import { IN_MEMORY } from '../deciders/in-memory.js';
import { listOf } from '../load/clients.js';
import { type Figure, medianOf, showNumber } from '../measure/figure.js';
import { byName, mapValues } from '../measure/records.js';
import { measureRow } from '../measure/row.js';
import { inThread, type Job, job } from '../measure/thread.js';
import { Scoreboard } from '../report/scoreboard.js';
import type { Table } from '../report/table.js';
import { amount, settings } from '../settings.js';
import { bytesPerBusyKey } from './busy-keys.js';
import { longestPause } from './churn.js';
import { bytesPerKey } from './footprint.js';

const KEYS = amount(1_000_000, 50_000);
const PASSING = 5 * KEYS;
const BUSY_KEYS = amount(50_000, 5_000);
const REPEATS = 2;
/** The other peers have no bound, so their stores are never full. */
const BOUNDED = ['Headgate', '@fastify/rate-limit'];

/** Each contestant's results, from a new thread every time. */
async function repeated(names: string[], work: (name: string) => Job): Promise<Record<string, number[]>> {
  const results = byName(names, (): number[] => []);
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    for (const [name, values] of Object.entries(results)) values.push(await inThread(work(name)));
  }
  return results;
}

/** A size, measured twice. Each thread counts only its own heap, so the two can run at once. */
async function sizeOf(work: Job): Promise<Figure> {
  return medianOf(await Promise.all(listOf(REPEATS, () => inThread<number>(work))));
}

function worstOf(values: number[]): Figure {
  return { ...medianOf(values), value: Math.max(...values) };
}

/** The memory store's size and its pauses. */
export async function memoryTables(): Promise<Table[]> {
  const board = new Scoreboard();
  await measureRow(`Bytes per key, at ${showNumber(KEYS)} keys`, async (row) => {
    const names = Object.keys(IN_MEMORY).filter((name) => name !== 'Headgate, consumeSync');
    const sizes: Record<string, Figure> = {};
    for (const name of names)
      sizes[name] = await sizeOf(job(require.resolve('./footprint.js'), bytesPerKey, name, KEYS));
    board.add(row, sizes, 'B', [{ is: '≤', bound: 80, absolute: true }]);
  });
  await measureRow('Bytes per busy key, with a full log', async (row) => {
    const size = await sizeOf(job(require.resolve('./busy-keys.js'), bytesPerBusyKey, BUSY_KEYS));
    board.add(row, { Headgate: size }, 'B', []);
  });
  await measureRow(`Longest pause, ${showNumber(PASSING)} keys through a full store`, async (row) => {
    const churn = (name: string, profileAs?: string): Job =>
      job(require.resolve('./churn.js'), longestPause, name, KEYS, PASSING, profileAs);
    board.add(row, mapValues(await repeated(BOUNDED, churn), worstOf), 'ms', [
      { is: '≤', bound: 50, absolute: true },
    ]);
    if (settings.profile) await inThread(churn('Headgate', row));
  });
  return board.tables('The memory store');
}

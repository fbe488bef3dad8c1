import { STORES } from '../apps/stores.js';
import { contest, overRounds, type Rounds } from '../measure/contest.js';
import type { Figure } from '../measure/figure.js';
import { measureRow } from '../measure/row.js';
import { inThread, type Job, job, type Runner } from '../measure/thread.js';
import type { Pace } from '../measure/turns.js';
import { type Growth, growthOf, growthTable, neededBy, type Sized } from '../report/growth.js';
import type { Table } from '../report/table.js';
import { ALL_STORES } from '../wide/scenario.js';
import { Venues } from '../wide/venues.js';
import { kilobytesBuilt, storeTaskContestant, taskContestant } from './contestant.js';
import { importTable } from './import-time.js';
import { STORE_TASKS } from './store-tasks.js';
import { TASKS } from './tasks.js';

const CONTESTANT = require.resolve('./contestant.js');
const PACE: Pace = { warmUpMs: 100, turnMs: 8, rounds: 5 };
const TIME = 'Time in ms';
const MEMORY = 'Memory in kB';

/** How a task's time in milliseconds grows from its small lane to its large one. */
async function timeGrowth(row: string, task: Sized, entry: Job, runner?: Runner): Promise<Growth> {
  const rounds = (await contest(row, { Headgate: entry }, PACE, runner)).Headgate as Rounds;
  const time = (lane: string): Figure => overRounds(rounds, lane, ({ wallUs }) => wallUs / 1_000);
  return growthOf(time('small'), time('large'), neededBy(task));
}

/** Start-up and operators' calls at two sizes, and import times. */
export async function setupTables(): Promise<Table[]> {
  const results = new Map<Sized, Record<string, Growth>>();
  for (const task of TASKS) {
    await measureRow(task.name, async (row) => {
      const memory = (size: number): Promise<Figure> => inThread(job(CONTESTANT, kilobytesBuilt, row, size));
      const [small, large] = task.sizes;
      results.set(task, {
        [TIME]: await timeGrowth(row, task, job(CONTESTANT, taskContestant, row)),
        ...(task.builds && { [MEMORY]: growthOf(await memory(small), await memory(large), neededBy(task)) }),
      });
    });
  }
  const title = "Start-up and operators' calls at two sizes, worst growth first";
  return [growthTable(title, [TIME, MEMORY], results), await storeTable(), await importTable()];
}

async function storeTable(): Promise<Table> {
  const results = new Map<Sized, Record<string, Growth>>();
  const venues = new Venues();
  for (const task of STORE_TASKS) {
    for (const store of ALL_STORES) {
      await measureRow(`${task.name}, ${STORES[store]}`, async (row) => {
        const { place, runner } = await venues.open(store);
        const entry = job(CONTESTANT, storeTaskContestant, task.name, place);
        const growth = await timeGrowth(row, task, entry, runner);
        results.set(task, { ...results.get(task), [STORES[store]]: growth });
      });
    }
  }
  await venues.close();
  return growthTable(
    'Calls on each store at two sizes, in ms, worst growth first',
    Object.values(STORES),
    results,
  );
}

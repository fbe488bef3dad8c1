import { startRedis } from '@headgate/rig';
import { addressesOf } from '../deciders/connect.js';
import { contest, cpuAbove, overRounds, type Rounds } from '../measure/contest.js';
import type { Figure } from '../measure/figure.js';
import { measureRow } from '../measure/row.js';
import { job } from '../measure/thread.js';
import type { Pace } from '../measure/turns.js';
import { type Growth, growthOf, growthTable, neededBy, type Sized } from '../report/growth.js';
import type { Table } from '../report/table.js';
import { wideContestant } from './contestant.js';
import { FEATURES } from './features.js';
import { INTERFACES, type Interface } from './scenario.js';

const CONTESTANT = require.resolve('./contestant.js');
const DIRECT: Pace = { warmUpMs: 150, warmUpCount: 2_000, turnMs: 6, rounds: 11 };
const OVER_HTTP: Pace = { warmUpMs: 400, warmUpCount: 4_000, turnMs: 6, fills: 'cpuUs', rounds: 15 };

/** Every feature through every interface, at two sizes. */
export async function wideTable(): Promise<Table> {
  const results = new Map<Sized, Record<string, Growth>>();
  const server = await startRedis();
  for (const feature of FEATURES) {
    for (const via of feature.via ?? (Object.keys(INTERFACES) as Interface[])) {
      await measureRow(`${feature.name}, ${INTERFACES[via]}`, async (row) => {
        await server.command('FLUSHALL');
        const isDirect = via === 'consume' || via === 'redis';
        const entry = job(CONTESTANT, wideContestant, feature.name, via, addressesOf([server]));
        const rounds = (await contest(row, { Headgate: entry }, isDirect ? DIRECT : OVER_HTTP))
          .Headgate as Rounds;
        const cost = (lane: string): Figure =>
          isDirect
            ? overRounds(rounds, lane, ({ wallUs }) => wallUs)
            : cpuAbove(rounds, lane, `bare ${lane}`);
        const growth = growthOf(cost('small'), cost('large'), neededBy(feature));
        results.set(feature, { ...results.get(feature), [INTERFACES[via]]: growth });
      });
    }
  }
  await server.stop();
  const title =
    'Each feature at two sizes, in µs per request (frameworks: CPU above the bare app), worst growth first';
  return growthTable(title, Object.values(INTERFACES), results);
}

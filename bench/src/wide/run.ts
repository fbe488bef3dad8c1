import { ADAPTERS } from '../apps/framework.js';
import { STORES } from '../apps/stores.js';
import { contest, cpuAbove, overRounds, type Rounds } from '../measure/contest.js';
import type { Figure } from '../measure/figure.js';
import { measureRow } from '../measure/row.js';
import { job } from '../measure/thread.js';
import type { Pace } from '../measure/turns.js';
import { type Growth, growthOf, growthTable, neededBy, type Sized } from '../report/growth.js';
import type { Table } from '../report/table.js';
import { FEATURES, wideContestant } from './contestant.js';
import { USUAL } from './scenario.js';
import { Venues } from './venues.js';

const CONTESTANT = require.resolve('./contestant.js');
const TITLES = { ...STORES, ...ADAPTERS };
const DIRECT: Pace = { warmUpMs: 100, warmUpCount: 2_000, turnMs: 4, rounds: 9 };
const OVER_HTTP: Pace = { warmUpMs: 400, warmUpCount: 4_000, turnMs: 4, fills: 'cpuUs', rounds: 11 };
/** In a thread that has had other rows, only the feature's own code is still to be compiled. */
const WARM = { warmUpMs: 80, warmUpCount: 1_500 };

/** Times each feature at two sizes, with `consume` on the stores and with requests to the adapters. */
export async function wideTables(): Promise<Table[]> {
  const onStores = new Map<Sized, Record<string, Growth>>();
  const onAdapters = new Map<Sized, Record<string, Growth>>();
  const venues = new Venues();
  for (const feature of FEATURES) {
    for (const via of feature.via ?? USUAL) {
      await measureRow(`${feature.name}, ${TITLES[via]}`, async (row) => {
        const isDirect = via in STORES;
        const pace = { ...(isDirect ? DIRECT : OVER_HTTP), ...(venues.isWarm(via) && WARM) };
        const { place, runner } = await venues.open(via);
        const entry = job(CONTESTANT, wideContestant, feature.name, via, place);
        const rounds = (await contest(row, { Headgate: entry }, pace, runner)).Headgate as Rounds;
        const cost = (lane: string): Figure =>
          isDirect
            ? overRounds(rounds, lane, ({ wallUs }) => wallUs)
            : cpuAbove(rounds, lane, `bare ${lane}`);
        const growth = growthOf(cost('small'), cost('large'), neededBy(feature));
        const results = isDirect ? onStores : onAdapters;
        results.set(feature, { ...results.get(feature), [TITLES[via]]: growth });
      });
    }
  }
  await venues.close();
  return [
    growthTable(
      'Each feature at two sizes, in µs per `consume`, worst growth first',
      Object.values(STORES),
      onStores,
    ),
    growthTable(
      'Each feature at two sizes, in µs of CPU per request above the bare app, worst growth first',
      Object.values(ADAPTERS),
      onAdapters,
    ),
  ];
}

import { WITH_METRICS } from '../apps/metrics.js';
import { bothWays } from '../deciders/connect.js';
import { BLOCKS_IN_MEMORY } from '../deciders/on-redis.js';
import { ONE, SCARCE, THREE } from '../load/quotas.js';
import type { Target } from '../report/scoreboard.js';
import type { Demand } from './contestant.js';

/** One contest on Redis. */
export interface Row extends Demand {
  name: string;
  contestants: string[];
  targets: Target[];
}

/** The peers that have a Redis store. */
export const PEERS = [
  'rate-limiter-flexible',
  'rate-limit-redis',
  '@fastify/rate-limit',
  'hitlimit',
  'koa-ratelimit',
];

const ALL = bothWays(PEERS);
const BUCKET = 'Headgate, token-bucket';
const LEASED = 'Headgate, leased';
const BUSY: Demand = { quotas: ONE, keys: 10_000, callers: 128, admitted: true };

/** Holds Headgate to the row's first target with its metrics on, too. */
function withMetrics(row: Row): Row {
  const first = row.targets[0] as Target;
  return {
    ...row,
    contestants: [...row.contestants, WITH_METRICS],
    targets: [...row.targets, { ...first, subject: WITH_METRICS, note: 'Prometheus on' }],
  };
}

const ON_ONE_SERVER: Row[] = [
  {
    ...BUSY,
    name: '10,000 keys, 1 policy',
    // Not leased: 10,000 leases would go back to Redis during the others' turns.
    contestants: ['Headgate', BUCKET, ...ALL],
    targets: [
      { is: '≥', bound: 2 },
      { note: 'token-bucket', subject: BUCKET, is: '≥', bound: 2.5 },
    ],
  },
  {
    ...BUSY,
    name: '10,000 keys, 3 policies',
    quotas: THREE,
    contestants: ['Headgate', BUCKET, ...ALL],
    targets: [
      { is: '≥', bound: 2.5 },
      { note: 'token-bucket', subject: BUCKET, is: '≥', bound: 3 },
    ],
  },
  {
    ...BUSY,
    name: 'One hot key',
    keys: 1,
    contestants: ['Headgate', LEASED, ...ALL],
    targets: [
      { is: '≥', bound: 5 },
      { note: 'leased', subject: LEASED, is: '≥', bound: 20 },
    ],
  },
  {
    ...BUSY,
    name: 'A refused key hammering',
    quotas: SCARCE,
    keys: 1,
    admitted: false,
    contestants: ['Headgate', ...ALL, BLOCKS_IN_MEMORY],
    targets: [
      { note: 'to peers that ask Redis', against: ALL, is: '≥', bound: 10 },
      { note: 'to a peer that blocks in memory', against: [BLOCKS_IN_MEMORY], is: '≥', bound: 10 },
    ],
  },
  {
    ...BUSY,
    name: 'One caller at a time, latency',
    callers: 1,
    contestants: ['Headgate', ...PEERS],
    targets: [{ is: '≤', bound: 1.4 }],
  },
];

/** The rows on one server. */
export const ROWS: Row[] = ON_ONE_SERVER.map(withMetrics);

/** The row on a Cluster, which hitlimit cannot connect to. */
export const CLUSTER_ROW: Row = withMetrics({
  ...BUSY,
  name: 'Cluster of 3, 10,000 keys',
  contestants: ['Headgate', ...bothWays(PEERS.filter((name) => name !== 'hitlimit'))],
  targets: [{ is: '≥', bound: 1 }],
});

import { type RedisServer, startCluster, startRedis } from '@headgate/rig';
import { addressesOf } from '../deciders/connect.js';
import { contest, overRounds, type Rounds, throughput } from '../measure/contest.js';
import { giveOwnCore } from '../measure/cores.js';
import { type Figure, medianOf } from '../measure/figure.js';
import { byName, mapValues } from '../measure/records.js';
import { measureRow } from '../measure/row.js';
import { inThread, job } from '../measure/thread.js';
import type { Pace, Sample } from '../measure/turns.js';
import { Scoreboard } from '../report/scoreboard.js';
import type { Table } from '../report/table.js';
import { amount } from '../settings.js';
import { redisContestant } from './contestant.js';
import { redisBytesPerKey } from './footprint.js';
import { CLUSTER_ROW, PEERS, ROWS, type Row } from './rows.js';

const CONTESTANT = require.resolve('./contestant.js');
const PACE: Pace = { warmUpMs: 300, warmUpCount: 6_000, turnMs: 30, rounds: 13 };
const STORED_KEYS = amount(100_000, 5_000);

/** Redis's CPU time for each decision. It is the mean of all rounds, since a lease is refilled in only some of them. */
function redisCpu(rounds: Rounds): Figure {
  const samples = rounds.flatMap(Object.values);
  const total = (read: (sample: Sample) => number): number =>
    samples.reduce((sum, sample) => sum + read(sample), 0);
  const { noise } = overRounds(rounds, 'decide', ({ observed, count }) => (observed.redisUs ?? 0) / count);
  return { value: total(({ observed }) => observed.redisUs ?? 0) / total(({ count }) => count), noise };
}

async function compete(row: Row, servers: RedisServer[], speed: Scoreboard, cpu: Scoreboard): Promise<void> {
  for (const server of servers) await server.command('FLUSHALL');
  const entries = byName(row.contestants, (name) =>
    job(CONTESTANT, redisContestant, name, row, addressesOf(servers), `${row.contestants.indexOf(name)}:`),
  );
  const results = await contest(row.name, entries, PACE);
  speed.add(
    row.name,
    mapValues(results, (rounds) => throughput(rounds, 'decide')),
    'k/s',
    row.targets,
  );
  cpu.add(row.name, mapValues(results, redisCpu), 'µs', row.cpuTargets);
}

/** Decisions on Redis and on a Cluster, Redis's own time for them, and its memory. */
export async function redisTables(): Promise<Table[]> {
  const board = new Scoreboard();
  const cpu = new Scoreboard();
  const server = await startRedis();
  const shareCores = await giveOwnCore(server);
  for (const row of ROWS) await measureRow(row.name, () => compete(row, [server], board, cpu));
  await measureRow('Bytes per key with one hit', async (row) => {
    const figures: Record<string, Figure> = {};
    for (const name of ['Headgate', ...PEERS]) {
      const measure = job(
        require.resolve('./footprint.js'),
        redisBytesPerKey,
        name,
        STORED_KEYS,
        addressesOf([server]),
      );
      figures[name] = medianOf(await inThread(measure));
    }
    board.add(row, figures, 'B', [{ is: '≤', bound: 1 }]);
  });
  await server.stop();
  shareCores();
  await measureRow(CLUSTER_ROW.name, async () => {
    const cluster = await startCluster();
    await compete(CLUSTER_ROW, cluster.nodes, board, cpu).finally(() => cluster.stop());
  });
  return [
    ...board.tables('Decisions a second on Redis, with 10,000 keys unless a row says otherwise'),
    cpu.targetTable("Redis's own CPU time for each decision, from INFO"),
  ];
}

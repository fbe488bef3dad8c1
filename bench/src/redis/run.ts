import { type RedisServer, startCluster, startRedis } from '@headgate/rig';
import { WITH_METRICS } from '../apps/metrics.js';
import { addressesOf, PIPELINED } from '../deciders/connect.js';
import { contest, isHeadgate, overRounds, type Rounds, throughput } from '../measure/contest.js';
import { giveOwnCore } from '../measure/cores.js';
import { type Figure, medianOf, showFigure, showNumber } from '../measure/figure.js';
import { byName, mapValues } from '../measure/records.js';
import { measureRow } from '../measure/row.js';
import { inThread, job } from '../measure/thread.js';
import type { Pace } from '../measure/turns.js';
import { Scoreboard } from '../report/scoreboard.js';
import type { Table } from '../report/table.js';
import { amount } from '../settings.js';
import { redisContestant } from './contestant.js';
import { redisBytesPerKey } from './footprint.js';
import { CLUSTER_ROW, PEERS, ROWS, type Row } from './rows.js';

const CONTESTANT = require.resolve('./contestant.js');
const PACE: Pace = { warmUpMs: 800, warmUpCount: 10_000, turnMs: 40, rounds: 15 };
const STORED_KEYS = amount(100_000, 5_000);

/** Redis's own work, over all rounds, since a lease is refilled in only some of them. */
function workOf(rounds: Rounds): string[] {
  const samples = rounds.flatMap(Object.values);
  const decisions = samples.reduce((sum, { count }) => sum + count, 0);
  const mean = (name: string): number =>
    samples.reduce((sum, { observed }) => sum + observed[name], 0) / decisions;
  const { noise } = overRounds(rounds, 'decide', ({ observed, count }) => (observed.redisUs ?? 0) / count);
  return [showFigure({ value: mean('redisUs'), noise }, 'µs'), showNumber(mean('calls') * 1_000)];
}

async function compete(row: Row, servers: RedisServer[], board: Scoreboard, work: Table): Promise<void> {
  for (const server of servers) await server.command('FLUSHALL');
  const entries = byName(row.contestants, (name) =>
    job(CONTESTANT, redisContestant, name, row, addressesOf(servers), `${row.contestants.indexOf(name)}:`),
  );
  const results = await contest(row.name, entries, PACE);
  const alone = row.callers === 1;
  const figures = mapValues(results, (rounds) =>
    alone ? overRounds(rounds, 'decide', ({ wallUs }) => wallUs) : throughput(rounds, 'decide'),
  );
  board.add(row.name, figures, alone ? 'µs' : 'k/s', row.targets);
  for (const [name, rounds] of Object.entries(results)) {
    if ((isHeadgate(name) && name !== WITH_METRICS) || name === `hitlimit${PIPELINED}`)
      work.rows.push([row.name, name, ...workOf(rounds)]);
  }
}

/** Decisions on Redis and on a Cluster, Redis's own time for them, and its memory. */
export async function redisTables(): Promise<Table[]> {
  const board = new Scoreboard();
  const work: Table = {
    title: "Redis's own work, from INFO",
    columns: ['Work', 'Limiter', 'CPU per decision', 'Script calls per 1,000 decisions'],
    rows: [],
  };
  const server = await startRedis();
  const shareCores = await giveOwnCore(server);
  for (const row of ROWS) await measureRow(row.name, () => compete(row, [server], board, work));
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
    await compete(CLUSTER_ROW, cluster.nodes, board, work).finally(() => cluster.stop());
  });
  return [...board.tables('Redis, with 128 callers unless a row says otherwise'), work];
}

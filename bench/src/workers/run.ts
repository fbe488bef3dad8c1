import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FRAMEWORKS } from '../apps/framework.js';
import { CONNECTIONS } from '../http/load.js';
import { contest, throughput } from '../measure/contest.js';
import { mapValues } from '../measure/records.js';
import { measureRow } from '../measure/row.js';
import { job } from '../measure/thread.js';
import type { Pace } from '../measure/turns.js';
import { Scoreboard } from '../report/scoreboard.js';
import type { Table } from '../report/table.js';
import { clusterContestant, WORKERS } from './contestant.js';

const CONTESTANT = require.resolve('./contestant.js');
const PACE: Pace = { warmUpMs: 2000, warmUpCount: 50_000, turnMs: 400, rounds: 15 };

/** The throughput of a cluster whose workers share a limit, beside that of one whose workers each count alone. */
export async function workerTables(): Promise<Table> {
  const board = new Scoreboard();
  const folder = mkdtempSync(join(tmpdir(), 'hg-'));
  for (const id of ['express', 'fastify'] as const) {
    await measureRow(FRAMEWORKS[id], async (row) => {
      const entries = {
        Headgate: job(CONTESTANT, clusterContestant, id, 'shared', folder),
        'counting alone': job(CONTESTANT, clusterContestant, id, 'alone', folder),
      };
      const rates = mapValues(await contest(row, entries, PACE), (rounds) => throughput(rounds, 'requests'));
      board.add(`${row}, requests a second`, rates, 'k/s', [{ is: '≥', bound: 0.85 }]);
    });
  }
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  return board.targetTable(
    `${WORKERS} workers that share a limit, over HTTP with ${CONNECTIONS} connections`,
  );
}

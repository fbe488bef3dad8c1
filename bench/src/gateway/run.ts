import { type ChildProcess, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Policy } from 'headgate';
import { temporaryFolder } from '../apps/stores.js';
import { ask } from '../http/remote.js';
import { AMPLE, toPolicy } from '../load/quotas.js';
import { contest, throughput } from '../measure/contest.js';
import { mapValues } from '../measure/records.js';
import { measureRow } from '../measure/row.js';
import { job } from '../measure/thread.js';
import type { Pace } from '../measure/turns.js';
import { Scoreboard } from '../report/scoreboard.js';
import type { Table } from '../report/table.js';
import { gatewayContestant, serviceAt } from './contestant.js';

const CONTESTANT = require.resolve('./contestant.js');
const COMMAND = join(dirname(require.resolve('headgate/package.json')), 'packages/cli/bin.js');
const PACE: Pace = { warmUpMs: 1_000, warmUpCount: 40_000, turnMs: 100, rounds: 25 };

const API = toPolicy(AMPLE);
const ROUTES = ['POST /login', 'POST /signup', '/files/*', 'GET /search', 'GET /users/:id/posts'];
const ROWS: { row: string; policies: Policy[]; args: string[] }[] = [
  { row: '1 policy', policies: [API], args: [] },
  {
    row: '2 policies, 5 routes and a user header',
    policies: [API, { ...API, name: 'route', scope: 'route', limit: 2 * AMPLE.limit }],
    args: ['--field', 'user=X-User', ...ROUTES.flatMap((route) => ['--route', `route=${route}`])],
  },
];

/** Starts a server in a process of its own, and gives the port that it logs. */
async function start(args: string[], started: ChildProcess[]): Promise<number> {
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  started.push(child);
  for await (const line of createInterface(child.stdout)) {
    const { port } = JSON.parse(line);
    if (port !== undefined) return port;
  }
  throw new Error(`${args[0]} ended before it listened.`);
}

/** `headgate serve` over real sockets, beside a bare server that sends the same headers. */
export async function gatewayTable(): Promise<Table> {
  const board = new Scoreboard();
  for (const { row, policies, args } of ROWS) {
    await measureRow(row, async () => {
      const started: ChildProcess[] = [];
      try {
        const file = join(temporaryFolder(), 'policies.json');
        writeFileSync(file, JSON.stringify({ policies }));
        const service = await start([COMMAND, 'serve', '--policies', file, '--port', '0', ...args], started);
        const headers = JSON.stringify(await ask(serviceAt(service), '192.0.2.1'));
        const bare = await start([require.resolve('./bare-server.js'), headers], started);
        const entries = {
          Headgate: job(CONTESTANT, gatewayContestant, service, true),
          'bare node:http': job(CONTESTANT, gatewayContestant, bare, false),
        };
        const rates = mapValues(await contest(row, entries, PACE), (rounds) =>
          throughput(rounds, 'requests'),
        );
        board.add(row, rates, 'k/s', [{ is: '≥', bound: 0.8 }]);
      } finally {
        for (const child of started) child.kill('SIGKILL');
      }
    });
  }
  return board.targetTable('Checks a second of `headgate serve`, with the memory store and 128 connections');
}

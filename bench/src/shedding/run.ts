import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { showPercent } from '../measure/figure.js';
import { measureRow } from '../measure/row.js';
import type { Table } from '../report/table.js';
import { CONNECTION_USES, type ConnectionUse, DEADLINE_MS, Load, type Outcome } from './load.js';
import type { Protection } from './server.js';
import type { Workload } from './workloads.js';

const PROTECTIONS: Protection[] = ['No shedding', 'Headgate', '@fastify/under-pressure'];
const CONNECTIONS = 2_000;
const CRITICAL_DEADLINE_MS = 500;
const SETUPS: [Workload, ConnectionUse][] = [
  ['2 ms of CPU', 'Kept alive'],
  ['Pool-bound', 'Kept alive'],
  ...CONNECTION_USES.slice(1).map((use): [Workload, ConnectionUse] => ['10 ms of CPU', use]),
];
const CALLERS = 20;
const CAPACITY_MS = 400;
const CAPACITY_READINGS = 4;
const HALF_MS = 1_000;
const ONSET_MS = 2_000;
const OVERLOAD_MS = 2_500;

/** Offers half of a server's capacity and then three times it, to each kind of server and protection. */
export async function sheddingTable(): Promise<Table> {
  const rows: string[][] = [];
  for (const [workload, connections] of SETUPS) {
    await measureRow(`${workload}, ${connections}`, async () => {
      const capacity = await withServer(workload, connections, 'No shedding', async (load) => {
        // Warming up and a busy machine only ever lower a reading, which would flatter every row.
        const readings: number[] = [];
        while (readings.length < CAPACITY_READINGS) readings.push(await load.capacity(CALLERS, CAPACITY_MS));
        return Math.max(...readings);
      });
      for (const protection of PROTECTIONS) {
        const cells = await withServer(workload, connections, protection, (load) => measure(load, capacity));
        rows.push([`${workload}, ${Math.round(capacity)}/s`, connections, protection, ...cells]);
      }
    });
  }
  return {
    title:
      `Load shedding on Fastify (useful: a 200 within ${DEADLINE_MS / 1_000} s, or ${CRITICAL_DEADLINE_MS} ms if critical; ` +
      `the onset is the first ${ONSET_MS / 1_000} s at 3×, and the other 3× columns follow it)`,
    columns: [
      'Server and capacity',
      'Connections',
      'Protection',
      'Shed at ½×',
      'Critical served in onset',
      'Useful at 3×, of capacity',
      'Critical served at 3×',
      'Normal served at 3×',
      'p99 of useful',
    ],
    rows,
  };
}

async function withServer<Result>(
  workload: Workload,
  connections: ConnectionUse,
  protection: Protection,
  use: (load: Load) => Promise<Result>,
): Promise<Result> {
  const server = fork(join(__dirname, 'server.js'), [workload, protection]);
  const exited = once(server, 'exit');
  const [port] = await Promise.race([once(server, 'message'), exited.then(() => [])]);
  if (!port) throw new Error(`The ${workload} server with ${protection} did not start.`);
  const load = new Load(port, connections);
  try {
    return await use(load);
  } finally {
    server.kill('SIGKILL');
    await exited;
    load.close();
  }
}

async function measure(load: Load, capacity: number): Promise<string[]> {
  await load.open(CONNECTIONS);
  const half = await load.offer(capacity / 2, HALF_MS);
  const overload = await load.offer(capacity * 3, ONSET_MS + OVERLOAD_MS);
  const onset = overload.filter(({ dueMs }) => dueMs < ONSET_MS);
  const steady = overload.slice(onset.length);
  const latencies = steady
    .filter(isUseful)
    .map(({ latencyMs = 0 }) => latencyMs)
    .sort((a, b) => a - b);
  const p99 = latencies[Math.floor(latencies.length * 0.99)];
  return [
    showPercent(half.filter(({ status }) => status === 503).length / half.length),
    served(onset, 'critical'),
    showPercent(latencies.length / ((capacity * OVERLOAD_MS) / 1_000)),
    served(steady, 'critical'),
    served(steady, 'normal'),
    p99 === undefined ? 'none' : `${Math.round(p99)} ms`,
  ];
}

function isUseful({ status, priority, latencyMs = Infinity }: Outcome): boolean {
  return status === 200 && latencyMs <= (priority === 'critical' ? CRITICAL_DEADLINE_MS : DEADLINE_MS);
}

function served(outcomes: Outcome[], priority: Outcome['priority']): string {
  const sent = outcomes.filter((outcome) => outcome.priority === priority);
  return showPercent(sent.filter(isUseful).length / sent.length);
}

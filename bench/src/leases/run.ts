import type { Admissions } from '@headgate/rig/leases/admissions';
import { runFleet } from '@headgate/rig/leases/fleet';
import { runRegions } from '@headgate/rig/leases/regions';
import { showPercent } from '../measure/figure.js';
import { measureRow } from '../measure/row.js';
import { inThread, job } from '../measure/thread.js';
import type { Table } from '../report/table.js';
import { cellsOf, simulatedCells } from './cells.js';

const CELLS = require.resolve('./cells.js');
const LATENCY_MS = 80;
const SPREADS = [
  ['even', undefined],
  ['90% on one', 0.9],
] as const;
const PER_10_S = { name: 'hot', limit: 100_000, window: 10_000, lease: true };
const PER_MINUTE = { name: 'hot', limit: 10_000_000, window: 60_000, lease: true };

const SIMULATED = [
  {
    name: `200 simulated, ${LATENCY_MS} ms, 10,000,000 a minute`,
    windows: 3,
    fleet: { policy: PER_MINUTE, instances: 200, latencyMs: LATENCY_MS },
  },
  // Over a few windows a run ends in the pause between two bursts, which hides what post-dating costs.
  {
    name: '4 simulated, 1 ms, 100,000 per 10 s',
    windows: 100,
    fleet: { policy: PER_10_S, instances: 4, latencyMs: 1 },
  },
];

const percent = (share: number): string => showPercent(share, 2);

async function regionRows(row: string): Promise<string[][]> {
  const load = { policy: PER_10_S, instances: 3, times: 2, durationMs: 20_000 };
  return Object.entries(await runRegions(load, LATENCY_MS)).map(([name, phase]) => [
    `${row}, ${name}`,
    phase.decisions.toLocaleString('en'),
    '',
    '',
    percent(phase.admissions.peak(PER_10_S.window) / PER_10_S.limit),
    `${phase.medianMs.toFixed(2)} ms; ${percent(phase.delayed)} waited; ${percent(phase.degraded / phase.decisions)} degraded`,
  ]);
}

/** Offers twice the limit to one leased key: on real processes, in a simulated fleet and across regions. */
export async function leaseTable(): Promise<Table> {
  const rows: string[][] = [];
  // Without leases Redis decides every request, so one run serves for both spreads.
  let unleased: Admissions | undefined;
  for (const [spread, skew] of SPREADS) {
    await measureRow(`4 processes, 100,000 per 10 s, ${spread}, 3 windows`, async (row) => {
      const load = { policy: PER_10_S, instances: 4, times: 2, durationMs: 30_000 };
      unleased ??= (await runFleet({ ...load, policy: { ...PER_10_S, lease: false } })).admissions;
      rows.push([row, ...cellsOf(load, await runFleet({ ...load, skew }), unleased)]);
    });
  }
  for (const { name, windows, fleet } of SIMULATED) {
    await measureRow(name, async () => {
      // A simulation depends only on its seed, so both spreads can run at once.
      const spreads = SPREADS.map(async ([spread, skew]) => {
        const scenario = { ...fleet, skew, times: 2, seed: 1, durationMs: windows * fleet.policy.window };
        const cells = await inThread<string[]>(job(CELLS, simulatedCells, scenario));
        return [`${name}, ${spread}, ${windows} windows`, ...cells];
      });
      rows.push(...(await Promise.all(spreads)));
    });
  }
  await measureRow(`3 regions ${LATENCY_MS} ms from Redis, 100,000 per 10 s`, async (row) => {
    rows.push(...(await regionRows(row)));
  });
  return {
    title: 'Leases: one hot key on a sliding window, offered twice its limit',
    columns: [
      'Run',
      'Decisions',
      'Store calls per 100',
      'Admitted, of unleased',
      'Fullest window, of limit',
      'Median admission',
    ],
    rows,
  };
}

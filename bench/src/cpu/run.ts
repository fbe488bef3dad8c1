import { FRAMEWORKS, type FrameworkId } from '../apps/framework.js';
import { WITH_METRICS } from '../apps/metrics.js';
import { THREE } from '../load/quotas.js';
import { measureRow } from '../measure/row.js';
import { PEERS } from '../peers/peer.js';
import { Scoreboard, type Target } from '../report/scoreboard.js';
import { gridOf, type Table } from '../report/table.js';
import { CONTROL } from './contestant.js';
import { cellsAboveBare, figuresAbove, runHeats } from './heats.js';
import { PLAIN, TRAFFIC, type Traffic } from './traffic.js';

const HEATS = 3;

function targetsOf(framework: FrameworkId, traffic: Traffic): Target[] {
  const target: Target = { against: PEERS[framework], is: '≤', bound: traffic.quotas === THREE ? 0.6 : 0.9 };
  return traffic === PLAIN ? [target, { ...target, note: 'Prometheus on', subject: WITH_METRICS }] : [target];
}

/** CPU time for each request, on every framework, with the memory store. */
export async function cpuTables(): Promise<Table[]> {
  const board = new Scoreboard();
  const aboveBare: Record<string, Record<string, string>> = {};
  for (const [framework, title] of Object.entries(FRAMEWORKS) as [FrameworkId, string][]) {
    for (const [kind, traffic] of Object.entries(TRAFFIC)) {
      await measureRow(`${title}, ${kind}`, async (row) => {
        const extras = traffic === PLAIN ? [WITH_METRICS, CONTROL] : [];
        const results = await runHeats(row, framework, traffic, HEATS, extras);
        board.add(row, figuresAbove(results, 'headers'), 'µs', targetsOf(framework, traffic));
        aboveBare[row] = cellsAboveBare(results);
      });
    }
  }
  return [
    ...board.tables('CPU per request, above only writing the headers'),
    gridOf('CPU per request in µs, above the bare app', 'Work', aboveBare),
  ];
}

import { figuresAbove, runHeats } from '../cpu/heats.js';
import { TRAFFIC } from '../cpu/traffic.js';
import { measureRow } from '../measure/row.js';
import { Scoreboard, type Target } from '../report/scoreboard.js';
import type { Table } from '../report/table.js';

const PLATFORMS = [
  ['Express', 'nest-express'],
  ['Fastify', 'nest'],
] as const;
const ROWS = Object.entries(TRAFFIC).filter(([, { family }]) => family === 'IPv4');
const TARGETS: Target[] = [{ is: '≤', bound: 0.5 }];
const HEATS = 1;

/** CPU time for each request in NestJS, with the memory store. */
export async function nestTables(): Promise<Table[]> {
  const aboveHeaders = new Scoreboard();
  const aboveBare = new Scoreboard();
  for (const [platform, framework] of PLATFORMS) {
    for (const [kind, traffic] of ROWS) {
      await measureRow(`Nest on ${platform}, ${kind.replace(', IPv4', '')}`, async (row) => {
        const results = await runHeats(row, framework, traffic, HEATS);
        aboveHeaders.add(row, figuresAbove(results, 'headers'), 'µs', TARGETS);
        aboveBare.add(row, figuresAbove(results, 'bare'), 'µs', TARGETS);
      });
    }
  }
  return [
    aboveHeaders.targetTable('CPU per request in NestJS, above a guard that only gives the same response'),
    aboveBare.targetTable('CPU per request in NestJS, above the bare app'),
  ];
}

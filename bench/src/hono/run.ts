import { cellsAboveBare, figuresAbove, runHeats } from '../cpu/heats.js';
import { TRAFFIC } from '../cpu/traffic.js';
import { measureRow } from '../measure/row.js';
import { Scoreboard } from '../report/scoreboard.js';
import { gridOf, type Table } from '../report/table.js';

const HEATS = 2;

/** CPU time for each request on Hono and Node, with the memory store. */
export async function honoTables(): Promise<Table[]> {
  const board = new Scoreboard();
  const aboveBare: Record<string, Record<string, string>> = {};
  for (const [kind, traffic] of Object.entries(TRAFFIC)) {
    await measureRow(`Hono, ${kind}`, async (row) => {
      const results = await runHeats(row, 'hono', traffic, HEATS);
      board.add(row, figuresAbove(results, 'headers'), 'µs', [{ is: '≤', bound: 0.5 }]);
      aboveBare[row] = cellsAboveBare(results);
    });
  }
  return [
    board.targetTable('CPU per request on Hono, above only writing the headers'),
    gridOf('CPU per request on Hono in µs, above the bare app', 'Work', aboveBare),
  ];
}

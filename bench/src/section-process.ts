import type { Table } from './report/table.js';

/** Runs the section whose module it is sent, and answers with the tables. */
async function runSection(file: string): Promise<void> {
  const run = Object.values(require(file)).find((value) => typeof value === 'function');
  const tables = [await (run as () => Promise<Table | Table[]>)()].flat();
  process.send?.(tables, () => process.exit());
}

process.once('message', runSection);
process.once('disconnect', () => process.exit(1));

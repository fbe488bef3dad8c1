import { parseArgs } from 'node:util';

// Every process and thread of a run gets the same arguments, and reads them here.
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: 'boolean', default: false },
    rows: { type: 'string' },
    profile: { type: 'boolean', default: false },
    write: { type: 'boolean', default: false },
    help: { type: 'boolean', default: false },
  },
});

/** What the command line asks for. */
export const settings = { ...values, sections: positionals };

const rowPattern = new RegExp(values.rows ?? '', 'i');

/** Whether `--rows` leaves this row in. */
export function isWanted(row: string): boolean {
  return rowPattern.test(row);
}

/** `full`, or under `--quick` the smaller amount. */
export function amount(full: number, quick: number): number {
  return settings.quick ? quick : full;
}

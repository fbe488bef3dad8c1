import { join } from 'node:path';

/** The sections, in the order in which they run. */
export const SECTIONS: string[] = [
  'cpu',
  'hono',
  'consume',
  'memory',
  'redis',
  'sql',
  'http',
  'nest',
  'gateway',
  'workers',
  'wide',
  'setup',
  'leases',
  'shedding',
  'replay',
  'detection',
];

/** A section's module. It exports one async function, which gives a table or a list of them. */
export function moduleOf(section: string): string {
  return join(__dirname, section, 'run.js');
}

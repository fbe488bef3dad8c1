import { execFile } from 'node:child_process';
import { createWriteStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { createGzip } from 'node:zlib';
import { temporaryFolder } from '../apps/stores.js';
import { showNumber } from '../measure/figure.js';
import { measureRow } from '../measure/row.js';
import type { Table } from '../report/table.js';
import { FORMATS, type Format, logChunks } from './logs.js';

interface Case {
  readonly format: Format;
  readonly lines: number;
  readonly clients: number;
  readonly gzip?: boolean;
}

const COMMAND = join(__dirname, '../../../packages/cli/bin.js');
const POLICIES = { policies: [{ name: 'api', limit: 100, window: '1m' }] };
const RUNS = 3;

const CASES: readonly Case[] = [
  ...(Object.keys(FORMATS) as Format[]).flatMap((format) => [
    { format, lines: 100_000, clients: 1000 },
    { format, lines: 1_000_000, clients: 20_000 },
  ]),
  { format: 'combined', lines: 1_000_000, clients: 20_000, gzip: true },
  { format: 'common', lines: 3_000_000, clients: 3_000_000 },
];

async function measure(policies: string, log: string, lines: number): Promise<NodeJS.ResourceUsage> {
  const args = ['-r', join(__dirname, 'usage.js'), COMMAND, 'replay', '--json', '--policies', policies, log];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args);
  const { requests, ignored, refused } = JSON.parse(stdout);
  if (requests + ignored !== lines || refused === 0) throw new Error(`The replay went wrong: ${stdout}`);
  return JSON.parse(stderr);
}

function cpuSeconds({ userCPUTime, systemCPUTime }: NodeJS.ResourceUsage): number {
  return (userCPUTime + systemCPUTime) / 1e6;
}

/** Runs `headgate replay` on made-up logs of each format, small and large. */
export async function replayTable(): Promise<Table> {
  const folder = temporaryFolder();
  const policies = join(folder, 'policies.json');
  const log = join(folder, 'access.log');
  const rows: string[][] = [];
  await writeFile(policies, JSON.stringify(POLICIES));
  for (const { format, lines, clients, gzip } of CASES) {
    const name = gzip ? `${format}, gzipped` : format;
    await measureRow(`${name}, ${showNumber(lines)} lines`, async () => {
      await pipeline(
        logChunks(format, lines, clients),
        gzip ? createGzip() : new PassThrough(),
        createWriteStream(log),
      );
      const runs: NodeJS.ResourceUsage[] = [];
      while (runs.length < RUNS) runs.push(await measure(policies, log, lines));
      const median = runs.sort((a, b) => cpuSeconds(a) - cpuSeconds(b))[
        (RUNS - 1) / 2
      ] as NodeJS.ResourceUsage;
      rows.push([
        name,
        showNumber(lines),
        clients < lines ? showNumber(clients) : 'nearly one a line',
        cpuSeconds(median).toFixed(2),
        showNumber(lines / cpuSeconds(median)),
        `${Math.round(median.maxRSS / 1024)} MB`,
      ]);
    });
  }
  return {
    title: `Log replay with one policy (the whole process, start-up and all threads included; median of ${RUNS})`,
    columns: ['Format', 'Lines', 'Clients', 'CPU seconds', 'Lines per CPU second', 'Peak memory'],
    rows,
  };
}

import { execFile } from 'node:child_process';
import { createWriteStream } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { createGzip } from 'node:zlib';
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
export async function replayTable(): Promise<{ title: string; columns: string[]; rows: string[][] }> {
  const folder = await mkdtemp(join(tmpdir(), 'headgate-replay-'));
  const policies = join(folder, 'policies.json');
  const log = join(folder, 'access.log');
  const count = (value: number): string => value.toLocaleString('en-US');
  const rows: string[][] = [];
  try {
    await writeFile(policies, JSON.stringify(POLICIES));
    for (const { format, lines, clients, gzip } of CASES) {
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
        gzip ? `${format}, gzipped` : format,
        count(lines),
        clients < lines ? count(clients) : 'nearly one a line',
        cpuSeconds(median).toFixed(2),
        count(Math.round(lines / cpuSeconds(median) / 1000) * 1000),
        `${Math.round(median.maxRSS / 1024)} MB`,
      ]);
    }
  } finally {
    await rm(folder, { recursive: true });
  }
  return {
    title: `Log replay with one policy (the whole process, start-up and all threads included; median of ${RUNS})`,
    columns: ['Format', 'Lines', 'Clients', 'CPU seconds', 'Lines per CPU second', 'Peak memory'],
    rows,
  };
}

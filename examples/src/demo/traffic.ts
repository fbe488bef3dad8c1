import { setTimeout as sleep } from 'node:timers/promises';

export const TRAFFIC_MINUTES = 30;

/** A synthetic client, whose pace swings between two rates a second. */
interface Caller {
  readonly method?: string;
  readonly path: string;
  readonly headers: Record<string, string>;
  readonly rates: readonly [least: number, most: number];
  readonly cycleSeconds: number;
}

const customer = (tenant: string): Caller['headers'] => ({ 'x-api-key': `key-${tenant}` });
// 203.0.113.0/24 is set aside for documentation.
const visitor = (host: number): Caller['headers'] => ({ 'x-forwarded-for': `203.0.113.${host}` });

const CALLERS: readonly Caller[] = [
  { path: '/products', headers: customer('shop'), rates: [4, 12], cycleSeconds: 53 },
  { path: '/products', headers: customer('blog'), rates: [1, 4], cycleSeconds: 31 },
  { path: '/products', headers: customer('importer'), rates: [2, 24], cycleSeconds: 41 },
  { path: '/products', headers: visitor(66), rates: [1, 12], cycleSeconds: 67 },
  { method: 'POST', path: '/login', headers: visitor(13), rates: [2, 3], cycleSeconds: 19 },
  // This one scans for a file that is not there, which detection notices.
  { path: '/.env', headers: visitor(99), rates: [1, 2], cycleSeconds: 23 },
  ...[21, 22, 23, 24].map(
    (host): Caller => ({ path: '/search', headers: visitor(host), rates: [1, 3], cycleSeconds: host * 2 }),
  ),
];

/** One request at a time, so that a slow machine gets less traffic and never a pile of it. */
async function play(origin: string, { path, rates, cycleSeconds, ...request }: Caller): Promise<void> {
  const [least, most] = rates;
  const start = performance.now();
  for (let seconds = 0; seconds < TRAFFIC_MINUTES * 60; seconds = (performance.now() - start) / 1000) {
    const swell = Math.sin((Math.PI * seconds) / cycleSeconds) ** 2;
    const pause = sleep(1000 / (least + (most - least) * swell));
    await (await fetch(origin + path, request)).arrayBuffer();
    await pause;
  }
}

/** Sends at most 69 requests a second to the demo, and ends by itself. */
export async function sendTraffic(origin: string): Promise<void> {
  await Promise.all(CALLERS.map((caller) => play(origin, caller)));
}

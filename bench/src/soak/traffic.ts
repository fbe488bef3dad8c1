import { Agent, get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROUTES } from './fleet.js';

const CALLERS = 48;
const HANG_UP_SHARE = 0.1;
const GIVE_UP_MS = 5000;

const pick = <T>(items: readonly T[]): T => items[Math.floor(Math.random() * items.length)] as T;
const octet = (): number => Math.floor(Math.random() * 256);

/** One request. Resolves to its status, or to how it ended without one. */
function request(agent: Agent, port: number): Promise<string> {
  const address = pick([
    `198.51.100.${octet() % 4}`,
    `45.${octet()}.${octet()}.${octet()}`,
    `2001:db8:${octet()}::1`,
  ]);
  const hangsUp = Math.random() < HANG_UP_SHARE;
  const signal = AbortSignal.timeout(hangsUp ? octet() % 100 : GIVE_UP_MS);
  const headers = { 'x-forwarded-for': address };
  return new Promise((resolve) => {
    get({ host: '127.0.0.1', port, path: `/${pick(ROUTES)}`, headers, agent, signal }, (response) => {
      response.resume().on('close', () => resolve(String(response.statusCode)));
    }).on('error', () => resolve(hangsUp ? 'hung up' : 'unanswered'));
  });
}

/** Sends mixed traffic to loopback for `durationMs`, and counts how the requests ended. */
export async function sendTraffic(
  ports: readonly number[],
  durationMs: number,
): Promise<Map<string, number>> {
  const agent = new Agent({ keepAlive: true });
  const endings = new Map<string, number>();
  const until = performance.now() + durationMs;
  const caller = async (): Promise<void> => {
    while (performance.now() < until) {
      const ending = await request(agent, pick(ports));
      endings.set(ending, (endings.get(ending) ?? 0) + 1);
      await sleep(10);
    }
  };
  await Promise.all(Array.from({ length: CALLERS }, caller));
  agent.destroy();
  return endings;
}

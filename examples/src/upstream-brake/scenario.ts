import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { manualClock } from 'headgate/testing';
import { createProvider } from './provider.js';
import { AGREED_LIMIT, createService } from './service.js';

/** What became of one second's requests. */
interface Second {
  providerTakes: number;
  served: number;
  refusedByProvider: number;
  refusedByBrake: number;
  /** The `RateLimit-Policy` that clients saw. */
  published: string | null;
}

async function originOf(server: Server): Promise<string> {
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Sends the agreed number of requests in each second, while the provider takes only that second's capacity. */
export async function runScenario(capacities: readonly number[]): Promise<Second[]> {
  // The requests are real; the seconds pass on a manual clock, so every run gives the same table at once.
  const clock = manualClock();
  let providerTakes = 0;
  const provider = createProvider(() => providerTakes, clock).listen(0, '127.0.0.1');
  const service = createService(await originOf(provider), clock).listen(0, '127.0.0.1');
  const url = `${await originOf(service)}/translate`;
  const seconds: Second[] = [];
  try {
    for (providerTakes of capacities) {
      const statuses: number[] = [];
      let published: string | null = null;
      while (statuses.length < AGREED_LIMIT) {
        const response = await fetch(url);
        await response.arrayBuffer();
        statuses.push(response.status);
        published = response.headers.get('ratelimit-policy');
      }
      const count = (wanted: number): number => statuses.filter((status) => status === wanted).length;
      const [served, refusedByProvider, refusedByBrake] = [count(200), count(503), count(429)];
      seconds.push({ providerTakes, served, refusedByProvider, refusedByBrake, published });
      await clock.advance('1s');
    }
  } finally {
    service.close();
    provider.close();
  }
  return seconds;
}

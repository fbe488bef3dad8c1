import assert from 'node:assert/strict';
import { ipv4, visitsToFirst } from '../load/clients.js';
import { requestOf, usedBy } from '../load/messages.js';
import type { Contestant } from '../measure/turns.js';
import { CLIENTS, LEAST_REQUESTS, open, send } from './load.js';

/** A server in another process, and what a proxy sends it for a client. */
export interface Remote {
  port: number;
  path: string;
  headersFor(address: string): Record<string, string>;
}

/** Sends one client's request, and gives the headers of the answer but for those that Node adds. */
export async function ask(
  { port, path, headersFor }: Remote,
  address: string,
): Promise<Record<string, string>> {
  const { headers } = await fetch(`http://127.0.0.1:${port}${path}`, { headers: headersFor(address) });
  return Object.fromEntries(
    [...headers].filter(([name]) => !['date', 'connection', 'keep-alive'].includes(name)),
  );
}

/** Loads the server from this thread. If it `counts`, it must have counted every request on one limit. */
export async function remoteContestant(remote: Remote, counts: boolean): Promise<Contestant> {
  await open(remote.port, (address) => requestOf(remote.headersFor(address), remote.path));
  let sent = 0;
  return {
    lanes: {
      requests(count): Promise<number> {
        sent += count;
        return send(count);
      },
    },
    least: LEAST_REQUESTS,
    async verify(): Promise<void> {
      if (!counts) return;
      const used = usedBy({ headers: await ask(remote, ipv4(0)) });
      assert.equal(used, visitsToFirst(sent, CLIENTS) + 1, 'Not every hit was counted.');
    },
  };
}

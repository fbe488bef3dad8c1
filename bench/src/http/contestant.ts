import assert from 'node:assert/strict';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createLimiter } from 'headgate';
import { redisStore } from 'headgate/redis';
import { framework } from '../apps/fastify.js';
import { connect, type Nodes, PIPELINED } from '../deciders/connect.js';
import { assertHealthy } from '../deciders/headgate.js';
import { ipv4, visitsToFirst } from '../load/clients.js';
import { Feeder } from '../load/feeder.js';
import { forwardedFor, usedBy } from '../load/messages.js';
import { type Quotas, toPolicy } from '../load/quotas.js';
import { job, Thread } from '../measure/thread.js';
import type { Contestant } from '../measure/turns.js';
import { loadPeer } from '../peers/peer.js';
import { amount } from '../settings.js';
import { CLIENTS, LEAST_REQUESTS, open, send } from './load.js';

const LOAD = require.resolve('./load.js');
/** Much of Headgate's code runs once for each batch, so V8 takes longer to optimise it than a peer's. */
const BATCH_WARM_UP_REQUESTS = amount(100_000, 0);

/** The app with no limiter. */
export const BARE = 'Bare app';

/** Fastify on a loopback port, with one limiter on Redis, and its load in a thread of its own. */
export async function httpContestant(
  name: string,
  quotas: Quotas,
  nodes: Nodes,
  prefix: string,
): Promise<Contestant> {
  const client = await connect(nodes, name.endsWith(PIPELINED));
  const limiter =
    name === 'Headgate'
      ? createLimiter({ policies: quotas.map(toPolicy), store: redisStore(client, { prefix }) })
      : undefined;
  const withoutHeadgate = (): Promise<Server> =>
    name === BARE
      ? framework.bare()
      : loadPeer('fastify', name.replace(PIPELINED, ''))(quotas, { client, prefix });
  const server = await (limiter ? framework.headgate({ limiter }) : withoutHeadgate());
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const load = new Thread();
  await load.call(job(LOAD, open, (server.address() as AddressInfo).port));
  let sent = limiter ? BATCH_WARM_UP_REQUESTS : 0;
  if (sent > 0) await load.call(job(LOAD, send, sent));
  let p99Ms = 0;
  return {
    lanes: {
      async requests(count): Promise<void> {
        sent += count;
        p99Ms = await load.call(job(LOAD, send, count));
      },
    },
    least: LEAST_REQUESTS,
    observe: async () => ({ p99Ms }),
    async verify(): Promise<void> {
      if (name === BARE) return;
      const reply = await new Feeder(server, []).probe(forwardedFor(ipv4(0)));
      assert.equal(usedBy(reply), visitsToFirst(sent, CLIENTS) + 1, 'Not every hit was counted.');
      assert(
        (await client.keys(`${prefix}*`)).length >= Math.min(sent, CLIENTS),
        'The counts are not in Redis.',
      );
      if (limiter) assertHealthy(limiter);
    },
  };
}

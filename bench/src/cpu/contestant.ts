import assert from 'node:assert/strict';
import type { Server } from 'node:http';
import { createLimiter } from 'headgate';
import { BODY, type ComparedId, loadFramework } from '../apps/framework.js';
import { assertScraped, type Metrics, WITH_METRICS, withPrometheus } from '../apps/metrics.js';
import { ipv4, ipv6, listOf, visitsToFirst } from '../load/clients.js';
import { Feeder } from '../load/feeder.js';
import { forwardedFor, type Reply, usedBy } from '../load/messages.js';
import { type Quotas, toPolicy } from '../load/quotas.js';
import { isHeadgate } from '../measure/contest.js';
import type { Contestant } from '../measure/turns.js';
import { loadPeer } from '../peers/peer.js';
import type { Traffic } from './traffic.js';

/** A second copy of the baseline in a limiter's place. It should measure zero. */
export const CONTROL = 'Control';

const CLIENTS = 1_000;
/** Node or the framework writes these for any response. */
const AUTOMATIC = ['date', 'connection', 'keep-alive', 'content-length'];

/** What a limiter's response has beyond an ordinary one. */
function addedIn({ status, headers, body }: Reply): Reply {
  const added = Object.entries(headers).filter(
    ([name]) => !AUTOMATIC.includes(name) && (status !== 200 || name !== 'content-type'),
  );
  return { status, headers: Object.fromEntries(added), body };
}

async function limited(
  id: ComparedId,
  name: string,
  quotas: Quotas,
): Promise<{ server: Server; metrics?: Metrics }> {
  if (name !== CONTROL && !isHeadgate(name)) return { server: await loadPeer(id, name)(quotas) };
  const limiter = createLimiter({ policies: quotas.map(toPolicy) });
  const metrics = name === WITH_METRICS ? await withPrometheus(limiter) : undefined;
  return { server: await loadFramework(id).headgate({ limiter }), metrics };
}

/** One limiter on one framework, beside the bare app and a middleware that only writes the same response. */
export async function cpuContestant(id: ComparedId, name: string, traffic: Traffic): Promise<Contestant> {
  const { quotas, family, status } = traffic;
  const framework = loadFramework(id);
  const request = (index: number): Buffer => forwardedFor((family === 'IPv4' ? ipv4 : ipv6)(index));
  const requests = listOf(CLIENTS, request);
  const { server, metrics } = await limited(id, name, quotas);

  // Every client has been here before and, for a row of refusals, has spent its limit.
  const feeder = new Feeder(server, requests);
  await feeder.send(CLIENTS * (status === 200 ? 1 : quotas[0].limit), 200);
  const reply = addedIn(await feeder.probe(request(1)));
  assert.equal(reply.status, status);
  assert(status === 200 ? reply.body === BODY : reply.headers['retry-after'], 'The response is incomplete.');

  const bare = new Feeder(await framework.bare(), requests);
  const mirror = new Feeder(await framework.mirror(reply), requests);
  const subject = name === CONTROL ? new Feeder(await framework.mirror(reply), requests) : feeder;
  return {
    lanes: {
      bare: (count) => bare.send(count, 200),
      headers: (count) => mirror.send(count, status),
      limiter: (count) => subject.send(count, status),
    },
    async verify(): Promise<void> {
      const mirrored = addedIn(await mirror.probe(request(1)));
      assert.deepEqual(Object.keys(mirrored.headers).sort(), Object.keys(reply.headers).sort());
      assert.equal(mirrored.body.length, reply.body.length);
      // A limiter that counted the proxy would have no room for a stranger.
      assert.equal(usedBy(await feeder.probe(request(CLIENTS))), 1, 'A new client was not counted apart.');
      if (status !== 200) return;
      const hits = visitsToFirst(feeder.sent, CLIENTS) + 1;
      assert.equal(usedBy(await feeder.probe(request(0))), hits, 'Not every hit was counted.');
      if (metrics) await assertScraped(metrics, feeder.sent);
    },
  };
}

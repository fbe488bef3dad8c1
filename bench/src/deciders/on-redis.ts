import { createLimiter, type Decision, type Policy } from 'headgate';
import { type RedisClient, redisStore } from 'headgate/redis';
import { WITH_METRICS, withPrometheus } from '../apps/metrics.js';
import { type Quota, type Quotas, toPolicy } from '../load/quotas.js';
import { exportOf, type OnRedis, type Place } from '../peers/peer.js';
import { connect, connectNodeRedis, type Nodes, PIPELINED } from './connect.js';
import { type Decider, releasing, stacked } from './decider.js';
import { headgateDecider } from './headgate.js';

type Make<Client> = (quotas: Quotas, place: Place<Client>) => Promise<Decider>;

interface Variant {
  readonly inexact?: string;
  readonly metered?: boolean;
}

function headgate(policyOf: (quota: Quota) => Policy, { inexact, metered }: Variant = {}): Make<RedisClient> {
  return async (quotas, { client, prefix }) => {
    const limiter = createLimiter({ policies: quotas.map(policyOf), store: redisStore(client, { prefix }) });
    const used: Decider['used'] = (decision) =>
      quotas[0].limit - (decision as { remaining: number }).remaining;
    const metrics = metered ? await withPrometheus(limiter) : undefined;
    return { ...headgateDecider(limiter), used, inexact, metrics } as Decider;
  };
}

/** A peer has a limiter for each quota. */
function peer<Client>(make: OnRedis<Client>): Make<Client> {
  return async (quotas, place) => {
    const placeOf = (at: number): Place<Client> => ({
      ...place,
      prefix: place.prefix && `${place.prefix}${at}`,
    });
    return stacked(await Promise.all(quotas.map((quota, at) => make(quota, placeOf(at)))));
  };
}

/** rate-limiter-flexible, where it remembers a spent key until its window ends. */
export const BLOCKS_IN_MEMORY = 'rate-limiter-flexible, inMemoryBlockOnConsumed';

const HEADGATE: Record<string, Make<RedisClient>> = {
  Headgate: headgate(toPolicy),
  [WITH_METRICS]: headgate(toPolicy, { metered: true }),
  // A bucket that refilled at the ample rate would always be full, and Redis would keep no key for it.
  'Headgate, token-bucket': headgate(
    (quota) => ({ ...toPolicy(quota), algorithm: 'token-bucket', limit: 60, burst: quota.limit }),
    { inexact: 'It refills.' },
  ),
  'Headgate, leased': headgate((quota) => ({ ...toPolicy(quota), lease: true }), {
    inexact: 'It takes units ahead.',
  }),
  'Headgate, quota': headgate(({ name, limit }) => ({ name, limit, calendar: 'month' })),
  'Headgate, permit': async (quotas, place) =>
    releasing(
      await headgate(({ name, limit }) => ({ name, limit, algorithm: 'concurrency' }))(quotas, place),
      (decision) => (decision as Decision).release(),
    ),
};

/** The ending of a contestant's name where its client is node-redis. The other peers take only ioredis. */
export const NODE_REDIS = ', node-redis';

/** Makes the peer of this name on an ioredis client. What follows a comma in the name chooses the variant. */
function peerOnIoredis(name: string): OnRedis {
  const [peerName = '', variant] = name.split(', ');
  if (name === BLOCKS_IN_MEMORY) return exportOf(peerName, 'blockingInMemory');
  return exportOf(peerName, variant === 'permit' ? 'permits' : 'onRedis');
}

/** The contestant of this name, on a client of its own. */
export async function onRedis(name: string, quotas: Quotas, nodes: Nodes, prefix?: string): Promise<Decider> {
  if (name.endsWith(NODE_REDIS)) {
    const plain = name.replace(NODE_REDIS, '');
    const make = HEADGATE[plain] ?? peer(exportOf(plain, 'onNodeRedis'));
    return make(quotas, { client: await connectNodeRedis(nodes), prefix });
  }
  const make = HEADGATE[name] ?? peer(peerOnIoredis(name));
  return make(quotas, { client: await connect(nodes, name.endsWith(PIPELINED)), prefix });
}

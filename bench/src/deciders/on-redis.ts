import assert from 'node:assert/strict';
import type { Options } from 'express-rate-limit';
import { createLimiter, type Policy } from 'headgate';
import { redisStore } from 'headgate/redis';
import { Cluster, type Redis } from 'ioredis';
import { type RedisReply, RedisStore } from 'rate-limit-redis';
import { RateLimiterRedis } from 'rate-limiter-flexible';
import { WITH_METRICS, withPrometheus } from '../apps/metrics.js';
import { type Quota, type Quotas, toPolicy } from '../load/quotas.js';
import { connect, type Nodes, PIPELINED, urlOf } from './connect.js';
import { type Decider, stacked } from './decider.js';
import { headgateDecider } from './headgate.js';
import {
  expressDecider,
  fastifyDecider,
  flexibleDecider,
  hitlimitDecider,
  koaDecider,
} from './peer-stores.js';

const FastifyStore = require('@fastify/rate-limit/store/RedisStore');
const KoaDriver = require('koa-ratelimit/limiter/redis');

interface Place {
  client: Redis | Cluster;
  /** Keeps a contestant's keys apart from the others'. Without one, it has its default. */
  prefix: string | undefined;
}

type Make = (quotas: Quotas, place: Place) => Decider | Promise<Decider>;

function headgate(
  policyOf: (quota: Quota) => Policy,
  { inexact, metered }: { inexact?: string; metered?: boolean } = {},
): Make {
  return async (quotas, { client, prefix }) => {
    const limiter = createLimiter({ policies: quotas.map(policyOf), store: redisStore(client, { prefix }) });
    const used: Decider['used'] = (decision) =>
      quotas[0].limit - (decision as { remaining: number }).remaining;
    const metrics = metered ? await withPrometheus(limiter) : undefined;
    return { ...headgateDecider(limiter), used, inexact, metrics } as Decider;
  };
}

/** A peer has a limiter for each quota. */
function peer(make: (quota: Quota, place: Place) => Decider | Promise<Decider>): Make {
  return async (quotas, place) => {
    const placeOf = (at: number): Place => ({ ...place, prefix: place.prefix && `${place.prefix}${at}` });
    return stacked(await Promise.all(quotas.map((quota, at) => make(quota, placeOf(at)))));
  };
}

function flexible(blocksInMemory: boolean): Make {
  return peer(({ limit, windowMs }, { client, prefix }) =>
    flexibleDecider(
      new RateLimiterRedis({
        storeClient: client,
        keyPrefix: prefix,
        points: limit,
        duration: windowMs / 1_000,
        inMemoryBlockOnConsumed: blocksInMemory ? limit : 0,
      }),
    ),
  );
}

/** rate-limiter-flexible, where it remembers a spent key until its window ends. */
export const BLOCKS_IN_MEMORY = 'rate-limiter-flexible, inMemoryBlockOnConsumed';

const ON_REDIS: Record<string, Make> = {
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
  'rate-limiter-flexible': flexible(false),
  [BLOCKS_IN_MEMORY]: flexible(true),
  'rate-limit-redis': peer(async (quota, { client, prefix }) => {
    // It loads its script once, and every node of a Cluster needs it.
    const sendCommand = (name: string, ...args: string[]): Promise<RedisReply> =>
      (name === 'SCRIPT' && client instanceof Cluster
        ? Promise.all(client.nodes('master').map((node) => node.call(name, ...args))).then(([sha]) => sha)
        : client.call(name, ...args)) as Promise<RedisReply>;
    const store = new RedisStore({ sendCommand, prefix });
    await store.init({ windowMs: quota.windowMs } as Options);
    return expressDecider(store, quota);
  }),
  '@fastify/rate-limit': peer((quota, { client, prefix }) =>
    fastifyDecider(new FastifyStore(false, false, client, prefix), quota),
  ),
  'koa-ratelimit': peer((quota, { client, prefix }) => {
    const driver = new KoaDriver({
      db: client,
      max: quota.limit,
      duration: quota.windowMs,
      namespace: prefix,
    });
    return { ...koaDecider((id) => driver.get({ id }), quota), inexact: 'Hits at one instant count once.' };
  }),
  hitlimit: peer(async (quota, { client, prefix }) => {
    const { redisStore } = await import('@joint-ops/hitlimit/stores/redis');
    return hitlimitDecider(redisStore({ url: urlOf(client), keyPrefix: prefix }), quota);
  }),
};

/** The contestant of this name, on a client of its own. */
export async function onRedis(name: string, quotas: Quotas, nodes: Nodes, prefix?: string): Promise<Decider> {
  const make = ON_REDIS[name.replace(PIPELINED, '')];
  assert(make, `There is no contestant '${name}'.`);
  return make(quotas, { client: await connect(nodes, name.endsWith(PIPELINED)), prefix });
}

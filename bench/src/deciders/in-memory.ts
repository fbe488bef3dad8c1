import { MemoryStore, type Options } from 'express-rate-limit';
import { createLimiter, memoryStore } from 'headgate';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { type Quota, toPolicy } from '../load/quotas.js';
import type { Decider } from './decider.js';
import { headgateDecider } from './headgate.js';
import {
  expressDecider,
  fastifyDecider,
  flexibleDecider,
  hitlimitDecider,
  koaDecider,
} from './peer-stores.js';

const FastifyStore = require('@fastify/rate-limit/store/LocalStore');
const KoaDriver = require('koa-ratelimit/limiter/memory');

/** Makes a contestant. One that has a bound holds `maxKeys`. */
type Make = (quota: Quota, maxKeys: number) => Decider | Promise<Decider>;

const headgate =
  (sync: boolean): Make =>
  (quota, maxKeys) =>
    headgateDecider(createLimiter({ policies: toPolicy(quota), store: memoryStore({ maxKeys }) }), sync);

/** Every contestant that counts in this process's memory. */
export const IN_MEMORY: Record<string, Make> = {
  Headgate: headgate(false),
  'Headgate, consumeSync': headgate(true),
  // With no prefix it looks the caller's own string up, and builds none.
  'rate-limiter-flexible': ({ limit, windowMs }) =>
    flexibleDecider(new RateLimiterMemory({ points: limit, duration: windowMs / 1_000, keyPrefix: '' })),
  'express-rate-limit': (quota) => {
    const store = new MemoryStore();
    store.init({ windowMs: quota.windowMs } as Options);
    return expressDecider(store, quota);
  },
  '@fastify/rate-limit': (quota, maxKeys) => fastifyDecider(new FastifyStore(false, false, maxKeys), quota),
  'koa-ratelimit': (quota) => {
    const db = new Map();
    return koaDecider(
      (id) => new KoaDriver({ id, db, max: quota.limit, duration: quota.windowMs }).get(),
      quota,
    );
  },
  hitlimit: async (quota) =>
    hitlimitDecider((await import('@joint-ops/hitlimit/stores/memory')).memoryStore(), quota),
};

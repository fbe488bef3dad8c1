import type { Middleware } from 'koa';
import { type Decider, decider } from '../deciders/decider.js';
import type { Quota } from '../load/quotas.js';
import { type Apps, type InMemory, type OnRedis, REFUSAL } from './peer.js';

const rateLimit: (options: Record<string, unknown>) => Middleware = require('koa-ratelimit');
const MemoryDriver = require('koa-ratelimit/limiter/memory');
const RedisDriver = require('koa-ratelimit/limiter/redis');

export const apps: Apps = {
  koa: async (quotas) =>
    (await import('../apps/koa.js')).serve(
      quotas.map(({ limit, windowMs }, at) =>
        rateLimit({
          driver: 'memory',
          db: new Map(),
          max: limit,
          duration: windowMs,
          headers: { total: 'ratelimit-limit', remaining: 'ratelimit-remaining', reset: 'ratelimit-reset' },
          disableHeader: at > 0,
          errorMessage: REFUSAL,
        }),
      ),
    ),
};

/** A driver of koa-ratelimit. `remaining` is from before the hit. */
function koaDecider(get: (key: string) => Promise<{ remaining: number }>, { limit }: Quota): Decider {
  return decider({
    decide: get,
    admits: ({ remaining }) => remaining > 0,
    used: ({ remaining }) => limit - remaining + 1,
  });
}

export const inMemory: InMemory = (quota) => {
  const db = new Map();
  return koaDecider(
    (id) => new MemoryDriver({ id, db, max: quota.limit, duration: quota.windowMs }).get(),
    quota,
  );
};

export const onRedis: OnRedis = (quota, { client, prefix }) => {
  const driver = new RedisDriver({
    db: client,
    max: quota.limit,
    duration: quota.windowMs,
    namespace: prefix,
  });
  return { ...koaDecider((id) => driver.get({ id }), quota), inexact: 'Hits at one instant count once.' };
};

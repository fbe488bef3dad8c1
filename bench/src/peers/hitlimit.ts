import { urlOf } from '../deciders/connect.js';
import { hitlimitDecider } from '../deciders/peer-stores.js';
import type { Apps, InMemory, OnRedis } from './peer.js';

/** With its own key and memory store, hitlimit takes its synchronous path. */
export const apps: Apps = {
  async express(quotas) {
    const { serve } = await import('../apps/express.js');
    const { hitlimit } = await import('@joint-ops/hitlimit');
    return serve(
      quotas.map(({ limit, windowMs }, at) =>
        hitlimit({ limit, window: windowMs, headers: { standard: at === 0, legacy: false } }),
      ),
    );
  },

  async fastify(quotas, shared) {
    const { serve } = await import('../apps/fastify.js');
    return serve(async (app) => {
      const { hitlimit } = await import('@joint-ops/hitlimit/fastify');
      const { redisStore } = await import('@joint-ops/hitlimit/stores/redis');
      for (const [at, { name, limit, windowMs }] of quotas.entries()) {
        await app.register(hitlimit, {
          limit,
          window: windowMs,
          headers: { standard: at === 0, legacy: false },
          // Its default admits when Redis fails, which would pass for speed.
          onStoreError: () => 'deny',
          store: shared && redisStore({ url: urlOf(shared.client), keyPrefix: shared.prefix + name }),
        });
      }
    });
  },
};

export const inMemory: InMemory = async (quota) =>
  hitlimitDecider((await import('@joint-ops/hitlimit/stores/memory')).memoryStore(), quota);

export const onRedis: OnRedis = async (quota, { client, prefix }) => {
  const { redisStore } = await import('@joint-ops/hitlimit/stores/redis');
  return hitlimitDecider(redisStore({ url: urlOf(client), keyPrefix: prefix }), quota);
};

import type { FastifyPluginAsync } from 'fastify';
import { type Decider, decider } from '../deciders/decider.js';
import type { Quota } from '../load/quotas.js';
import { type Apps, type InMemory, type OnRedis, REFUSAL } from './peer.js';

// Its types give `config.rateLimit` another meaning than Headgate's do, so one program cannot hold both.
const rateLimit: FastifyPluginAsync<Record<string, unknown>> = require('@fastify/rate-limit');
const LocalStore = require('@fastify/rate-limit/store/LocalStore');
const RedisStore = require('@fastify/rate-limit/store/RedisStore');

const SILENT = { 'ratelimit-limit': false, 'ratelimit-remaining': false, 'ratelimit-reset': false };
/** It throws what its builder gives, and a plain object saves it a stack trace. */
const THROWN = { statusCode: 429, message: REFUSAL };

export const apps: Apps = {
  fastify: async (quotas, shared) =>
    (await import('../apps/fastify.js')).serve(async (app) => {
      for (const [at, { name, limit, windowMs }] of quotas.entries()) {
        await app.register(rateLimit, {
          max: limit,
          timeWindow: windowMs,
          cache: 1_000_000,
          ipv6Subnet: 56,
          enableDraftSpec: true,
          addHeadersOnExceeding: at === 0 ? {} : SILENT,
          errorResponseBuilder: () => THROWN,
          ...(shared && { redis: shared.client, nameSpace: shared.prefix + name }),
        });
      }
    }),
};

type Count = { current: number };
interface FastifyStore {
  incr(key: string, done: (error: Error | null, count: Count) => void, windowMs: number, limit: number): void;
}

/** A store of @fastify/rate-limit, in a promise as its plugin has it. */
function fastifyDecider(store: FastifyStore, { limit, windowMs }: Quota): Decider {
  return decider({
    decide: (key) =>
      new Promise<Count>((resolve, reject) => {
        store.incr(key, (error, count) => (error ? reject(error) : resolve(count)), windowMs, limit);
      }),
    admits: ({ current }) => current <= limit,
    used: ({ current }) => current,
  });
}

export const inMemory: InMemory = (quota, maxKeys) =>
  fastifyDecider(new LocalStore(false, false, maxKeys), quota);

export const onRedis: OnRedis = (quota, { client, prefix }) =>
  fastifyDecider(new RedisStore(false, false, client, prefix), quota);

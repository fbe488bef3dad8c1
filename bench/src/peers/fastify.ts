import type { FastifyPluginAsync, FastifyReply } from 'fastify';
import { serve } from '../apps/fastify.js';
import { urlOf } from '../deciders/connect.js';
import { flexible, REFUSAL } from './flexible.js';
import type { Peer } from './peer.js';

// Its types give `config.rateLimit` another meaning than Headgate's do, so one program cannot hold both.
const rateLimit: FastifyPluginAsync<Record<string, unknown>> = require('@fastify/rate-limit');

const SILENT = { 'ratelimit-limit': false, 'ratelimit-remaining': false, 'ratelimit-reset': false };
/** It throws what its builder gives, and a plain object saves it a stack trace. */
const THROWN = { statusCode: 429, message: REFUSAL };

/** The peers on Fastify. */
export const peers: Record<string, Peer> = {
  '@fastify/rate-limit': (quotas, shared) =>
    serve(async (app) => {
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

  // With its own key and store, it takes its synchronous path.
  hitlimit: (quotas, shared) =>
    serve(async (app) => {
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
    }),

  'rate-limiter-flexible': (quotas, shared) =>
    serve((app) => {
      const limiter = flexible<FastifyReply>(
        quotas,
        (reply, name, value) => reply.header(name, value),
        shared,
      );
      app.addHook('onRequest', (request, reply, done) => {
        limiter.consume(request.ip).then(
          (result) => {
            limiter.admit(reply, result);
            done();
          },
          (rejection) => {
            limiter.refuse(reply, rejection);
            reply.code(429).send(REFUSAL);
          },
        );
      });
    }),
};

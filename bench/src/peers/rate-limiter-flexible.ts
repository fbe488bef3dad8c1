import type { RequestHandler, Response } from 'express';
import type { FastifyReply } from 'fastify';
import type { Context, Middleware } from 'koa';
import { RateLimiterMemory, RateLimiterRedis, type RateLimiterRes } from 'rate-limiter-flexible';
import { releasing } from '../deciders/decider.js';
import { flexibleDecider } from '../deciders/peer-stores.js';
import type { Quota, Quotas } from '../load/quotas.js';
import { type Apps, type InMemory, type OnRedis, type Place, REFUSAL, type Shared } from './peer.js';

/** With no prefix it looks the caller's own string up, and builds none. */
function memoryLimiter({ limit, windowMs }: Quota): RateLimiterMemory {
  return new RateLimiterMemory({ points: limit, duration: windowMs / 1_000, keyPrefix: '' });
}

function redisLimiter(
  { limit, windowMs }: Quota,
  { client, prefix }: Place<unknown>,
  more = {},
): RateLimiterRedis {
  const options = { points: limit, duration: windowMs / 1_000, ...more };
  return new RateLimiterRedis({ ...options, storeClient: client, keyPrefix: prefix });
}

export const inMemory: InMemory = (quota) => flexibleDecider(memoryLimiter(quota));

export const onRedis: OnRedis = (quota, place) => flexibleDecider(redisLimiter(quota, place));

export const onNodeRedis: OnRedis<unknown> = (quota, place) =>
  flexibleDecider(redisLimiter(quota, place, { useRedisPackage: true }));

export const blockingInMemory: OnRedis = (quota, place) =>
  flexibleDecider(redisLimiter(quota, place, { inMemoryBlockOnConsumed: quota.limit }));

export const permits: OnRedis = (quota, place) => {
  const limiter = redisLimiter(quota, place);
  return releasing(flexibleDecider(limiter), (_answer, key) => limiter.reward(key));
};

/** rate-limiter-flexible has no middleware. This is what the least of one needs, on any framework. */
interface Flexible<Res> {
  /** Rejects with the result to refuse. */
  consume(key: string): Promise<RateLimiterRes>;
  /** Writes the draft 6 headers. */
  admit(res: Res, result: RateLimiterRes): void;
  /** Writes those, and `Retry-After`. Throws a rejection that is a failure. */
  refuse(res: Res, rejection: RateLimiterRes | Error): void;
}

/** A stack of rate-limiter-flexible's limiters. */
function flexible<Res>(
  quotas: Quotas,
  setHeader: (res: Res, name: string, value: string) => unknown,
  shared?: Shared,
): Flexible<Res> {
  const limiters = quotas.map((quota) =>
    shared ? redisLimiter(quota, { ...shared, prefix: shared.prefix + quota.name }) : memoryLimiter(quota),
  );
  const first = limiters[0] as RateLimiterMemory;
  const limit = String(quotas[0].limit);
  const policy = quotas.map((quota) => `${quota.limit};w=${quota.windowMs / 1_000}`).join(', ');
  const admit = (res: Res, result: RateLimiterRes): void => {
    setHeader(res, 'ratelimit-limit', limit);
    setHeader(res, 'ratelimit-remaining', `${result.remainingPoints}`);
    setHeader(res, 'ratelimit-reset', `${Math.ceil(result.msBeforeNext / 1_000)}`);
    setHeader(res, 'ratelimit-policy', policy);
  };
  return {
    consume:
      limiters.length === 1
        ? (key) => first.consume(key)
        : (key) =>
            Promise.all(limiters.map((each) => each.consume(key))).then((all) => all[0] as RateLimiterRes),
    admit,
    refuse(res, rejection): void {
      if (rejection instanceof Error) throw rejection;
      admit(res, rejection);
      setHeader(res, 'retry-after', `${Math.ceil(rejection.msBeforeNext / 1_000)}`);
    },
  };
}

export const apps: Apps = {
  async express(quotas) {
    const { serve } = await import('../apps/express.js');
    const limiter = flexible<Response>(quotas, (res, name, value) => res.setHeader(name, value));
    const middleware: RequestHandler = (req, res, next) => {
      limiter.consume(req.ip ?? '').then(
        (result) => {
          limiter.admit(res, result);
          next();
        },
        (rejection) => {
          limiter.refuse(res, rejection);
          res.status(429).end(REFUSAL);
        },
      );
    };
    return serve([middleware]);
  },

  async fastify(quotas, shared) {
    const { serve } = await import('../apps/fastify.js');
    return serve((app) => {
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
    });
  },

  async koa(quotas) {
    const { serve } = await import('../apps/koa.js');
    const limiter = flexible<Context>(quotas, (ctx, name, value) => ctx.res.setHeader(name, value));
    const middleware: Middleware = (ctx, next) =>
      limiter.consume(ctx.ip).then(
        (result) => {
          limiter.admit(ctx, result);
          return next();
        },
        (rejection) => {
          limiter.refuse(ctx, rejection);
          ctx.status = 429;
          ctx.body = REFUSAL;
        },
      );
    return serve([middleware]);
  },
};

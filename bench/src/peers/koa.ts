import type { Context, Middleware } from 'koa';
import { serve } from '../apps/koa.js';
import { flexible, REFUSAL } from './flexible.js';
import type { Peer } from './peer.js';

const rateLimit: (options: Record<string, unknown>) => Middleware = require('koa-ratelimit');

/** The peers on Koa. */
export const peers: Record<string, Peer> = {
  'koa-ratelimit': (quotas) =>
    serve(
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

  'rate-limiter-flexible'(quotas) {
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

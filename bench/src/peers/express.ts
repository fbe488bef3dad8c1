import type { RequestHandler, Response } from 'express';
import { rateLimit } from 'express-rate-limit';
import { serve } from '../apps/express.js';
import { flexible, REFUSAL } from './flexible.js';
import type { Peer } from './peer.js';

/** The peers on Express. */
export const peers: Record<string, Peer> = {
  'express-rate-limit': (quotas) =>
    serve(
      quotas.map(({ limit, windowMs }, at) =>
        rateLimit({
          limit,
          windowMs,
          standardHeaders: at === 0 && 'draft-6',
          legacyHeaders: false,
          validate: false,
          handler: (_req, res) => res.status(429).end(REFUSAL),
        }),
      ),
    ),

  // With its own key and store, it takes its synchronous path.
  async hitlimit(quotas) {
    const { hitlimit } = await import('@joint-ops/hitlimit');
    return serve(
      quotas.map(({ limit, windowMs }, at) =>
        hitlimit({ limit, window: windowMs, headers: { standard: at === 0, legacy: false } }),
      ),
    );
  },

  'rate-limiter-flexible'(quotas) {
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
};

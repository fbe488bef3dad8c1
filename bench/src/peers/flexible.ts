import { RateLimiterMemory, RateLimiterRedis, type RateLimiterRes } from 'rate-limiter-flexible';
import type { Quotas } from '../load/quotas.js';
import type { Shared } from './peer.js';

/** The body of a refusal, for peers that leave it to the app. */
export const REFUSAL = 'Too Many Requests';

/** rate-limiter-flexible has no middleware. This is what the least of one needs, on any framework. */
export interface Flexible<Res> {
  /** Rejects with the result to refuse. */
  consume(key: string): Promise<RateLimiterRes>;
  /** Writes the draft 6 headers. */
  admit(res: Res, result: RateLimiterRes): void;
  /** Writes those, and `Retry-After`. Throws a rejection that is a failure. */
  refuse(res: Res, rejection: RateLimiterRes | Error): void;
}

/** A stack of rate-limiter-flexible's limiters. */
export function flexible<Res>(
  quotas: Quotas,
  setHeader: (res: Res, name: string, value: string) => unknown,
  shared?: Shared,
): Flexible<Res> {
  const limiters = quotas.map(({ name, limit, windowMs }) => {
    const options = { points: limit, duration: windowMs / 1_000 };
    return shared
      ? new RateLimiterRedis({ ...options, storeClient: shared.client, keyPrefix: shared.prefix + name })
      : new RateLimiterMemory({ ...options, keyPrefix: '' });
  });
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

import { MemoryStore, type Options, rateLimit } from 'express-rate-limit';
import { type Decider, decider } from '../deciders/decider.js';
import type { Quota } from '../load/quotas.js';
import { type Apps, type InMemory, REFUSAL } from './peer.js';

export const apps: Apps = {
  express: async (quotas) =>
    (await import('../apps/express.js')).serve(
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
};

/** A store of express-rate-limit, asked as its middleware asks it. */
export function expressDecider(
  store: { increment(key: string): Promise<{ totalHits: number }> },
  { limit }: Quota,
): Decider {
  return decider({
    decide: (key) => store.increment(key),
    admits: ({ totalHits }) => totalHits <= limit,
    used: ({ totalHits }) => totalHits,
  });
}

export const inMemory: InMemory = (quota) => {
  const store = new MemoryStore();
  store.init({ windowMs: quota.windowMs } as Options);
  return expressDecider(store, quota);
};

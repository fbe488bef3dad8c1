import express, { type Express } from 'express';
import type { Clock } from 'headgate';
import { rateLimit } from 'headgate/express';

/** A fake provider that takes `capacity()` calls a second, and answers the rest with 429. */
export function createProvider(capacity: () => number, clock: Clock): Express {
  return express()
    .use(rateLimit({ by: 'global', limit: capacity, window: '1s' }, { clock }))
    .get('/', (_req, res) => res.json({ translation: 'hallo' }));
}

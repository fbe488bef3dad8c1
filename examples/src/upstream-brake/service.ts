import express, { type Express } from 'express';
import type { Clock } from 'headgate';
import { rateLimit } from 'headgate/express';
import { UpstreamBrake } from './brake.js';

/** What the provider's contract allows a second. */
export const AGREED_LIMIT = 20;

/** A service that calls a provider for each request, and slows down when the provider says so. */
export function createService(providerUrl: string, clock: Clock): Express {
  const limit = rateLimit(
    { name: 'provider', by: 'global', limit: AGREED_LIMIT, window: '1s', hidden: false },
    { clock },
  );
  const brake = new UpstreamBrake(limit.limiter, 'provider', clock);
  return express().get('/translate', limit, async (_req, res) => {
    const upstream = await fetch(providerUrl, { signal: AbortSignal.timeout(5000) });
    const body = await upstream.text();
    if (upstream.status === 429) {
      // With a shared store this fails in an outage, which is no reason to fail the request.
      await brake.pull(upstream.headers.get('retry-after')).catch(console.error);
      res.set('retry-after', '1').sendStatus(503);
    } else if (upstream.ok) res.type('json').send(body);
    else res.sendStatus(502);
  });
}

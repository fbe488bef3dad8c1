import express, { type Express, type Request } from 'express';
import type { Policy } from 'headgate';
import { expressAdmin } from 'headgate/admin';
import { rateLimit } from 'headgate/express';

/** How many requests to /hello one address gets in a minute. */
export const HELLO_LIMIT = 5;

/** Stands in for the table of API keys that a real service has. */
const CUSTOMERS = new Map([
  ['key-shop', { tenant: 'shop', plan: 'pro' }],
  ['key-blog', { tenant: 'blog' }],
  ['key-importer', { tenant: 'importer' }],
]);

const tenants = { when: { tenant: true }, by: 'tenant' } as const;
const policies: Policy[] = [
  { name: 'anonymous', when: { tenant: false }, by: 'ip', limit: 20, window: '5s' },
  { name: 'tenant', ...tenants, algorithm: 'token-bucket', limit: { default: 10, pro: 50 }, window: '1s' },
  { name: 'tenant-stricter', ...tenants, algorithm: 'gcra', limit: 6, window: '1s', shadow: true },
  { name: 'monthly', ...tenants, limit: { default: 50_000, pro: 1_000_000 }, calendar: 'month' },
  { name: 'search', scope: 'route', by: 'ip', algorithm: 'gcra', limit: 1, window: '1s', rollout: 0.5 },
  { name: 'login', scope: 'route', by: 'ip', limit: 5, window: '20s', ban: { after: 5, for: '30s' } },
  { name: 'hello', scope: 'route', by: 'ip', limit: HELLO_LIMIT, window: '1m' },
];

/**
 * Enough for a demo that listens on loopback only: it turns away a web page that has pointed its own name
 * at 127.0.0.1. A real service checks who is logged in.
 */
function isLocal(req: Request): boolean {
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(req.headers.host ?? '');
}

/** A small API, with the dashboard at /admin. */
export function createApp(): Express {
  const limit = rateLimit(policies, {
    // The synthetic traffic plays many clients, through X-Forwarded-For.
    trustProxy: 'loopback',
    detect: true,
    apiKey: { verify: (key) => CUSTOMERS.get(key) },
  });
  const app = express();
  app.use('/admin', expressAdmin({ limiter: limit.limiter, authorize: isLocal }));
  app.use(limit);
  app.get('/hello', limit.route({ policies: ['hello'] }), (_req, res) => res.json({ hello: 'world' }));
  app.get('/products', (_req, res) => res.json([]));
  app.get('/search', limit.route({ policies: ['search'] }), (_req, res) => res.json([]));
  app.post('/login', limit.route({ policies: ['login'] }), (_req, res) => res.sendStatus(401));
  return app;
}

import fastifyRateLimit from '@fastify/rate-limit';
import express from 'express';
import { rateLimit as expressRateLimit } from 'express-rate-limit';
import Fastify from 'fastify';
import { rateLimit } from 'headgate/express';
import { serve } from './serve.js';

/** An Express app that answers 'ok' behind the middleware. */
export const behind = (middleware) => express().use(middleware, (_, res) => res.end('ok'));

const onExpress = (standardHeaders) => (limit, windowMs) =>
  behind(expressRateLimit({ limit, windowMs, standardHeaders, legacyHeaders: !standardHeaders }));

const onFastify = (enableDraftSpec) => async (max, timeWindow) => {
  const app = Fastify();
  await app.register(fastifyRateLimit, { max, timeWindow, enableDraftSpec });
  await app.get('/', () => 'ok').ready();
  return app.routing;
};

/** Follows a fake clock as well as the real one. */
export const clock = { now: () => Date.now() };

const onHeadgate = (headers) => (limit, window) =>
  behind(rateLimit({ name: 'api', limit, window }, { headers, clock }));

/** Each limiter in each of its dialects, as a function from a limit and a window to a request listener. */
export const LIMITERS = {
  'express-rate-limit, X-RateLimit': onExpress(false),
  'express-rate-limit, draft-6': onExpress('draft-6'),
  'express-rate-limit, draft-7': onExpress('draft-7'),
  'express-rate-limit, draft-8': onExpress('draft-8'),
  '@fastify/rate-limit, X-RateLimit': onFastify(false),
  '@fastify/rate-limit, draft': onFastify(true),
  'Headgate, draft-6': onHeadgate('draft-6'),
  'Headgate, draft-10': onHeadgate('draft-10'),
  'Headgate, x-ratelimit': onHeadgate('x-ratelimit'),
};

/** Serves one of the limiters, and counts the requests that reach it. */
export async function serveLimited(name, limit, windowMs) {
  const listener = await LIMITERS[name](limit, windowMs);
  const server = { url: '', requests: 0 };
  server.url = await serve((req, res) => {
    server.requests++;
    // Node's own Date header does not follow a fake clock.
    res.setHeader('Date', new Date().toUTCString());
    listener(req, res);
  });
  return server;
}

import type { IncomingHttpHeaders, Server } from 'node:http';
import type { Limiter, Policy } from 'headgate';
import type { HttpOptions } from 'headgate/adapter';
import { PROXY } from '../load/clients.js';
import type { Reply } from '../load/messages.js';

/** The frameworks, by the name of their module. */
export const FRAMEWORKS = { express: 'Express', fastify: 'Fastify', koa: 'Koa' };
/** A framework's module. */
export type FrameworkId = keyof typeof FRAMEWORKS;

/** Every adapter, by the name of its module. */
export const ADAPTERS = { ...FRAMEWORKS, hono: 'Hono', fetch: 'fetch', node: 'node:http', nest: 'NestJS' };
export type AdapterId = keyof typeof ADAPTERS;

/** The apps on which Headgate is compared with peers. `nest` runs on Fastify. */
export type ComparedId = FrameworkId | 'hono' | 'nest' | 'nest-express';

/** What every handler answers. */
export const BODY = 'ok';

/** The path whose handler answers a tick later, so that requests overlap. On Koa, every handler does. */
export const LATER = '/later';

/** Headgate's options, less those that belong to the limiter. Callbacks see what all requests have. */
export type Options = HttpOptions<{ headers: IncomingHttpHeaders }>;

/** An app with Headgate in front. */
export interface Guarded {
  limiter: Limiter;
  options?: Options | undefined;
  /** A policy for each of the routes `/0`, `/1` and so on. Without them, the app answers `/`. */
  routes?: readonly Policy[] | undefined;
  /** Puts those policies on controller methods, with `@RateLimit`. */
  decorated?: boolean | undefined;
}

/** The same small app, built on one adapter. No server listens. Only `FRAMEWORKS` have numbered routes. */
export interface Adapter {
  /** With no middleware, and this many numbered routes. */
  bare(routes?: number): Promise<Server>;
  /** With Headgate. */
  headgate(guarded: Guarded): Promise<Server>;
}

/** An adapter on which Headgate is compared with peers. */
export interface Framework extends Adapter {
  /** With a middleware that only writes these headers and, for a refusal, this status and body. */
  mirror(reply: Reply): Promise<Server>;
}

/** Loads the apps of one adapter, and of no other. */
export function loadFramework(id: ComparedId): Framework;
export function loadFramework(id: AdapterId): Adapter;
export function loadFramework(id: AdapterId | ComparedId): Adapter {
  return require(`./${id}.js`).framework;
}

/** The cheapest safe proxy setting of Express and Fastify. A list of addresses makes them parse each hop. */
export function isProxy(address: string): boolean {
  return address === PROXY;
}

/** Headgate's options behind the proxy. */
export function behindProxy(options: Options | undefined): Options {
  return { trustProxy: [PROXY], ...options };
}

/** The same options for an adapter whose requests are not Node's. `identify` sees the `X-User` header alone. */
export function behindProxyOnWeb<Req>(
  options: Options | undefined,
  userOf: (request: Req) => string | undefined,
) {
  const { identify, trustProxy, apiKey, block, headers } = behindProxy(options);
  return {
    trustProxy,
    block,
    headers,
    apiKey: apiKey as HttpOptions<Req>['apiKey'],
    identify: identify && ((request: Req) => identify({ headers: { 'x-user': userOf(request) } }, undefined)),
  };
}

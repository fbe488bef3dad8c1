import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Framework, ProxySetting, Visit } from 'headgate/adapter';
import { groupHeaders } from 'headgate/internal';

export const VISIT = Symbol('headgate.visit');
export const REPLY = Symbol('headgate.reply');
export type Visited = FastifyRequest & { [VISIT]?: Visit; [REPLY]?: FastifyReply };

const OWN_HEADER = /^(?:(?:x-)?ratelimit|access-control-expose-headers$)/;

/**
 * Fastify keeps a reply's headers until it sends the reply itself, and passes them to `writeHead` then. A handler that
 * writes to `reply.raw`, as after `hijack`, would send none of them, so here they are copied to the raw response.
 */
function writeHead(reply: FastifyReply, original: (...args: never) => unknown, ...args: unknown[]): unknown {
  const { raw } = reply;
  const given = args[1] as Record<string, unknown> | undefined;
  if ((given?.['ratelimit-limit'] ?? given?.ratelimit ?? given?.['x-ratelimit-limit']) !== undefined)
    return original.apply(raw, args as never);
  for (const [name, value] of Object.entries(reply.getHeaders()))
    if (value !== undefined && OWN_HEADER.test(name) && !raw.headersSent) raw.setHeader(name, value);
  return original.apply(raw, args.map(groupHeaders) as never);
}

/** Tells the core how to read and write Fastify's requests and replies. */
export const fastify: Framework<Visited, FastifyReply> = {
  rawRequest: (request) => request.raw,
  rawResponse: (reply) => reply.raw,
  user: (request) => (request as { user?: unknown }).user,
  proxyOwner: (request) => request.server,

  /**
   * Fastify does not expose its `trustProxy` setting. When that is on, requests have an `ips` getter that reads only
   * `this.raw`, so a chain is tested by calling the getter on a made-up request.
   */
  proxySetting(request): ProxySetting | undefined {
    if (!('ips' in request)) return undefined;
    const prototype = Object.getPrototypeOf(request);
    const test = ([peer, ...hops]: readonly string[]): boolean => {
      const headers = { 'x-forwarded-for': ['192.0.2.1', ...hops.toReversed()].join() };
      const ips: string[] | undefined = Reflect.get(prototype, 'ips', {
        raw: { socket: { remoteAddress: peer }, headers },
      });
      return ips?.length === hops.length + 2;
    };
    return { test };
  },

  requestId: (request) => request.id,
  visit: (request) => request[VISIT],

  keep(request, reply, visit): void {
    request[VISIT] = visit;
    request[REPLY] = reply;
    request.rateLimit = visit.decision;
    reply.raw.writeHead = writeHead.bind(undefined, reply, reply.raw.writeHead) as never;
  },

  /** Fastify drops a stream that is sent to a cancelled HTTP/2 request, and never ends the response. */
  watch(reply, visit): void {
    const { send } = reply;
    reply.send = (...payload): FastifyReply => {
      visit.onHandled?.('returned');
      return send.apply(reply, payload);
    };
  },

  answered: (reply) => reply.raw.headersSent,
  getHeader: (reply, name) => reply.getHeader(name),
  setHeader: (reply, name, value) => reply.header(name, value),
};

/**
 * Gives a route's pattern without a trailing slash, because Fastify adds a HEAD route for a prefix's root both with
 * and without one.
 */
export function patternOf(url: string | undefined): string | undefined {
  return url !== '/' && url?.endsWith('/') ? url.slice(0, -1) : url;
}

/** What Fastify keeps for a route. */
interface Context {
  readonly config: object;
  preHandler?: unknown[] | null;
}

let contextKey: symbol | undefined;

/**
 * Finds the route's context under Fastify's private symbol. The symbol is looked up again when the cached one fails,
 * since a process may have two copies of Fastify.
 */
function contextOf(request: FastifyRequest): Context | undefined {
  const fields = request as unknown as Record<symbol, Context | undefined>;
  const known = contextKey && fields[contextKey];
  if (known !== undefined) return known;
  contextKey = Object.getOwnPropertySymbols(request).find(
    ({ description }) => description === 'fastify.context',
  );
  return contextKey && fields[contextKey];
}

/**
 * Gives the `config` of the request's route. The public `routeOptions` builds an object of twelve fields on each
 * read.
 */
export function configOf(request: FastifyRequest): object {
  return (contextOf(request) ?? request.routeOptions).config;
}

/**
 * Adds a hook after the `preHandler`s of the request's own route. Fastify has no public way to reach a route
 * that was declared before the plugin loaded, which is every route when `register` is not awaited.
 */
export function appendPreHandler(request: FastifyRequest, hook: unknown): void {
  const context = contextOf(request);
  if (context?.preHandler === undefined) {
    throw new Error('Headgate cannot reach this route. Declare it after `await app.register(rateLimit, …)`.');
  }
  context.preHandler = [...(context.preHandler ?? []), hook];
}

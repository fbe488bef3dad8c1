import { format } from 'node:util';
import type { Framework, ProxySetting, Visit } from 'headgate/adapter';
import type { Context } from 'koa';

export const VISIT = Symbol('headgate.visit');
export type Visited = Context & { [VISIT]?: Visit };

const OWN_HEADER = /^(?:(?:x-)?ratelimit|retry-after$|access-control-expose-headers$)/;

/** Koa wipes all headers when it answers an error, except those on the error itself. */
function keepHeadersOnError(this: Visited, thrown: unknown): void {
  if (thrown === null || thrown === undefined) return;
  const error = thrown instanceof Error ? thrown : new Error(format('non-error thrown: %j', thrown));
  const refused = this[VISIT]?.decision.allowed === false;
  const kept = Object.entries(this.res.getHeaders()).filter(
    ([name]) => OWN_HEADER.test(name) || (refused && name === 'cache-control'),
  );
  const given = Object.getOwnPropertyDescriptor(error, 'headers');
  const value = { ...Object.fromEntries(kept), ...(error as { headers?: object }).headers };
  Reflect.defineProperty(error, 'headers', { value, configurable: true, writable: true });
  try {
    this.app.context.onerror.call(this, error);
  } finally {
    // One error object may be thrown at many clients, so it must not keep this one's figures.
    if (given) Reflect.defineProperty(error, 'headers', given);
    else Reflect.deleteProperty(error, 'headers');
  }
}

/** Where Koa keeps things. */
export const koa: Framework<Visited, Visited> = {
  rawRequest: (ctx) => ctx.req,
  rawResponse: (ctx) => ctx.res,
  user: (ctx) => ctx.state.user,
  proxyOwner: (ctx) => ctx.app,

  proxySetting({ app }): ProxySetting | undefined {
    if (!app.proxy) return undefined;
    return {
      test: (chain) => !app.maxIpsCount || chain.length <= app.maxIpsCount,
      header: app.proxyIpHeader,
    };
  },

  visit: (ctx) => ctx[VISIT],

  keep(ctx, _ctx, visit): void {
    ctx[VISIT] = visit;
    ctx.state.rateLimit = visit.decision;
    ctx.onerror = keepHeadersOnError;
  },

  answered: (ctx) => ctx.res.headersSent,
  getHeader: (ctx, name) => ctx.res.getHeader(name),
  setHeader: (ctx, name, value) => ctx.res.setHeader(name, value),
};

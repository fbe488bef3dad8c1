import { createServer, type Server } from 'node:http';
import Router from '@koa/router';
import type { Policy } from 'headgate';
import { RateLimit, rateLimit } from 'headgate/koa';
import Koa, { type Context, type Middleware } from 'koa';
import { listOf } from '../load/clients.js';
import { BODY, behindProxy, type Framework } from './framework.js';

function handler(ctx: Context): void {
  ctx.body = BODY;
}

function controller(policy: Policy): Middleware {
  class Controller {
    @RateLimit(policy)
    get(ctx: Context): void {
      handler(ctx);
    }
  }
  return new Controller().get;
}

/** A Koa app with this middleware, and these numbered routes. */
export async function serve(middleware: Middleware[], routes: Middleware[][] = []): Promise<Server> {
  const app = new Koa({ proxy: true, maxIpsCount: 1 });
  for (const each of middleware) app.use(each);
  const router = new Router();
  for (const [at, handlers] of routes.entries()) router.get(`/${at}`, ...handlers);
  if (routes.length > 0) app.use(router.routes());
  return createServer(app.use(handler).callback());
}

/** The apps on Koa. */
export const framework: Framework = {
  bare: (routes = 0) =>
    serve(
      [],
      listOf(routes, () => [handler]),
    ),

  mirror({ status, headers, body }) {
    const fields = Object.entries(headers);
    const write: Middleware = (ctx, next) => {
      for (const field of fields) ctx.res.setHeader(field[0], field[1]);
      if (status === 200) return next();
      ctx.status = status;
      ctx.body = body;
      return undefined;
    };
    return serve([write]);
  },

  headgate({ limiter, options, routes = [], decorated }) {
    const limit = rateLimit(limiter, behindProxy(options));
    return serve(
      [limit],
      routes.map((policy) => (decorated ? [controller(policy)] : [limit.route(policy), handler])),
    );
  },
};

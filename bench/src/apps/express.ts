import { createServer, type Server } from 'node:http';
import express, { type Express, type Request, type RequestHandler, type Response } from 'express';
import type { Policy } from 'headgate';
import { RateLimit, rateLimit } from 'headgate/express';
import { listOf } from '../load/clients.js';
import { BODY, behindProxy, type Framework, isProxy, LATER } from './framework.js';

function handler(_req: Request, res: Response): void {
  res.end(BODY);
}

function controller(policy: Policy): RequestHandler {
  class Controller {
    @RateLimit(policy)
    get(req: Request, res: Response): void {
      handler(req, res);
    }
  }
  return new Controller().get;
}

/** An Express app with this middleware, and these numbered routes. */
export async function serve(middleware: RequestHandler[], routes: RequestHandler[][] = []): Promise<Server> {
  // An ETag would make the peers hash the body of each refusal.
  const app: Express = express().set('trust proxy', isProxy).disable('etag').disable('x-powered-by');
  for (const each of middleware) app.use(each);
  for (const [at, handlers] of routes.entries()) app.get(`/${at}`, handlers);
  app.get('/', handler).get(LATER, (req, res) => process.nextTick(handler, req, res));
  return createServer(app);
}

/** The apps on Express. */
export const framework: Framework = {
  bare: (routes = 0) =>
    serve(
      [],
      listOf(routes, () => [handler]),
    ),

  mirror({ status, headers, body }) {
    const fields = Object.entries(headers);
    const write: RequestHandler = (_req, res, next) => {
      for (const field of fields) res.setHeader(field[0], field[1]);
      if (status === 200) return next();
      res.statusCode = status;
      res.end(body);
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

import type { Server } from 'node:http';
import Fastify, {
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
  type RouteOptions,
} from 'fastify';
import type { Policy } from 'headgate';
import { RateLimit, rateLimit } from 'headgate/fastify';
import { listOf } from '../load/clients.js';
import { BODY, behindProxy, type Framework, isProxy, LATER } from './framework.js';

type Route = Pick<RouteOptions, 'handler' | 'config'>;

function handler(_request: FastifyRequest, reply: FastifyReply): void {
  reply.send(BODY);
}

function controller(policy: Policy): Route['handler'] {
  class Controller {
    @RateLimit(policy)
    get(request: FastifyRequest, reply: FastifyReply): void {
      handler(request, reply);
    }
  }
  return new Controller().get;
}

/** A Fastify app with what `install` adds, and these numbered routes. */
export async function serve(
  install: (app: FastifyInstance) => unknown,
  routes: Route[] = [],
): Promise<Server> {
  const app = Fastify({ trustProxy: isProxy });
  await install(app);
  for (const [at, route] of routes.entries()) app.route({ method: 'GET', url: `/${at}`, ...route });
  app.get(LATER, (request, reply) => process.nextTick(handler, request, reply));
  await app.get('/', handler).ready();
  return app.server;
}

/** The apps on Fastify. */
export const framework: Framework = {
  bare: (routes = 0) =>
    serve(
      () => {},
      listOf(routes, () => ({ handler })),
    ),

  mirror({ status, headers, body }) {
    const fields = Object.entries(headers);
    return serve((app) =>
      app.addHook('onRequest', (_request, reply, done) => {
        for (const field of fields) reply.header(field[0], field[1]);
        if (status === 200) done();
        else reply.code(status).send(body);
      }),
    );
  },

  headgate: ({ limiter, options, routes = [], decorated }) =>
    serve(
      (app) => app.register(rateLimit, { limiter, ...behindProxy(options) }),
      routes.map((policy) =>
        decorated ? { handler: controller(policy) } : { handler, config: { rateLimit: policy } },
      ),
    ),
};

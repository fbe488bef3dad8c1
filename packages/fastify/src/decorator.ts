import type { FastifyReply, FastifyRequest } from 'fastify';
import { Gate, methodDecorator, type RateLimitDecorator, type Route } from 'headgate/adapter';
import { patternOf, REPLY, VISIT, type Visited } from './framework.js';
import type { FastifyGate } from './gate.js';

/**
 * Limits a controller's method, through the limiter that the request has passed. One of the method's
 * arguments has to be the request or the reply.
 *
 * @example
 * class Exports {
 *   \@RateLimit({ name: 'exports', limit: 3, window: '1h' })
 *   create(request: FastifyRequest, reply: FastifyReply) {}
 * }
 */
export function RateLimit(route: Route<FastifyRequest>): RateLimitDecorator {
  return methodDecorator(route, (args, bound, run) => {
    const candidates = args.flatMap((arg) => [arg, (arg as FastifyReply | undefined)?.request]) as (
      | Visited
      | undefined
    )[];
    const request = candidates.find((arg) => arg?.[VISIT]) as Visited;
    const gate = Gate.passedBy<FastifyGate>(request?.[VISIT], route);
    const reply = request[REPLY] as FastifyReply;
    const passed = gate.pass(request, reply, bound(gate), patternOf(request.routeOptions.url), false);
    if (typeof passed === 'boolean') return passed ? run() : reply;
    // A method that is not async may send later, so Fastify has to wait for the reply.
    return passed.then((go) => (go ? (run() ?? reply) : reply));
  });
}

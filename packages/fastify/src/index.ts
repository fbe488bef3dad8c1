import type {
  FastifyInstance,
  FastifyPluginAsync,
  FastifyReply,
  FastifyRequest,
  HookHandlerDoneFunction,
} from 'fastify';
import fastifyPlugin from 'fastify-plugin';
import { type Decision, HeadgateError, type Limiter, type Policy } from 'headgate';
import {
  type CompiledRoute,
  Gate,
  methodDecorator,
  type RateLimitDecorator,
  type Route,
} from 'headgate/adapter';
import { oneOf, validate } from 'headgate/internal';
import { appendPreHandler, fastify, patternOf, REPLY, VISIT, type Visited } from './framework.js';
import { FastifyGate, type GateOptions } from './gate.js';

declare module 'fastify' {
  interface FastifyInstance {
    /** Headgate's limiter, for `usage`, `reset`, `ban`, `override` and events. */
    limiter: Limiter;
  }
  interface FastifyRequest {
    /** Headgate's decision, on every request that has been through `rateLimit`. */
    rateLimit: Decision;
  }
  interface FastifyContextConfig {
    /** Policies that this route adds to the app's, or `false` to exempt it from all. */
    rateLimit?: Route<FastifyRequest> | false;
  }
}

/** Options of {@link rateLimit}. Give `policies` or `limiter`. */
export interface RateLimitOptions extends GateOptions {
  /** One policy, or a stack that is applied all or nothing. */
  policies?: Policy | readonly Policy[];
  /** A limiter of your own, which the app then does not close. */
  limiter?: Limiter;
  /** When to limit. Default `'onRequest'`; `'preHandler'` runs after the route's own authentication. */
  hook?: 'onRequest' | 'preHandler';
}

type Hook = (request: FastifyRequest, reply: FastifyReply, done: HookHandlerDoneFunction) => void;
/** The gate that applies a route's own policies. It is noted, so that a later limiter does not apply them too. */
const OWNER = Symbol('headgate.owner');
type Config = {
  url?: string;
  method?: string | string[];
  rateLimit?: Route<FastifyRequest> | false;
  [OWNER]?: FastifyGate;
};

/** What the plugin does on one route. */
interface Plan {
  readonly onRequest: Hook;
  /** Runs after the route's own `preHandler`s. */
  readonly preHandler: Hook | undefined;
}

/** The gates of a scope, outermost first. */
const GATES = Symbol('headgate.gates');
const gatesOf = (app: FastifyInstance): FastifyGate[] => Reflect.get(app, GATES) ?? [];
const goOn: Hook = (_request, _reply, done) => done();

function hookFor(
  gate: FastifyGate,
  route: CompiledRoute<FastifyRequest> | undefined,
  url: string | undefined,
  deferred: boolean,
): Hook {
  return (request, reply, done) => {
    const passed = gate.pass(request, reply, route, url, deferred);
    if (passed === true) done();
    else if (passed !== false) passed.then((go) => go && done(), done);
  };
}

/** With several limiters, a route's policies go to the innermost that knows their names. */
function ownerOf(app: FastifyInstance, { rateLimit, [OWNER]: noted }: Config): FastifyGate | undefined {
  const gates = gatesOf(app);
  return rateLimit ? (noted ?? gates.findLast((gate) => gate.knows(rateLimit)) ?? gates.at(-1)) : undefined;
}

function planFor(gate: FastifyGate, app: FastifyInstance, config: Config, hook: string): Plan {
  const { rateLimit } = config;
  const url = patternOf(config.url);
  if (rateLimit === false) {
    return {
      onRequest: (request, reply, done) => done(void gate.exempt(request, reply)),
      preHandler: undefined,
    };
  }
  const owner = ownerOf(app, config);
  const route = rateLimit !== undefined && (owner ?? gate) === gate ? gate.route(rateLimit) : undefined;
  const whole = hookFor(gate, route, url, false);
  if (hook === 'preHandler' && url !== undefined) return { onRequest: goOn, preHandler: whole };
  // A route's own callbacks may read the body, which comes later.
  if (route?.identify || typeof route?.cost === 'function')
    return { onRequest: hookFor(gate, route, url, true), preHandler: whole };
  return { onRequest: whole, preHandler: undefined };
}

async function plugin(app: FastifyInstance, options: RateLimitOptions): Promise<void> {
  const { policies, limiter, hook = 'onRequest', ...rest } = options;
  validate(oneOf(['onRequest', 'preHandler']), hook, 'options.hook', 'HEADGATE_INVALID_OPTION');
  const limits = limiter ?? policies;
  if (limits === undefined || (limiter && policies)) {
    const example = "as in { policies: { limit: 100, window: '1m' } }";
    throw new HeadgateError(
      'HEADGATE_INVALID_OPTION',
      `Give either \`policies\` or \`limiter\`, ${example}.`,
      { path: 'options.policies' },
    );
  }
  const gate = new FastifyGate(fastify, limits, rest);
  Reflect.set(app, GATES, [...gatesOf(app), gate]);
  if (!Object.hasOwn(app, 'limiter')) app.decorate('limiter', gate.limiter);
  for (const name of ['rateLimit', VISIT, REPLY])
    if (!app.hasRequestDecorator(name)) app.decorateRequest(name, undefined);
  if (limiter === undefined) app.addHook('onClose', () => gate.limiter.close());

  // Fastify copies `config` for a route's automatic HEAD twin, which has to share the route's counters.
  const twins = new WeakMap<object, Map<string, Plan>>();
  const planOf = (scope: FastifyInstance, config: Config): Plan => {
    if (!config.rateLimit) return planFor(gate, scope, config, hook);
    const plans = twins.get(config.rateLimit) ?? new Map<string, Plan>();
    const id = `${config.method === 'HEAD' || config.method?.includes('GET') ? 'GET' : config.method} ${patternOf(config.url)}`;
    const plan = plans.get(id) ?? planFor(gate, scope, config, hook);
    twins.set(config.rateLimit, plans.set(id, plan));
    return plan;
  };

  // Routes that are declared from here on are checked at start-up. Earlier ones are met on their first request.
  const declared = Symbol('headgate.plan');
  app.addHook('onRoute', function (route) {
    const plan = planOf(this, { ...route.config, url: route.url, method: route.method });
    const noted = { [declared]: plan, [OWNER]: ownerOf(this, route.config ?? {}) };
    route.config = { ...route.config, ...noted };
    if (plan.preHandler) route.preHandler = [route.preHandler ?? [], plan.preHandler].flat() as never;
  });
  app.addHook('onRequest', (request, reply, done) => {
    const config: Config & { [declared]?: Plan } = request.routeOptions.config;
    let plan = config[declared];
    if (plan === undefined) {
      plan = planOf(request.server, config);
      if (plan.preHandler) appendPreHandler(request, plan.preHandler);
      config[declared] = plan;
    }
    plan.onRequest(request, reply, done);
  });
}

/**
 * Rate limiting for Fastify 5. It covers its whole scope, whether or not `register` is awaited.
 *
 * @example
 * app.register(rateLimit, { policies: { limit: 100, window: '1m' } });
 * app.post('/search', { config: { rateLimit: { limit: 5, window: '1s' } } }, search);
 */
export const rateLimit: FastifyPluginAsync<RateLimitOptions> = fastifyPlugin(plugin, {
  name: 'headgate',
  fastify: '5.x',
});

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

/**
 * A dashboard and its JSON API: live charts, store health, hot keys, and support for one client.
 *
 * @example
 * app.use('/admin', expressAdmin({ limiter, authorize: (req) => isOperator(req) }));
 */
export { expressAdmin } from './express.js';
export { type FastifyAdminOptions, fastifyAdmin } from './fastify.js';
export { type KoaAdminOptions, koaAdmin } from './koa.js';
export type { Access, AdminOptions } from './options.js';

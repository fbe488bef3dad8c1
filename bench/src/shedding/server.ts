import type { AddressInfo } from 'node:net';
import underPressure from '@fastify/under-pressure';
import Fastify, { type FastifyInstance } from 'fastify';
import type { Priority } from 'headgate';
import { rateLimit } from 'headgate/fastify';
import { WORKLOADS, type Workload } from './workloads.js';

const PROTECTIONS = {
  'No shedding': (): void => {},
  Headgate: (app: FastifyInstance): void => {
    app.register(rateLimit, {
      policies: [{ limit: 1_000_000, window: '1m' }],
      shed: true,
      // The load is trusted to name its own priority. A real service derives it from a verified caller.
      identify: (request) => ({ priority: request.headers['x-priority'] as Priority }),
    });
  },
  '@fastify/under-pressure': (app: FastifyInstance): void => {
    app.register(underPressure, {
      // The most useful throughput among delays of 5 to 100 ms and intervals of 10 to 1,000 ms.
      maxEventLoopDelay: 100,
      sampleInterval: 50,
      // Its handler can spare critical requests, and a plain reply is cheaper than its error.
      pressureHandler: (request, reply) => {
        if (request.headers['x-priority'] !== 'critical') reply.code(503).send();
      },
    });
  },
};

/** What stands in front of the handler. */
export type Protection = keyof typeof PROTECTIONS;

async function main(workload: Workload, protection: Protection): Promise<void> {
  const app = Fastify();
  PROTECTIONS[protection](app);
  app.get('/', async () => {
    await WORKLOADS[workload]();
    return 'done';
  });
  await app.listen({ host: '127.0.0.1', port: 0, backlog: 4096 });
  process.on('disconnect', () => process.exit());
  process.send?.((app.server.address() as AddressInfo).port);
}

void main(process.argv[2] as Workload, process.argv[3] as Protection);

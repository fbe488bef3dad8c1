import { startRedis } from '@headgate/rig';
import { createLimiter } from 'headgate';
import { redisStore } from 'headgate/redis';
import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';

/** A limiter on a Redis of its own, until the test ends. */
export async function sharedLimiter(policies, storeTimeout = '3s') {
  const server = await startRedis();
  const client = new Redis(server.port, server.host, { retryStrategy: () => 50 }).on('error', () => {});
  await client.ping();
  const logger = { info() {}, warn() {}, error() {} };
  const limiter = createLimiter({ policies, store: redisStore(client), storeTimeout, logger });
  onTestFinished(async () => {
    await limiter.close();
    client.disconnect();
    await server.stop();
  });
  return { limiter, server };
}

import { startRedis } from '@headgate/rig';
import { Redis } from 'ioredis';
import { afterAll, beforeAll } from 'vitest';

/** One server and one client for a file's tests. They are there once the tests run. */
export function redisForFile() {
  const redis = { server: undefined, client: undefined };
  beforeAll(async () => {
    redis.server = await startRedis();
    redis.client = new Redis(redis.server.port, redis.server.host);
  });
  afterAll(async () => {
    redis.client.disconnect();
    await redis.server.stop();
  });
  return redis;
}

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { startRedis } from '@headgate/rig';
import { redisStore } from 'headgate/redis';
import { Redis } from 'ioredis';
import pino from 'pino';
import { createApp } from './app.js';
import { Challenges } from './proof-of-work.js';

async function main({
  PORT,
  REDIS_URL,
  CHALLENGE_SECRET,
  TRUST_PROXY,
  STORE_TIMEOUT,
}: NodeJS.ProcessEnv): Promise<void> {
  if (REDIS_URL && !CHALLENGE_SECRET) {
    throw new Error('Set CHALLENGE_SECRET, to the same text in every process that shares REDIS_URL.');
  }
  const redis = new Redis(REDIS_URL || `redis://127.0.0.1:${(await startRedis()).port}`);
  // The limiter logs an outage once. Without a listener ioredis would print each try to reconnect.
  redis.on('error', () => {});
  const app = createApp(new Challenges(CHALLENGE_SECRET || randomUUID()), {
    store: redisStore(redis),
    storeTimeout: Number(STORE_TIMEOUT ?? 250),
    trustProxy: TRUST_PROXY ?? '10.0.0.0/8',
    logger: pino(),
  });
  const server = app.listen(Number(PORT ?? 3000), '127.0.0.1');
  await once(server, 'listening');
  console.log(`Listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
}

void main(process.env);

import { createLimiter, memoryStore } from 'headgate';
import { toPolicy } from '../load/quotas.js';
import { byName } from '../measure/records.js';
import { exportOf, type InMemory } from '../peers/peer.js';
import { headgateDecider } from './headgate.js';

const PEERS = [
  'rate-limiter-flexible',
  'express-rate-limit',
  '@fastify/rate-limit',
  'koa-ratelimit',
  'hitlimit',
];

const headgate =
  (sync: boolean): InMemory =>
  (quota, maxKeys) =>
    headgateDecider(createLimiter({ policies: toPolicy(quota), store: memoryStore({ maxKeys }) }), sync);

/** Every contestant that counts in this process's memory. */
export const IN_MEMORY: Record<string, InMemory> = {
  Headgate: headgate(false),
  'Headgate, consumeSync': headgate(true),
  ...byName(PEERS, (name) => exportOf(name, 'inMemory')),
};

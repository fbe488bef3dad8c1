import assert from 'node:assert/strict';
import type { Server } from 'node:http';
import type { Cluster, Redis } from 'ioredis';
import type { RedisClientType } from 'redis';
import type { ComparedId } from '../apps/framework.js';
import type { Decider } from '../deciders/decider.js';
import type { Quota, Quotas } from '../load/quotas.js';

/** A Redis for a peer to count in, in place of memory. */
export interface Shared {
  client: Redis | Cluster;
  prefix: string;
}

/**
 * The app behind a stack of one peer's limiters, which count by the client's address. Only the first writes
 * headers: those of draft 6, as far as it can. Only the peers on Fastify take `shared`.
 */
export type Peer = (quotas: Quotas, shared?: Shared) => Promise<Server>;

/** A peer's app on each framework that it supports. A framework is loaded only when used. */
export type Apps = Partial<Record<ComparedId, Peer>>;

/** Makes a limiter that counts in memory, without HTTP. One that has a bound holds `maxKeys`. */
export type InMemory = (quota: Quota, maxKeys: number) => Decider | Promise<Decider>;

/** Where a limiter without HTTP keeps its counts in Redis. */
export interface Place<Client = Redis | Cluster> {
  client: Client;
  /** Keeps a contestant's keys apart from the others'. Without one, it has its default. */
  prefix: string | undefined;
}

/** Makes a limiter that counts in Redis, without HTTP. */
export type OnRedis<Client = Redis | Cluster> = (
  quota: Quota,
  place: Place<Client>,
) => Decider | Promise<Decider>;

/** The body of a refusal, for peers that leave it to the app. */
export const REFUSAL = 'Too Many Requests';

/** The peers that run on each framework. */
export const PEERS: Record<ComparedId, string[]> = {
  express: ['rate-limiter-flexible', 'hitlimit', 'express-rate-limit'],
  fastify: ['rate-limiter-flexible', 'hitlimit', '@fastify/rate-limit'],
  koa: ['rate-limiter-flexible', 'koa-ratelimit'],
  hono: ['hono-rate-limiter'],
  nest: ['@nestjs/throttler'],
  'nest-express': ['@nestjs/throttler'],
};

/** What a peer's file may export. */
interface PeerFile {
  apps: Apps;
  inMemory: InMemory;
  onRedis: OnRedis;
  onNodeRedis: OnRedis<RedisClientType>;
  /** On Redis, it counts a hit and takes it off again. */
  permits: OnRedis;
  /** On Redis, it remembers a spent key until its window ends. */
  blockingInMemory: OnRedis;
}

/** Loads the file that has a peer's name, and gives one of its exports. */
export function exportOf<Part extends keyof PeerFile>(name: string, part: Part): PeerFile[Part] {
  const found = (require(`./${name.replace('@', '').replace('/', '-')}.js`) as Partial<PeerFile>)[part];
  assert(found, `${name} has no ${part}.`);
  return found;
}

/** Loads a peer's app on one framework. */
export function loadPeer(framework: ComparedId, name: string): Peer {
  const peer = exportOf(name, 'apps')[framework];
  assert(peer, `${name} does not run on ${framework}.`);
  return peer;
}

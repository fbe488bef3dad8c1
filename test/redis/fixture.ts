import { randomUUID } from 'node:crypto';
import { type RedisCluster, type RedisServer, startProxy, startRedis, waitFor } from '@headgate/rig';
import { createLimiter, type Decision, type Limiter, type LimiterOptions } from 'headgate';
import { type RedisStoreOptions, redisStore } from 'headgate/redis';
import { Cluster, Redis } from 'ioredis';
import { Cluster as Cluster5, Redis as Redis5 } from 'ioredis5';
import { afterAll, beforeAll, onTestFinished } from 'vitest';

export const CLIENTS = [
  { version: 6, Client: Redis },
  { version: 5, Client: Redis5 as unknown as typeof Redis },
];

export const CLUSTERS = [
  { version: 6, Client: Cluster },
  { version: 5, Client: Cluster5 as unknown as typeof Cluster },
];

/** One server for all tests of a file, which keep apart by their prefixes. */
export function sharedRedis() {
  const address = { host: '', port: 0 } as RedisServer;
  let server: RedisServer;
  beforeAll(async () => {
    server = await startRedis();
    Object.assign(address, { host: server.host, port: server.port, command: server.command.bind(server) });
  });
  afterAll(() => server.stop());
  return address;
}

/** A server for a test that breaks it. */
export async function ownRedis(args?: string[]) {
  const server = await startRedis(args);
  onTestFinished(() => server.stop());
  return server;
}

export async function proxyTo(server: RedisServer) {
  const proxy = await startProxy(server.port);
  onTestFinished(() => proxy.stop());
  return proxy;
}

/** Closes the client after the test, and keeps its connection errors off the console. */
export function adopt<
  Client extends { on(event: 'error', listener: () => void): unknown; disconnect(): void },
>(client: Client) {
  client.on('error', () => {});
  onTestFinished(() => client.disconnect());
  return client;
}

export function connect({ host, port }: { host: string; port: number }, options = {}, Client = Redis) {
  return adopt(new Client({ host, port, ...options }));
}

export function connectCluster({ nodes }: RedisCluster, Client = Cluster, options = {}) {
  const seeds = nodes.map(({ host, port }) => ({ host, port }));
  return adopt(new Client(seeds, options));
}

export function newPrefix() {
  return `${randomUUID().slice(0, 8)}:`;
}

type Options = Omit<LimiterOptions, 'store'> & { redis?: RedisStoreOptions };

/** A limiter that records its changes of state. Its timeout is long, so that a busy machine is no outage. */
export function instance(client: Parameters<typeof redisStore>[0], { redis, ...options }: Options) {
  const changes: string[] = [];
  const lines: string[] = [];
  const write = (fields: { event?: string; code?: string }) => {
    if (fields.event !== 'refused') lines.push(fields.event ?? fields.code ?? '');
  };
  const limiter = createLimiter({
    store: redisStore(client, redis),
    storeTimeout: '10s',
    logger: { info: write, warn: write, error: write },
    ...options,
  });
  limiter.on('degraded', () => changes.push('degraded')).on('recovered', () => changes.push('recovered'));
  onTestFinished(() => limiter.close());
  const recovered = () => waitFor('the limiter to recover', () => limiter.stats().store.breaker === 'closed');
  return Object.assign(limiter, { changes, lines, recovered });
}

/** Limiters on one Redis, each with a connection of its own that `cut` ends and `mend` brings back. */
export function fleet(server: { host: string; port: number }, options: Options) {
  const prefix = newPrefix();
  const member = () => {
    const client = connect(server);
    const limiter = instance(client, { ...options, redis: { prefix, ...options.redis } });
    return Object.assign(limiter, {
      client,
      async cut() {
        await client.ping();
        client.disconnect();
        await waitFor('the client to end', () => client.status === 'end');
      },
      async mend() {
        await client.connect();
        await limiter.recovered();
      },
    });
  };
  return { a: member(), b: member(), member, prefix };
}

export function times<T>(count: number, call: (index: number) => Promise<T>) {
  return Promise.all(Array.from({ length: count }, (_, index) => call(index)));
}

export function admitted(decisions: readonly Pick<Decision, 'allowed'>[]) {
  return decisions.filter(({ allowed }) => allowed).length;
}

/** What each policy has charged the client, by the store's own account. */
export async function used(limiter: Limiter, who: Parameters<Limiter['usage']>[0]) {
  return (await limiter.usage(who)).map(({ limit, remaining }) => limit - remaining);
}

/** How often the server has run a script, and how often each other command. */
export async function commandCounts(server: RedisServer) {
  const info = await server.command<string>('INFO', 'commandstats');
  const calls = (name: string) => Number(new RegExp(`cmdstat_${name}:calls=(\\d+)`).exec(info)?.[1] ?? 0);
  return { scripts: calls('eval') + calls('evalsha'), calls };
}

/** Noon in the middle of a month, so that no quota's period ends during a test. */
export const MID_MONTH = '2031-05-14T12:00:00Z';

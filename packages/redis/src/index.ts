import type { Clock, Store } from 'headgate';
import { clockSchema, fields, validate, wholeNumber, withMethods } from 'headgate/internal';
import type { Deadline } from 'headgate/store';
import * as v from 'valibot';
import { Channel } from './channel.js';
import { Connection, type RedisClient } from './connection.js';
import { hashTags, Partitions } from './partitions.js';
import { RedisRecords } from './redis-records.js';

export type { RedisClient };

/** Options of {@link redisStore}. Both `prefix` and `partitions` decide where counters are found. */
export interface RedisStoreOptions {
  /** Goes before every key. Default `'hg:'`. */
  prefix?: string;
  /** How many hash slots the keys are spread over. Default 16 on a Cluster, else 1. Give at least 4 per master. */
  partitions?: number;
  /** For tests: a clock to go by in place of Redis's own, such as `manualClock()`. */
  clock?: Clock;
}

const CLUSTER_PARTITIONS = 16;

const clientSchema = withMethods(
  ['defineCommand', 'mget', 'on'],
  'an ioredis client: new Redis() or new Cluster(nodes)',
);
const optionsSchema = fields({
  prefix: v.optional(
    v.message(
      v.pipe(v.string(), v.regex(/^[^{}]*$/)),
      'text with no braces, which Redis reads as a hash tag',
    ),
  ),
  partitions: v.optional(wholeNumber(1, 1024)),
  clock: v.optional(clockSchema),
});

/**
 * Keeps counters in Redis 6.2 or later, or Valkey: one server, Sentinel or Cluster. The client can keep its
 * default options, and stays yours to close.
 *
 * @example
 * rateLimit({ name: 'api', limit: 100, window: '1m' }, { store: redisStore(new Redis()) });
 */
export function redisStore(client: RedisClient, options: RedisStoreOptions = {}): Store {
  // Only the type is shown of what is no client: it may be a URL or options with a password.
  validate(
    clientSchema,
    v.is(clientSchema, client) ? client : typeof client,
    'client',
    'HEADGATE_INVALID_OPTION',
  );
  validate(optionsSchema, options, 'options', 'HEADGATE_INVALID_OPTION');
  const { prefix = 'hg:', partitions = client.isCluster ? CLUSTER_PARTITIONS : 1, clock } = options;
  const connection = Connection.of(client);
  const tags = partitions > 1 || client.isCluster ? hashTags(partitions) : [''];
  const channels = tags.map((tag) => new Channel(connection, prefix + tag, clock));
  const router = channels.length > 1 ? new Partitions(channels) : (channels[0] as Channel);
  // Learnt ahead of the first request, which then takes one round trip and not two.
  const learnTime = (deadline: Deadline): void => {
    for (const channel of channels) if (!channel.knowsTime) channel.probe(deadline).catch(() => {});
  };
  return {
    kind: 'shared',
    records: new RedisRecords(connection, prefix, clock, learnTime),
    apply: (stack, deadline) => router.add(stack, deadline),
    async probe(deadline): Promise<void> {
      await Promise.all(channels.map((channel) => channel.probe(deadline)));
    },
  };
}

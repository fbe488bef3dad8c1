import type { Options } from 'express-rate-limit';
import { Cluster, type Redis } from 'ioredis';
import { type RedisReply, RedisStore } from 'rate-limit-redis';
import type { RedisClientType } from 'redis';
import { releasing } from '../deciders/decider.js';
import type { Quota } from '../load/quotas.js';
import { expressDecider } from './express-rate-limit.js';
import type { OnRedis } from './peer.js';

type SendCommand = (name: string, ...args: string[]) => Promise<RedisReply>;

async function expressStore(
  sendCommand: SendCommand,
  { windowMs }: Quota,
  prefix: string | undefined,
): Promise<RedisStore> {
  const store = new RedisStore({ sendCommand, prefix });
  await store.init({ windowMs } as Options);
  return store;
}

/** rate-limit-redis loads its script once, and every node of a Cluster needs it. */
function commandsOf(client: Redis | Cluster): SendCommand {
  return (name, ...args) =>
    (name === 'SCRIPT' && client instanceof Cluster
      ? Promise.all(client.nodes('master').map((node) => node.call(name, ...args))).then(([sha]) => sha)
      : client.call(name, ...args)) as Promise<RedisReply>;
}

export const onRedis: OnRedis = async (quota, { client, prefix }) =>
  expressDecider(await expressStore(commandsOf(client), quota, prefix), quota);

export const onNodeRedis: OnRedis<RedisClientType> = async (quota, { client, prefix }) =>
  expressDecider(await expressStore((...command) => client.sendCommand(command), quota, prefix), quota);

export const permits: OnRedis = async (quota, { client, prefix }) => {
  const store = await expressStore(commandsOf(client), quota, prefix);
  return releasing(expressDecider(store, quota), (_answer, key) => store.decrement(key));
};

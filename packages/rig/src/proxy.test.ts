import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startProxy } from './proxy.js';
import { type RedisServer, startRedis } from './server.js';

let server: RedisServer;
beforeAll(async () => {
  server = await startRedis();
});
afterAll(() => server.stop());

async function connectThroughProxy() {
  const proxy = await startProxy(server.port);
  onTestFinished(proxy.stop);
  const client = new Redis(proxy.port, proxy.host);
  onTestFinished(() => client.disconnect());
  await client.ping();
  return { proxy, client };
}

test.each(['requestMs', 'replyMs'])('later bytes do not overtake those held by %s', async (direction) => {
  const { proxy, client } = await connectThroughProxy();
  proxy.delay({ [direction]: 200 });
  const first = client.echo('first');
  expect(await Promise.race([first, sleep(50, 'held')])).toBe('held');
  proxy.delay({});
  expect(await Promise.all([first, client.echo('second')])).toEqual(['first', 'second']);
});

test('a command whose reply is lost has run, and ioredis sends it again', async () => {
  const { proxy, client } = await connectThroughProxy();
  proxy.dropNextReply();
  expect(await client.incr('resent')).toBe(2);
});

test('a partition holds a command until it heals', async () => {
  const { proxy, client } = await connectThroughProxy();
  proxy.partition();
  const reply = client.incr('held');
  await sleep(50);
  expect(await server.command('GET', 'held')).toBeNull();
  proxy.heal();
  expect(await reply).toBe(1);
});

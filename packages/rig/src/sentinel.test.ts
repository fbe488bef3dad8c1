import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { startSentinel } from './sentinel.js';

test('a client follows the failover to the replica', { timeout: 60_000 }, async () => {
  const { name, sentinels, master, replica, stop } = await startSentinel();
  onTestFinished(stop);
  const client = new Redis({ name, sentinels, maxRetriesPerRequest: null }).on('error', () => {});
  onTestFinished(() => client.disconnect());
  await client.set('before', 1);
  expect(await master.command('GET', 'before')).toBe('1');
  await master.kill();
  await client.set('after', 1);
  expect(await replica.command('GET', 'after')).toBe('1');
});

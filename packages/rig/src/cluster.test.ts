import { Cluster } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from './cluster.js';

test('keys spread over three masters', async () => {
  const { nodes, stop } = await startCluster();
  onTestFinished(stop);
  const client = new Cluster(nodes);
  onTestFinished(() => client.disconnect());
  // Slots 15495, 3300 and 7365.
  for (const key of ['a', 'b', 'c']) await client.set(key, 1);
  expect(await Promise.all(nodes.map((node) => node.command('KEYS', '*')))).toEqual([['b'], ['c'], ['a']]);
});

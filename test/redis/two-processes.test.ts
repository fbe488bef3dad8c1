import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ownRedis } from './fixture.js';

async function run(env: NodeJS.ProcessEnv) {
  const main = join(__dirname, '../../examples/dist/two-processes/main.js');
  const { stdout } = await promisify(execFile)(process.execPath, [main], { env: { ...process.env, ...env } });
  return stdout.split('\n').filter((line) => line.startsWith('Redis is'));
}

const SHARED = '5 + 5 of 16 requests admitted, counted in Redis.';

test('the example keeps one limit through the loss of its own Redis', async () => {
  expect(await run({ REDIS_URL: '' })).toEqual([
    `Redis is up: ${SHARED}`,
    'Redis is killed: 5 + 5 of 16 requests admitted, counted by each process alone.',
    `Redis is back: ${SHARED}`,
  ]);
});

test('the example uses the Redis at REDIS_URL, and leaves it running', async () => {
  const server = await ownRedis();
  expect(await run({ REDIS_URL: `redis://127.0.0.1:${server.port}` })).toEqual([`Redis is up: ${SHARED}`]);
  expect(await server.command('KEYS', 'hg:two-processes:*')).toHaveLength(1);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { manualClock } from 'headgate/testing';
import { expect, test } from 'vitest';
import { CLIENTS, connect, instance, ownRedis } from './fixture.js';

test.each(CLIENTS)('the ACL in the manual is enough for ioredis $version', async ({ Client }) => {
  const manual = readFileSync(join(__dirname, '../../docs/redis.md'), 'utf8');
  const [, username = '', rules = ''] = /^ACL SETUSER (\w+) (.+)$/m.exec(manual) ?? [];
  const server = await ownRedis();
  await server.command('ACL', 'SETUSER', username, ...rules.split(' '));
  // Foreign contents and an expired record, so that the commands that tidy up are needed too.
  await server.command('SET', 'hg:{bans.}texts', 'foreign');
  await server.command('ZADD', 'hg:{bans.}ends', 1, 'expired');

  const client = connect(server, { username, password: 'PASSWORD' }, Client);
  const clock = manualClock();
  const policies = { name: 'api', algorithm: 'sliding-log', limit: 100, window: '1h' } as const;
  const limiter = instance(client, { policies, clock, redis: { clock } });
  // A long log, which is read and written in parts.
  for (let hit = 0; hit < 30; hit++) {
    clock.advance(1);
    await limiter.consume('a');
  }
  await (await limiter.consume('a')).refund();
  await limiter.ban('a', { for: '1h', reason: 'abuse' });
  expect(await limiter.bans()).toHaveLength(1);
  expect(await limiter.unban('a')).toBe(true);
  const id = await limiter.override('api', { factor: 2, for: '1h', owner: 'support', reason: 'import' });
  expect(await limiter.overrides()).toHaveLength(1);
  expect(await limiter.revoke(id)).toBe(true);
  expect(limiter.changes).toEqual([]);
});

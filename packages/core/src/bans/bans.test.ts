import { expect, test } from 'vitest';
import { createLimiter } from '../limiter/create-limiter.js';

test.each(['192.0.2.1', '2001:db8::1'])(
  "an event's identity bans the client at %s, and no range",
  async (ip) => {
    const limiter = createLimiter({ policies: { name: 'api', limit: 1, window: '1m' } });
    const refused = [];
    limiter.on('refused', ({ identity }) => refused.push(identity));
    for (let calls = 0; calls < 2; calls++) limiter.consumeSync({ ip });
    await limiter.reset({ ip });
    await limiter.ban(refused[0], { for: '1h', reason: 'abuse' });
    expect(await limiter.bans()).toMatchObject([{ policy: 'api', identity: refused[0] }]);
    expect([limiter.consumeSync({ ip }).reason, limiter.consumeSync({ ip, user: 7 }).allowed]).toEqual([
      'banned',
      true,
    ]);
    await limiter.unban({ ip });
    expect([limiter.consumeSync({ ip }).allowed, await limiter.bans()]).toEqual([true, []]);
  },
);

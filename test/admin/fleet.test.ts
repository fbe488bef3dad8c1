import { createLimiter } from 'headgate';
import { coreOf } from 'headgate/internal';
import { expect, test } from 'vitest';
import { startAdmin } from './mounts.js';
import { sharedLimiter } from './shared-limiter.js';

const policies = [
  { name: 'api', by: 'user', limit: 10, window: '1h' },
  { name: 'trial', by: 'user', limit: 1, window: '1h', shadow: true },
];

test('a faulty report in the store is left out, and the others are used', async () => {
  const { limiter } = await sharedLimiter(policies);
  const { api } = await startAdmin({ limiter });
  for (let sent = 0; sent < 3; sent++) await limiter.consume({ user: 'u1' });
  const { fleet, store } = coreOf(limiter);
  const faults = {
    none: () => {},
    'count as text': ({ stats }) => Object.assign(stats.decisions[0], { count: '7' }),
    'negative count': ({ stats }) => Object.assign(stats.decisions[0], { count: -1 }),
    'unknown outcome': ({ stats }) => Object.assign(stats.decisions[0], { outcome: '__proto__' }),
    'missing policy': ({ stats }) => stats.policies.push(null),
    'fields as text': ({ stats }) => Object.assign(stats.policies[0], { by: 'user' }),
    'nested identity': ({ hotKeys }) => Object.assign(hotKeys[0], { identity: { user: {} } }),
    'hashes as text': ({ shadowClients }) => Object.assign(shadowClients, { trial: 'abc' }),
    'endless time': (report) => Object.assign(report, { time: 1e308 }),
  };
  for (const [id, spoil] of Object.entries(faults)) {
    const report = { ...structuredClone(fleet.ownReport()), v: 1, id };
    spoil(report);
    const record = { id, text: JSON.stringify(report), ttlMs: 60_000 };
    await store.sync.context.access.withRecords(
      (records, deadline) => records.put('reports', record, deadline),
      'operator',
    );
  }
  const { body } = await api('fleet', {});
  expect(body.instances.map(({ instance }) => instance.id)).toEqual([fleet.ownReport().id, 'none']);
  expect(body.instances[1].policies).toEqual(body.instances[0].policies);
  expect(body).toMatchObject({ hasReports: true, shadowClients: [{ policy: 'trial', clients: 1 }] });
});

test.each(['kill', 'freeze'])(
  "after a %s of the store, the answer has this instance's figures",
  async (how) => {
    const { limiter, server } = await sharedLimiter(policies, '1s');
    const { api } = await startAdmin({ limiter });
    await limiter.consume({ user: 'u1' });
    await server[how]();
    expect((await api('fleet', {})).body).toMatchObject({
      hasReports: false,
      instances: [{ policies: [{ admitted: 1 }, {}] }],
    });
    await server.kill();
  },
);

test('a ranking is checked, and a policy that this instance lacks has no hot keys', async () => {
  const limiter = createLimiter({ policies });
  limiter.consumeSync({ user: 'u1' });
  const { api } = await startAdmin({ limiter });
  expect(await api('fleet', { by: 'size' })).toMatchObject({ status: 400, body: { path: 'body.by' } });
  expect((await api('fleet', { policy: 'newer' })).body.instances[0].hotKeys).toEqual([]);
});

import { waitFor } from '@headgate/rig';
import type { Policy } from 'headgate';
import { expect, test } from 'vitest';
import { admitted, connect, instance, newPrefix, sharedRedis, times, used } from './fixture.js';
import { type Answer, startWorkers } from './workers.js';

const server = sharedRedis();

/** Worker processes, and a limiter in this one to look at what they did. */
async function processes(count: number, policies: Policy | Policy[]) {
  const prefix = newPrefix();
  const workers = await startWorkers(count, { port: server.port, prefix, policies });
  const all = async <Value = Answer>(action: string, ...args: unknown[]) =>
    (await Promise.all(workers.map((worker) => worker.call<Value[]>(action, ...args)))).flat();
  return { workers, all, prefix, here: instance(connect(server), { policies, redis: { prefix } }) };
}

test('4 processes on a stack of three admit exactly the limit, warn once, and pay nothing for refusals', async () => {
  const who = { tenant: 'acme', ip: '192.0.2.1' };
  const { all, here } = await processes(4, [
    { name: 'burst', by: 'ip', algorithm: 'token-bucket', limit: 1, burst: 5000, window: '1d' },
    { name: 'rate', by: 'tenant', limit: 1000, window: '1h' },
    { name: 'quota', by: 'tenant', limit: 1500, calendar: 'year', warnAt: 0.5 },
  ]);
  const decisions = await all('race', who, 25, 40);
  expect([decisions.length, admitted(decisions)]).toEqual([4000, 1000]);
  expect(decisions.filter(({ degraded }) => degraded)).toEqual([]);
  expect((await here.usage(who)).map(({ remaining }) => remaining)).toEqual([4000, 0, 500]);
  expect(await all('events', 'warning')).toMatchObject([{ policy: 'quota', key: 'acme' }]);
});

test('processes that race to a ban take one step of the ladder', async () => {
  const { all, here } = await processes(3, {
    name: 'api',
    limit: 5,
    window: '1h',
    ban: { after: 20, for: ['2h', '1d'] },
  });
  expect(admitted(await all('race', 'x', 20, 5))).toBe(5);
  expect(await all('events', 'banned')).toMatchObject([{ forMs: 7_200_000 }]);
  expect(await here.bans()).toMatchObject([{ key: 'x', forMs: 7_200_000 }]);
  expect(await here.consume('x')).toMatchObject({ reason: 'banned' });
});

test('processes that queue for permits never run more than the limit at once, and leak none', async () => {
  const { all, here } = await processes(3, {
    name: 'jobs',
    algorithm: 'concurrency',
    limit: 4,
    queue: { maxWait: '25s' },
  });
  const peak = Math.max(...(await all<number>('work', 'x', 30)));
  expect(peak).toBeGreaterThan(1);
  expect(peak).toBeLessThanOrEqual(4);
  expect(await used(here, 'x')).toEqual([0]);
});

test("a killed holder's permits lapse, while a living holder's outlast them", async () => {
  const {
    workers: [living, doomed],
    here,
  } = await processes(2, { name: 'jobs', algorithm: 'concurrency', limit: 5 });
  expect(admitted((await living?.call('race', 'x', 2, 1)) ?? [])).toBe(2);
  expect(admitted((await doomed?.call('race', 'x', 10, 1)) ?? [])).toBe(3);
  await doomed?.kill();
  expect(await here.consume('x')).toMatchObject({ reason: 'concurrency' });
  await waitFor('the permits to lapse', async () => (await used(here, 'x'))[0] !== 5);
  expect(admitted(await times(5, () => here.consume('x')))).toBe(3);
});

test('waiters that die with their process hold up nobody', async () => {
  const policy: Policy = { name: 'jobs', algorithm: 'concurrency', limit: 1, queue: { maxWait: '20s' } };
  const {
    workers: [doomed],
    here,
  } = await processes(1, policy);
  const held = await here.consume('x');
  const lost = doomed?.call('race', 'x', 10, 1).catch(() => 'lost');
  await waitFor('ten waiters', async () => (await doomed?.call<number>('queued')) === 10);
  const waiter = here.consume('x');
  await doomed?.kill();
  await held.release();
  expect([await lost, (await waiter).allowed]).toEqual(['lost', true]);
  expect(await used(here, 'x')).toEqual([1]);
});

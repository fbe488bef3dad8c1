import { chownSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startProxy, waitFor } from '@headgate/rig';
import { postgresSchema, postgresStore } from 'headgate/postgres';
import { NotAppliedError } from 'headgate/store';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expectCharged, limiterOn, newTable, PATIENT, postgresForFile, QUOTA } from './databases.js';

const postgres = postgresForFile();
const QUICK = { storeTimeout: 300 };

/** A store behind a faulty network. `before(pattern, fault)` runs a fault just before the next such statement. */
async function behindProxy(table = newTable()) {
  const proxy = await startProxy(postgres.server.address.port);
  // With one connection, a fault can only hit the statement that it is meant for.
  const pool = postgres.pool({ port: proxy.port, max: 1 });
  let planned;
  pool.on('connect', (client) => {
    const query = client.query.bind(client);
    client.query = async (text, values) => {
      if (planned?.pattern.test(`${text} ${values}`)) {
        const { fault } = planned;
        planned = undefined;
        await fault(client, text);
      }
      return query(text, values);
    };
  });
  onTestFinished(() => proxy.stop());
  const before = (pattern, fault) => {
    planned = { pattern, fault };
  };
  return { proxy, table, before, store: postgresStore(pool, { table }) };
}

/** Changes the quota's row before each of the store's writes, until the store locks it first. */
function contend(faulty, onceLocking) {
  faulty.before(/monthly:q/, async (_client, text) => {
    if (text.includes('_lock')) return onceLocking();
    await postgres.sql(`UPDATE ${faulty.table} SET expires_at = expires_at + 1 WHERE id LIKE 'monthly%'`);
    contend(faulty, onceLocking);
  });
}

/** Holds a transaction open on a connection of its own, and gives what ends it. */
async function hold(sql) {
  const client = await postgres.shared.connect();
  await client.query(`BEGIN; ${sql}`);
  return () => client.query('ROLLBACK').then(() => client.release());
}

/** Charges 60, breaks the database, and expects one limit in all and one bill. */
async function expectOutage(limiter, breakIt) {
  await limiter.admit(60);
  await expectCharged(limiter, 60);
  const mend = await breakIt();
  expect(await limiter.consume('x')).toMatchObject({ allowed: true, degraded: true });
  expect(await limiter.admit(60)).toBe(39);
  await expect(limiter.usage('x')).rejects.toMatchObject({ code: 'HEADGATE_STORE_UNAVAILABLE' });
  await mend();
  await expectCharged(limiter, 100);
  await limiter.close({ drain: '10s' });
  expect(limiter.unbilled).toEqual([]);
}

describe('an outage gives no fresh limit, and is billed once', () => {
  test('a crash and restart, which keeps what was acknowledged, on a pool with no error listener', () =>
    expectOutage(limiterOn(postgresStore(postgres.pool(), { table: newTable() }), QUOTA, QUICK), async () => {
      await postgres.server.kill();
      return () => postgres.server.restart();
    }));

  test('a server that hangs', () =>
    expectOutage(limiterOn(postgres.store({ table: newTable() }), QUOTA, QUICK), () => {
      postgres.server.freeze();
      return () => postgres.server.thaw();
    }));

  test('an exhausted pool, in whose queue the store keeps two places at most', () => {
    const pool = postgres.pool({ max: 1 });
    return expectOutage(limiterOn(postgresStore(pool, { table: newTable() }), QUOTA, QUICK), async () => {
      const client = await pool.connect();
      return async () => {
        await new Promise((resolve) => setTimeout(resolve, 500));
        expect(pool.waitingCount).toBeLessThanOrEqual(2);
        client.release();
      };
    });
  });

  test.each([
    ['table', (table) => `LOCK TABLE ${table}`],
    ['row', (table) => `SELECT FROM ${table} WHERE id LIKE 'monthly%' FOR UPDATE`],
  ])('a locked %s', (_name, lock) => {
    const table = newTable();
    return expectOutage(limiterOn(postgres.store({ table }), QUOTA, QUICK), () => hold(lock(table)));
  });

  test('a network that holds all traffic, and delivers it late', async () => {
    const { proxy, store } = await behindProxy();
    await expectOutage(limiterOn(store, QUOTA, QUICK), () => {
      proxy.partition();
      return () => proxy.heal();
    });
  });

  test('a server that has become read-only', () => {
    const pool = postgres.pool({ max: 1 });
    return expectOutage(limiterOn(postgresStore(pool, { table: newTable() })), async () => {
      await postgres.sql('ALTER ROLE postgres SET default_transaction_read_only = on');
      await pool.query('SET default_transaction_read_only = on');
      // Only a new connection sees the end of it, as after a failover.
      return () =>
        postgres.sql('BEGIN READ WRITE; ALTER ROLE postgres RESET default_transaction_read_only; COMMIT');
    });
  });

  test.runIf(process.platform === 'linux')('a full disk', async () => {
    const table = newTable();
    await postgres.sql(postgresSchema({ table }));
    const [{ folder, path }] = await postgres.sql(
      `SELECT current_setting('data_directory') AS folder, pg_relation_filepath('${table}') AS path`,
    );
    const file = join(folder, path);
    const { uid, gid } = statSync(file);
    rmSync(file);
    symlinkSync('/dev/full', file);
    const limiter = limiterOn(postgresStore(postgres.pool({ application_name: table }), { table }));
    expect(await limiter.admit(30)).toBe(30);
    expect(limiter.outages).toEqual([expect.stringContaining('No space left on device')]);
    rmSync(file);
    writeFileSync(file, '');
    chownSync(file, uid, gid);
    await postgres.sql('SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = $1', [
      table,
    ]);
    await expectCharged(limiter, 30);
  });
});

describe.each([
  ['a single statement', (faulty, fault) => faulty.before(/monthly:q/, fault)],
  ['a COMMIT', (faulty, fault) => contend(faulty, () => faulty.before(/COMMIT $/, fault))],
])('%s', (_name, plan) => {
  test.each([
    ['whose answer is lost', ({ proxy }) => proxy.dropNextReply()],
    ['that is lost on its way', ({ proxy }) => proxy.cut()],
    [
      'that arrives after its connection was given up',
      ({ proxy }, { connection }) => {
        proxy.delay({ requestMs: 400 });
        setTimeout(() => {
          proxy.delay({});
          connection.stream.destroy();
        }, 50);
      },
    ],
  ])('%s is charged once, with no outage', async (how, fault) => {
    const faulty = await behindProxy();
    const limiter = limiterOn(faulty.store);
    await limiter.consume('x');
    let faults = 0;
    plan(faulty, (client) => ++faults && fault(faulty, client));
    expect(await limiter.consume('x')).toMatchObject({ remaining: 98, degraded: false });
    await new Promise((resolve) => setTimeout(resolve, how.includes('arrives') ? 500 : 0));
    expect([faults, await limiter.charged(), limiter.outages]).toEqual([1, [2], []]);
  });
});

test('a plain decision on a rate limit whose answer is lost is not sent again', async () => {
  const { store, proxy, before } = await behindProxy();
  const limiter = limiterOn(store, { name: 'api', limit: 100, window: '1h' });
  await limiter.consume('x');
  before(/^SELECT \S+_update.* api:/, () => proxy.dropNextReply());
  // A poll that shares the transaction makes it another statement, so this asks until the fault has happened.
  let served = 1;
  do served++;
  while (!(await limiter.consume('x')).degraded);
  await expectCharged(limiter, served);
});

test('a process that stalls with a row locked loses the lock, and decides again', async () => {
  const faulty = await behindProxy();
  const stalled = limiterOn(faulty.store, QUOTA, { storeTimeout: '3s' });
  const other = limiterOn(postgres.store({ table: faulty.table }));
  await stalled.consume('x');
  let meanwhile;
  contend(faulty, () =>
    faulty.before(/COMMIT $/, async () => {
      meanwhile = await other.consume('x');
    }),
  );
  await stalled.consume('x');
  await waitFor('the other decision', () => meanwhile !== undefined);
  expect(meanwhile).toMatchObject({ remaining: 98, degraded: false });
  await expectCharged(stalled, 3);
});

test.each([
  ['one row', (store, deadline) => store.records.claim({ id: 'a', text: 'text', ttlMs: 9e6 }, deadline)],
  [
    'a record',
    (store, deadline) => store.records.put('trial', { id: 'a', text: 'text', ttlMs: 9e6 }, deadline),
  ],
])('a write of %s that has waited for a lock past its deadline changes nothing', async (_name, write) => {
  const table = newTable();
  const store = postgres.store({ table });
  await write(store, PATIENT);
  const rows = () => postgres.sql(`SELECT * FROM ${table} ORDER BY id`);
  const before = await rows();
  const release = await hold(`SELECT FROM ${table} FOR UPDATE`);
  const end = performance.now() + 100;
  const late = write(store, { leftMs: () => Math.max(0, end - performance.now()) });
  setTimeout(release, 250);
  await expect(late).rejects.toBeInstanceOf(NotAppliedError);
  expect(await rows()).toEqual(before);
});

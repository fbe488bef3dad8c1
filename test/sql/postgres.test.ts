import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '@headgate/rig';
import { postgresSchema, postgresStore } from 'headgate/postgres';
import { types } from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { times } from '../redis/fixture.js';
import { limiterOn, newTable, PATIENT, postgresForFile, QUOTA } from './databases.js';

const postgres = postgresForFile({ withBouncer: true });

/** A pool that records the statements that are sent through it. */
function watchedPool(options) {
  const pool = postgres.pool(options);
  const statements = [];
  pool.on('connect', (client) => {
    const query = client.query.bind(client);
    client.query = (text, values) => {
      statements.push({ text, values });
      return query(text, values);
    };
  });
  return {
    pool,
    statements,
    about: (key) => statements.filter(({ values }) => String(values).includes(key)),
  };
}

test('the decisions of one turn are one statement, and keys are only parameters', async () => {
  const { pool, statements, about } = watchedPool();
  const limiter = limiterOn(postgresStore(pool, { table: newTable() }));
  await limiter.consume('x');
  // A write that a busy machine delays is refused and sent again, so the best of several rounds counts.
  const fewestStatements = async (clients) => {
    const counts = [];
    while (counts.length < 5) {
      const before = about('client').length;
      await times(clients, (at) => limiter.consume(`client${at}`));
      counts.push(about('client').length - before);
    }
    return Math.min(...counts);
  };
  expect([await fewestStatements(100), await fewestStatements(1)]).toEqual([1, 1]);
  expect(statements.filter(({ text }) => text.includes('client'))).toEqual([]);
});

test('a row that another process has changed is read, and not overwritten', async () => {
  const table = newTable();
  const policy = { name: 'api', limit: 10, window: '1h' };
  const [a, b] = [1, 2].map(() => limiterOn(postgresStore(postgres.pool(), { table }), policy));
  const left = [];
  for (const limiter of [a, a, b, a, b, b, a]) left.push((await limiter.consume('x')).remaining);
  expect(left).toEqual([9, 8, 7, 6, 5, 4, 3]);
});

/** Two limiters on one table. The first has found that the second also wants their global key. */
async function rivals(policies, options = {}) {
  const table = newTable();
  const watched = watchedPool(options);
  const limiter = limiterOn(postgresStore(watched.pool, { table }), policies);
  const rival = limiterOn(postgres.store({ table }), policies);
  await limiter.consume('x');
  await rival.consume('x');
  /** Makes a decision that waits for the global key's lock, and gives it with the means to free the lock. */
  const holdUp = async (who) => {
    const holder = await postgres.shared.connect();
    await holder.query(`BEGIN; SELECT FROM ${table} WHERE id LIKE 'all:%' FOR UPDATE`);
    const decision = limiter.consume(who);
    await waitFor('the lock to be asked for', () =>
      watched.statements.some(({ text }) => /_lock"\(.*all:/.test(text)),
    );
    return { decision, free: () => holder.query('COMMIT').then(() => holder.release()) };
  };
  return { ...watched, limiter, rival, holdUp };
}

const GLOBAL = { name: 'all', by: 'global', limit: 100, window: '1h' };
const EACH = { name: 'each', limit: 10, window: '1h' };

test('a global key that another process has changed is locked for one round trip, which late calls share', async () => {
  const { limiter, statements, holdUp } = await rivals(GLOBAL);
  statements.length = 0;
  const { decision, free } = await holdUp('x');
  const late = times(3, () => limiter.consume('x'));
  await free();
  expect([await decision, ...(await late)].map(({ remaining }) => remaining)).toEqual([97, 96, 95, 94]);
  const sent = statements.filter(({ text, values }) => `${text} ${values}`.includes('all:wg'));
  expect(sent.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^SELECT \S+_(?:update|write)"\(\$1/),
    expect.stringMatching(/^BEGIN .*_lock"/),
    expect.stringMatching(/^SELECT \S+_(?:update|write)".*; COMMIT$/),
  ]);
});

test('a late call does not overtake one that needs a row which is not locked', async () => {
  const { limiter, holdUp } = await rivals([{ ...GLOBAL, limit: 4 }, EACH]);
  const { decision, free } = await holdUp('x');
  const second = limiter.consume('y');
  // Calls that are this far apart have deadlines of their own, so the store could tell them apart.
  await sleep(450);
  const third = limiter.consume('x');
  await free();
  const decisions = await Promise.all([decision, second, third]);
  expect(decisions.map(({ allowed }) => allowed)).toEqual([true, true, false]);
});

test.each(['on', 'off'])(
  'under locks every key stays text, with standard_conforming_strings %s',
  async (setting) => {
    const options = `-c standard_conforming_strings=${setting}`;
    const { limiter, rival, statements } = await rivals([GLOBAL, EACH], { options });
    const keys = ["'", '\\', "\\'", "'); SELECT 1/0; --", '"}', '$$', '$&', '鍵'];
    const decisions = await Promise.all(keys.map((key) => limiter.consume(key)));
    expect(decisions.map(({ degraded }) => degraded)).toEqual(keys.map(() => false));
    expect(statements.some(({ text }) => text.includes('1/0'))).toBe(true);
    expect(await Promise.all(keys.map((key) => rival.charged(key)))).toEqual(keys.map(() => [10, 1]));
  },
);

test('a table that was analyzed while empty is still written through its index', async () => {
  const table = newTable();
  await postgres.sql(postgresSchema({ table }));
  await postgres.sql(`VACUUM ANALYZE ${table}`);
  const plans = [];
  const options =
    '-c session_preload_libraries=auto_explain -c auto_explain.log_min_duration=0 -c auto_explain.log_nested_statements=on -c auto_explain.log_level=notice';
  const pool = postgres.pool({ options });
  pool.on('connect', (client) => client.on('notice', ({ message }) => plans.push(message)));
  await limiterOn(postgresStore(pool, { table })).consume('x');
  expect(plans.find((plan) => plan.includes('Update on'))).toMatch(
    /Nested Loop.*ProjectSet.*Index Cond: \(\(id >= /s,
  );
});

test('any number of stores take two connections of a pool, and one is enough', async () => {
  for (const max of [10, 1]) {
    const pool = postgres.pool({ max });
    const table = newTable();
    const limiters = await times(6, async () => limiterOn(postgresStore(pool, { table })));
    const results = await Promise.all(limiters.flatMap((limiter) => [limiter.admit(20), limiter.bans()]));
    expect(results.filter(Number.isInteger).reduce((sum, count) => sum + count)).toBe(100);
    expect(limiters.flatMap(({ outages }) => outages)).toEqual([]);
    expect(pool.totalCount).toBeLessThanOrEqual(2);
  }
});

test("the database's clock decides, whatever this process's date is", async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2001-01-01') });
  onTestFinished(() => vi.useRealTimers());
  const table = newTable();
  await limiterOn(postgres.store({ table }), { name: 'api', limit: 1, window: '1h' }).consume('x');
  const [{ minutes }] = await postgres.sql(
    `SELECT round((expires_at / 1000 - date_part('epoch', now())) / 60) AS minutes FROM ${table} WHERE id LIKE 'api%'`,
  );
  expect(minutes).toBe(60);
});

test.each([-3_600_000, 3_600_000])(
  "a step of %d ms in the database's clock is followed at once",
  async (stepMs) => {
    const schema = newTable();
    // The functions call this in place of the built-in one, because it comes first on their search path.
    const setClock = (ms) =>
      postgres.sql(`CREATE OR REPLACE FUNCTION ${schema}.clock_timestamp() RETURNS timestamptz LANGUAGE plpgsql
      AS 'BEGIN RETURN pg_catalog.clock_timestamp() + interval ''${ms} ms''; END'`);
    await postgres.sql(`CREATE SCHEMA ${schema}`);
    await setClock(0);
    const pool = postgres.pool({ options: `-c search_path=${schema},pg_catalog` });
    const limiter = limiterOn(postgresStore(pool), { name: 'api', limit: 5, window: '1d' });
    await limiter.consume('x');
    await setClock(stepMs);
    expect((await limiter.consume('y')).degraded).toBe(false);
    const [x, y] = await postgres.sql(
      `SELECT expires_at FROM ${schema}.headgate WHERE id LIKE 'api%' ORDER BY id`,
    );
    expect(Math.round((y.expires_at - x.expires_at) / 60_000)).toBe(stepMs / 60_000);
  },
);

test('a role that may not create tables is told what to do, and works once the SQL has been run', async () => {
  const [table, user] = [newTable(), newTable()];
  await postgres.sql(`CREATE ROLE ${user} LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC`);
  const limiter = limiterOn(postgresStore(postgres.pool({ user }), { table }));
  expect(await limiter.consume('x')).toMatchObject({ allowed: true, degraded: true });
  expect(limiter.outages).toEqual([expect.stringMatching(/permission denied.*postgresSchema\(\)/)]);
  await postgres.sql(`${postgresSchema({ table })}
    GRANT SELECT, INSERT, UPDATE, DELETE ON ${table} TO ${user};
    GRANT SELECT ON ${table}_schema TO ${user};`);
  await limiter.recovered();
  expect([await limiter.admit(100), limiter.outages.length]).toEqual([99, 1]);
});

test('the store keeps to its table when the app changes the search path of a connection', async () => {
  const [table, schema] = [newTable(), `Tenant "${newTable()}"`];
  const quoted = `"${schema.replaceAll('"', '""')}"`;
  const pool = postgres.pool({ max: 1 });
  const limiter = limiterOn(postgresStore(pool, { table }));
  await limiter.admit(60);
  await pool.query(`CREATE SCHEMA ${quoted}; SET search_path = ${quoted}`);
  expect([await limiter.admit(60), limiter.outages]).toEqual([40, []]);
  expect(await limiterOn(postgres.store({ table, schema })).admit(60)).toBe(60);
});

test("the app's type parsers and the database's encoding do not matter", async () => {
  const database = newTable();
  await postgres.sql(`CREATE DATABASE ${database} ENCODING 'LATIN1' TEMPLATE template0`);
  const getTypeParser = (oid) => (oid === types.builtins.TEXT ? String : () => 'parsed by the app');
  const limiter = limiterOn(postgresStore(postgres.pool({ database, types: { getTypeParser } })));
  expect([await limiter.admit(101, '鍵'), await limiter.charged('鍵'), limiter.outages]).toEqual([
    100,
    [100],
    [],
  ]);
});

test('it works through a PgBouncer in which named statements fail, and leaves no setting behind', async () => {
  const pool = postgres.pool(postgres.bouncer.address);
  await times(3, () => pool.query('SELECT pg_sleep(0.05)'));
  const named = times(30, () => pool.query({ name: 'one', text: 'SELECT $1::int', values: [1] }));
  await expect(named).rejects.toThrow(/prepared statement/);

  const table = newTable();
  const stores = [1, 2, 3].map(() => postgresStore(postgres.pool(postgres.bouncer.address), { table }));
  const limiters = stores.map((store) => limiterOn(store, { ...QUOTA, limit: 150 }));
  let admitted = 0;
  await times(3, async (at) => {
    for (let turn = 0; turn < 60; turn++) if ((await limiters[at].consume('x')).allowed) admitted++;
  });
  await stores[0].probe(PATIENT);
  expect([admitted, limiters.flatMap(({ outages }) => outages)]).toEqual([150, []]);
  const changed = await times(6, () =>
    pool.query(
      "SELECT name FROM pg_settings WHERE name ~ 'timeout|seqscan' AND source = 'session' AND setting <> reset_val",
    ),
  );
  expect(changed.flatMap(({ rows }) => rows)).toEqual([]);
});

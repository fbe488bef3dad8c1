import { waitFor } from '@headgate/rig';
import fc from 'fast-check';
import { postgresSchema, postgresStore } from 'headgate/postgres';
import { sqlStore } from 'headgate/sql';
import { sqliteSchema, sqliteStore } from 'headgate/sqlite';
import { MAX_RECORDS, Op } from 'headgate/store';
import { manualClock } from 'headgate/testing';
import { Client } from 'pg';
import { describe, expect, test } from 'vitest';
import { times } from '../redis/fixture.js';
import { limiterOn, newTable, PATIENT, postgresForFile, QUOTA, sqliteForFile } from './databases.js';

const sqlite = sqliteForFile();
const postgres = postgresForFile();

const AWKWARD_TEXTS = [
  '',
  ' ',
  'a b',
  'a\0b',
  '\ud800',
  '\udc00',
  '\ufffd',
  '%0020',
  '%#',
  'NULL',
  '{"a",\\}',
  `'); DROP TABLE headgate; --`,
  'é',
  'e\u0301',
  'A',
  'a',
  '鍵'.repeat(900),
  `${'鍵'.repeat(900)} x`,
  'k'.repeat(250),
  'k'.repeat(251),
];

/** The policy's first check, to be given to a store with other keys. */
async function checkOf(store, policy) {
  let check;
  const apply = (stack, deadline) => {
    check ??= stack[0];
    return store.apply(stack, deadline);
  };
  await limiterOn({ ...store, apply }, policy).consume('first');
  return (key) => Object.assign(check.again(), { key });
}

async function scanned(store, space) {
  const scan = store.scan(space.id);
  const pages = [];
  for (let page = await scan.next(PATIENT); page; page = await scan.next(PATIENT)) pages.push(page.states);
  return pages;
}

describe.each([
  ['SQLite', sqlite, (options) => sqlite.shared.exec(sqliteSchema(options))],
  ['Postgres', postgres, (options) => postgres.shared.query(postgresSchema(options))],
])('on %s', (_name, { store: storeWith, sql }, runSchema) => {
  const count = async (table, where) =>
    Number((await sql(`SELECT count(*) AS n FROM ${table} WHERE ${where}`))[0].n);

  test('every text is a key of its own, and is listed as it was given', async () => {
    const store = storeWith({ table: newTable() });
    const take = await checkOf(store, QUOTA);
    const random = fc.sample(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), {
      seed: 1,
      numRuns: 100,
    });
    const keys = [...new Set([...AWKWARD_TEXTS, ...random])];
    for (const _round of [1, 2]) await Promise.all(keys.map((key) => store.apply([take(key)], PATIENT)));
    const listed = (await scanned(store, take('').space)).flat().map(([key, { used }]) => [key, used]);
    expect(new Map(listed)).toEqual(new Map([['first', 1], ...keys.map((key) => [key, 2])]));
    expect(listed).toHaveLength(keys.length + 1);
  });

  test('records and claims keep any id and text', async () => {
    const { records } = storeWith({ table: newTable(), clock: manualClock() });
    const given = AWKWARD_TEXTS.map((id) => ({ id, text: id, ttlMs: 1000 }));
    await Promise.all(given.map((record) => records.put('trial', record, PATIENT)));
    expect(new Set(await records.list('trial', PATIENT))).toEqual(new Set(given));
    for (const record of given) {
      expect(await records.claim(record, PATIENT)).toBe(record.text);
      expect(await records.claim({ ...record, text: 'other' }, PATIENT)).toBe(record.text);
    }
  });

  test('any table name and prefix stay text', async () => {
    const table = `a"b'c; $body$ -- é $1 ${newTable()}`;
    const [a, b, c] = ['%\0 "', '%\0 "', 'p'.repeat(5000)].map((prefix) =>
      limiterOn(storeWith({ table, prefix })),
    );
    expect([await a.admit(70), await b.admit(70), await c.admit(70)]).toEqual([70, 30, 70]);
    expect([a, b, c].flatMap(({ outages }) => outages)).toEqual([]);
  });

  test('a scan goes by pages, and gives each lasting key once while others come', async () => {
    const store = storeWith({ table: newTable() });
    const take = await checkOf(store, QUOTA);
    await times(5000, (at) => store.apply([take(`key${at}`)], PATIENT));
    const scan = store.scan(take('').space.id);
    const keys = [];
    for (let page = await scan.next(PATIENT); page; page = await scan.next(PATIENT)) {
      expect(page.states.length).toBeLessThanOrEqual(1000);
      keys.push(...page.states.map(([key]) => key).filter((key) => key.startsWith('key')));
      await store.apply([take(`added${keys.length}`)], PATIENT);
    }
    expect([keys.length, new Set(keys).size]).toEqual([5000, 5000]);
  });

  test('a log of 10,000 hits is kept whole', async () => {
    const clock = manualClock();
    const table = newTable();
    const policy = { name: 'log', limit: 10_000, window: '1m', algorithm: 'sliding-log' };
    const limiter = limiterOn(storeWith({ table, clock }), policy, { clock });
    await limiter.consume('x');
    const older = Array.from({ length: 9998 }, (_, at) => [at === 0 ? -9998 : 1, 1]).flat();
    const value = JSON.stringify([7, 0, clock.now(), 9999, 1, ...older]);
    await sql(`UPDATE ${table} SET value = $1 WHERE id LIKE 'log:%'`, [value]);
    const other = limiterOn(storeWith({ table, clock }), policy, { clock });
    await clock.advance(1);
    expect(await other.admit(2)).toBe(1);
    await clock.advance(50_003);
    expect([await other.admit(5), other.outages]).toEqual([3, []]);
  });

  test('a refused stack and a reading write no row', async () => {
    const table = newTable();
    const limiter = limiterOn(storeWith({ table }), [QUOTA, { name: 'closed', limit: 0, window: '1m' }]);
    await times(50, (at) => limiter.consume(`client${at}`));
    await limiter.usage('x');
    expect(await count(table, `id NOT LIKE '#%'`)).toBe(0);
  });

  test('a reading under another rule changes nothing, even in a transaction that writes its key', async () => {
    const clock = manualClock();
    const store = storeWith({ table: newTable(), clock });
    const take = await checkOf(store, { name: 'api', limit: 10, window: '1h' });
    await store.apply([take('x')], PATIENT);
    await clock.advance(60_000);
    const peek = Object.assign(take('x'), { op: Op.Peek });
    peek.rule = { ...peek.rule, windowMs: 1000 };
    const second = take('x');
    await Promise.all([store.apply([peek], PATIENT), store.apply([second], PATIENT)]);
    expect([peek.used, second.used]).toEqual([0, 2]);
  });

  test('expired rows are deleted, and live ones and balances stay', async () => {
    const table = newTable();
    const policies = [QUOTA, { name: 'credit', algorithm: 'balance' }];
    const first = limiterOn(storeWith({ table }), policies);
    await first.grant('credit', 'x', { units: 5, id: 'payment' });
    await first.consume('x');
    const store = storeWith({ table });
    await times(1800, (at) => store.records.claim({ id: `c${at}`, text: '', ttlMs: 1 }, PATIENT));
    // This is what a day does to every row that has an end.
    await sql(`UPDATE ${table} SET delete_at = delete_at - 86400000 WHERE id NOT LIKE 'monthly%'`);
    const second = limiterOn(storeWith({ table }), policies);
    await waitFor('the sweep', async () => (await count(table, `id LIKE '#claims%'`)) === 0);
    expect((await second.usage('x')).map(({ remaining }) => remaining)).toEqual([99, 4]);
  });

  test('a row is never due for deletion before it expires', async () => {
    const table = newTable();
    const limiter = limiterOn(storeWith({ table }), { name: 'api', limit: 5, window: '1s' });
    await limiter.consume('x');
    await limiter.ban('x', { for: '30d', reason: 'Abuse' });
    expect(
      await count(table, `id LIKE 'api%' AND expires_at > ${Date.now() + 29 * 86_400_000}`),
    ).toBeGreaterThan(0);
    expect(await count(table, 'delete_at < expires_at')).toBe(0);
  });

  test.each(['', 'junk', '{}', '[1]', '[1,0,"a",2,3]', '[1,0,1,1,1,null,1]', '[1,0,1,1,1,1]', 'null'])(
    'the damaged counter %j starts afresh, and fails no other',
    async (value) => {
      const table = newTable();
      await limiterOn(storeWith({ table })).admit(3);
      await sql(`UPDATE ${table} SET value = $1 WHERE id LIKE 'monthly%'`, [value]);
      const limiter = limiterOn(storeWith({ table }));
      await Promise.all([limiter.consume('x'), limiter.consume('y')]);
      expect([await limiter.charged('x'), await limiter.charged('y'), limiter.outages]).toEqual([
        [1],
        [1],
        [],
      ]);
    },
  );

  test('rows that an operator deletes are gone for a running limiter too', async () => {
    const table = newTable();
    const limiter = limiterOn(storeWith({ table }));
    await limiter.admit(3);
    await sql(`DELETE FROM ${table}`);
    expect(await limiter.consume('x')).toMatchObject({ remaining: 99, degraded: false });
  });

  test.each([
    ['a value', (table) => `UPDATE ${table} SET value = replace(value, ',3,', ',50,')`, 49],
    ['an expiry', (table) => `UPDATE ${table} SET expires_at = 0`, 99],
  ])(
    '%s that an operator changes is not overwritten by a running limiter',
    async (_what, update, remaining) => {
      for (const others of [[], ['y', 'z']]) {
        const table = newTable();
        const limiter = limiterOn(storeWith({ table }));
        const decide = () => Promise.all(['x', ...others].map((who) => limiter.consume(who)));
        for (let round = 0; round < 3; round++) await decide();
        await sql(`${update(table)} WHERE id LIKE 'monthly% x'`);
        expect((await decide()).map((decision) => decision.remaining)).toEqual([
          remaining,
          ...others.map(() => 96),
        ]);
      }
    },
  );

  test('tables that have all been emptied, as a dump of the schema alone leaves them, still work', async () => {
    const table = newTable();
    await runSchema({ table });
    await sql(`DELETE FROM ${table}_schema`);
    const limiter = limiterOn(storeWith({ table }));
    expect([await limiter.admit(101), limiter.outages]).toEqual([100, []]);
    expect(await sql(`SELECT version FROM ${table}_schema`)).toEqual([{ version: 1 }]);
  });

  test("a table that a migration has made anew holds none of a running limiter's old rows", async () => {
    const table = newTable();
    const limiter = limiterOn(storeWith({ table }));
    await limiter.admit(50);
    await sql(`DROP TABLE ${table}`);
    await runSchema({ table });
    await times(20, (at) => limiter.consume(`client${at}`));
    await Promise.all([limiter.consume('x'), limiter.consume('y')]);
    const other = limiterOn(storeWith({ table }));
    expect(await times(20, (at) => other.charged(`client${at}`))).toEqual(Array(20).fill([1]));
    expect(await other.charged()).toEqual([1]);
  });

  test('the printed SQL can be run twice, and the store works on its tables', async () => {
    const table = newTable();
    await runSchema({ table });
    await runSchema({ table });
    expect(await sql(`SELECT version FROM ${table}_schema`)).toEqual([{ version: 1 }]);
    const limiter = limiterOn(storeWith({ table }));
    expect([await limiter.admit(101), limiter.outages]).toEqual([100, []]);
  });

  test('a table of another version is left alone, and the outage says why', async () => {
    const table = newTable();
    await runSchema({ table });
    await sql(`UPDATE ${table}_schema SET version = 2`);
    const limiter = limiterOn(storeWith({ table }));
    expect(await limiter.consume('x')).toMatchObject({ allowed: true, degraded: true });
    expect(limiter.outages).toEqual([expect.stringContaining('has schema version 2')]);
    expect(await count(table, 'true')).toBe(0);
  });

  test("the app's own table of that name is left alone", async () => {
    const table = newTable();
    await sql(`CREATE TABLE ${table} (id text)`);
    const limiter = limiterOn(storeWith({ table }));
    expect(await limiter.consume('x')).toMatchObject({ allowed: true, degraded: true });
    expect(limiter.outages).toEqual([expect.stringMatching(new RegExp(`${table}.* could not be created`))]);
  });

  test('a table that is dropped is made again', async () => {
    const table = newTable();
    const limiter = limiterOn(storeWith({ table }));
    await limiter.consume('y');
    await sql(`DROP TABLE ${table}`);
    await limiter.consume('x');
    await limiter.recovered();
    expect(await limiter.charged()).toEqual([1]);
  });
});

test('on Postgres, tables that were restored without their functions get them again', async () => {
  const table = newTable();
  await limiterOn(postgres.store({ table })).admit(3);
  await postgres.sql(`DROP FUNCTION ${table}_write, ${table}_lock`);
  const limiter = limiterOn(postgres.store({ table }));
  expect(await limiter.consume('x')).toMatchObject({ remaining: 96, degraded: false });
});

test('on Postgres, a row that has gone back to a backup and on again is not taken for the one last seen', async () => {
  const table = newTable();
  const [a, b] = [1, 2].map(() =>
    limiterOn(postgres.store({ table }), { name: 'api', limit: 100, window: '1d' }),
  );
  await a.consume('x');
  await postgres.sql(`CREATE TABLE ${table}_backup AS TABLE ${table}`);
  await a.consume('x');
  await postgres.sql(`TRUNCATE ${table}; INSERT INTO ${table} TABLE ${table}_backup`);
  await b.consume('x', { cost: 90 });
  expect(await a.consume('x')).toMatchObject({ remaining: 8 });
});

test('past the most records, those that would expire first make room', async () => {
  const database = sqlite.open(':memory:');
  const { records } = sqliteStore(database);
  await records.put('trial', { id: 'last', text: 'text', ttlMs: 9e8 }, PATIENT);
  database.exec(`
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${MAX_RECORDS + 2})
    INSERT INTO headgate (id, value, expires_at, delete_at)
    SELECT '#records.trial ' || i, 'text', ${Date.now() + 1e6} + i * 1000, 9e15 FROM n`);
  const ids = new Set((await records.list('trial', PATIENT)).map(({ id }) => id));
  expect([ids.size, ...['1', '3', '4', 'last'].map((id) => ids.has(id))]).toEqual([
    MAX_RECORDS,
    false,
    false,
    true,
    true,
  ]);
  const live = database.prepare(`SELECT count(*) FROM headgate WHERE id LIKE '#records%' AND expires_at > 0`);
  expect(live.pluck().get()).toBe(MAX_RECORDS);
});

test.each([
  [() => sqliteStore('limits.db'), 'database is a string. Give an open database of better-sqlite3'],
  [() => postgresStore('postgres://user:secret@host/db'), 'pool is a string. Give a Pool of the pg package'],
  [() => postgresStore(new Client()), 'pool is an object. Give a Pool'],
  [() => postgresStore(undefined), 'pool is missing'],
  [() => sqlStore({}), 'driver is an object. Give an object with the methods'],
  [() => postgres.store({ table: 'é'.repeat(25) }), 'Give a name of 1 to 48 bytes'],
  [() => postgres.store({ schema: '' }), "options.schema is ''"],
  [() => sqlite.store({ table: 'a\0' }), 'no control characters'],
  [() => sqlite.store({ tableName: 'a' }), 'options.tableName is not a known field'],
  [() => postgresSchema({ table: 5 }), 'options.table is 5'],
])('a wrong argument is named: %#', (call, message) => {
  expect(call).toThrow(message);
});

import { setTimeout as sleep } from 'node:timers/promises';
import { sqliteStore } from 'headgate/sqlite';
import { expect, test } from 'vitest';
import { times } from '../redis/fixture.js';
import { expectCharged, limiterOn, QUOTA, sqliteForFile } from './databases.js';

const sqlite = sqliteForFile();

test('the decisions of one turn are one transaction', async () => {
  let statements = [];
  const limiter = limiterOn(sqliteStore(sqlite.open(undefined, { verbose: (sql) => statements.push(sql) })));
  await limiter.consume('x');
  statements = [];
  await times(100, (at) => limiter.consume(`client${at}`));
  const isDecision = (sql) => /^INSERT.*monthly/.test(sql);
  const during = statements.slice(statements.findIndex(isDecision), statements.findLastIndex(isDecision) + 1);
  expect([during.length, during.every(isDecision)]).toEqual([100, true]);
});

test('a lone decision on a known key is one update, which fails if the row has changed', async () => {
  let statements = [];
  const database = sqlite.open(undefined, { verbose: (sql) => statements.push(sql) });
  const [a, b] = [database, sqlite.open(database.name)].map((each) => limiterOn(sqliteStore(each)));
  await b.usage('x');
  await a.consume('x');
  statements = [];
  await a.consume('x');
  const commands = statements.map((sql) => sql.split(' ')[0]).filter((command) => command !== 'PRAGMA');
  expect(commands).toEqual(['BEGIN', 'UPDATE', 'COMMIT']);
  await b.consume('x', { cost: 90 });
  expect(await a.consume('x')).toMatchObject({ remaining: 7 });
  database.exec("UPDATE headgate SET expires_at = 0 WHERE id LIKE 'monthly%'");
  expect(await a.consume('x')).toMatchObject({ remaining: 99 });
});

test('a driver may give null for no row, as bun:sqlite does', async () => {
  const database = sqlite.open();
  const prepare = (sql) => {
    const statement = database.prepare(sql);
    const get = statement.get.bind(statement);
    return Object.assign(statement, { get: (...values) => get(...values) ?? null });
  };
  const limiter = limiterOn(sqliteStore({ prepare, exec: (sql) => database.exec(sql) }));
  expect([await limiter.admit(101), limiter.outages]).toEqual([100, []]);
});

test('a caller that never pauses leaves the event loop its turns', async () => {
  const limiter = limiterOn(sqlite.store({ prefix: 'busy' }), { ...QUOTA, limit: 1e9 });
  await limiter.consume('x');
  let hasFired = false;
  setTimeout(() => {
    hasFired = true;
  }, 5);
  for (let calls = 0; !hasFired && calls < 100_000; calls++) await limiter.consume('x');
  expect(hasFired).toBe(true);
});

test('a long listing leaves the event loop its turns', async () => {
  const limiter = limiterOn(sqliteStore(sqlite.open()));
  await times(5000, (at) => limiter.consume(`client${at}`));
  let turns = 0;
  let next = setImmediate(function count() {
    turns++;
    next = setImmediate(count);
  });
  let listed = 0;
  for await (const _ of limiter.usages(QUOTA.name)) listed++;
  clearImmediate(next);
  expect([listed, turns >= 5]).toEqual([5000, true]);
});

test("a new file gets WAL mode and small pages, and the app's file keeps its settings", async () => {
  const fresh = sqlite.open();
  const own = sqlite.open(undefined, { timeout: 1234 }).exec('CREATE TABLE orders (id)');
  for (const database of [fresh, own]) await limiterOn(sqliteStore(database)).consume('x');
  own.pragma('busy_timeout = 4321');
  await limiterOn(sqliteStore(own)).consume('x');
  const setting = (database, name) => database.pragma(name, { simple: true });
  expect([setting(fresh, 'journal_mode'), setting(own, 'journal_mode')]).toEqual(['wal', 'delete']);
  expect([setting(fresh, 'page_size'), setting(own, 'page_size')]).toEqual([1024, 4096]);
  expect([setting(fresh, 'busy_timeout'), setting(own, 'busy_timeout')]).toEqual([5000, 4321]);
});

test.each(['wal', 'delete'])(
  'a locked file in %s mode is an outage that does not block the event loop, and is billed once',
  async (mode) => {
    // A call that waited in SQLite would hold the event loop for longer than the test may take.
    const database = sqlite.open(undefined, { timeout: 60_000 }).exec('CREATE TABLE orders (id)');
    database.pragma(`journal_mode = ${mode}`);
    const limiter = limiterOn(sqliteStore(database), QUOTA, { storeTimeout: 250 });
    await limiter.admit(60);
    const locker = sqlite.open(database.name).exec('BEGIN EXCLUSIVE');
    expect(await limiter.consume('x')).toMatchObject({ allowed: true, degraded: true });
    expect(await limiter.admit(60)).toBe(39);
    locker.exec('COMMIT');
    await expectCharged(limiter, 100);
  },
);

test.each([
  ['a writer in WAL mode', 'wal', 'BEGIN IMMEDIATE'],
  ['a writer after the app has left WAL mode', 'delete', 'BEGIN EXCLUSIVE'],
  ['a reader after the app has left WAL mode', 'delete', 'BEGIN; SELECT * FROM headgate'],
])(
  'a lone decision on a known key waits for %s without blocking the event loop',
  async (_name, mode, lock) => {
    const database = sqlite.open(undefined, { timeout: 60_000 });
    const limiter = limiterOn(sqliteStore(database));
    for (let calls = 0; calls < 3; calls++) await limiter.consume('x');
    database.pragma(`journal_mode = ${mode}`);
    const locker = sqlite.open(database.name).exec(lock);
    await sleep(2);
    setTimeout(() => locker.exec('COMMIT'), 30);
    expect(await limiter.consume('x')).toMatchObject({ remaining: 96, degraded: false });
    expect(await limiterOn(sqliteStore(locker)).charged()).toEqual([4]);
  },
);

test('callers that join a lone caller share its transactions', async () => {
  let statements = [];
  const database = sqlite.open(undefined, { verbose: (sql) => statements.push(sql) });
  const limiter = limiterOn(sqliteStore(database));
  for (let calls = 0; calls < 3; calls++) await limiter.consume('x');
  statements = [];
  await times(50, (at) => limiter.consume(`client${at}`));
  // The store may also commit a sweep of its own meanwhile, which holds no decision.
  const decisionsByCommit = statements
    .join('\n')
    .split('COMMIT')
    .flatMap((transaction) => transaction.match(/^INSERT.*monthly/gm)?.length ?? []);
  expect(decisionsByCommit).toEqual([50]);
});

test('a lock that ends in time is no outage, even at the start', async () => {
  const locker = sqlite.open().exec('BEGIN EXCLUSIVE');
  const limiter = limiterOn(sqliteStore(sqlite.open(locker.name)));
  setTimeout(() => locker.exec('COMMIT'), 30);
  expect([await limiter.admit(101), limiter.outages]).toEqual([100, []]);
});

test("a decision waits for the app's open transaction, and is not rolled back with it", async () => {
  const database = sqlite.open().exec('CREATE TABLE orders (id)');
  const limiter = limiterOn(sqliteStore(database));
  await limiter.consume('x');
  database.exec('BEGIN; INSERT INTO orders VALUES (1)');
  setTimeout(() => database.exec('ROLLBACK'), 30);
  expect(await limiter.consume('x')).toMatchObject({ remaining: 98, degraded: false });
  expect([await limiter.charged(), database.prepare('SELECT * FROM orders').all()]).toEqual([[2], []]);
});

test("a decision waits for the app's iteration to end", async () => {
  const database = sqlite.open();
  const limiter = limiterOn(sqliteStore(database));
  await limiter.consume('x');
  const rows = database.prepare('SELECT * FROM headgate').iterate();
  setTimeout(() => rows.return(), 30);
  expect(await limiter.consume('x')).toMatchObject({ remaining: 98, degraded: false });
});

test('a full database is one outage, and what it served is billed once', async () => {
  const database = sqlite.open();
  const limiter = limiterOn(sqliteStore(database));
  await limiter.admit(10);
  database.pragma(`max_page_count = ${database.pragma('page_count', { simple: true })}`);
  const decisions = await times(250, (at) => limiter.consume(at === 0 ? 'x' : `client${at}`));
  expect(decisions.every(({ allowed, degraded }) => allowed && degraded)).toBe(true);
  await new Promise((resolve) => setTimeout(resolve, 600));
  expect(limiter.stats().store.breaker).not.toBe('closed');
  database.pragma('max_page_count = 100000');
  await limiter.recovered();
  expect([await limiter.charged(), await limiter.charged('client249')]).toEqual([[11], [1]]);
  expect(limiter.outages).toEqual([expect.stringContaining('database or disk is full')]);
});

test.each([
  ['closed', (database) => database.close(), 'not open'],
  ['read-only', (database) => database.pragma('query_only = ON'), 'readonly'],
])(
  'a database that is %s is an outage, and its quota is reported as unbilled',
  async (_name, spoil, cause) => {
    const database = sqlite.open();
    const limiter = limiterOn(sqliteStore(database));
    await limiter.admit(98);
    spoil(database);
    expect(await limiter.admit(5)).toBe(2);
    await limiter.close();
    expect(limiter.outages).toEqual([expect.stringContaining(cause)]);
    expect(limiter.unbilled).toMatchObject([{ units: 2, certain: true }]);
  },
);

test('limiters on one connection and on another each see what the others have charged', async () => {
  const database = sqlite.open();
  const [a, b, c] = [database, database, sqlite.open(database.name)].map((each) =>
    limiterOn(sqliteStore(each)),
  );
  const left = [];
  for (const limiter of [a, a, b, a, c, a, c, c, b, b]) left.push((await limiter.consume('x')).remaining);
  expect(left).toEqual([99, 98, 97, 96, 95, 94, 93, 92, 91, 90]);
});

test('a commit that a reader holds up is tried again, and charged once', async () => {
  const database = sqlite.open().exec('CREATE TABLE orders (id)');
  const limiter = limiterOn(sqliteStore(database));
  await limiter.consume('x');
  const reader = sqlite.open(database.name).exec('BEGIN; SELECT * FROM orders');
  setTimeout(() => reader.exec('COMMIT'), 30);
  expect(await limiter.consume('x')).toMatchObject({ remaining: 98, degraded: false });
  expect(await limiterOn(sqliteStore(reader)).charged()).toEqual([2]);
});

test('a lone decision does not charge a row that has been given another id', async () => {
  const database = sqlite.open();
  const limiter = limiterOn(sqliteStore(database));
  await limiter.consume('old');
  await limiter.consume('old');
  database.exec("UPDATE headgate SET id = replace(id, ' old', ' new')");
  expect(await limiter.consume('old')).toMatchObject({ remaining: 99 });
  expect(await limiter.usage('new')).toMatchObject([{ used: 2 }]);
});

test('without WAL, a busy store leaves the lock to other processes for a while after each commit', async () => {
  const updatedAt = [];
  const verbose = (sql) => sql.startsWith('UPDATE') && updatedAt.push(performance.now());
  const database = sqlite.open(undefined, { verbose });
  database.exec('CREATE TABLE app (x); PRAGMA synchronous = OFF');
  const limiter = limiterOn(sqliteStore(database));
  for (let sent = 0; sent < 10; sent++) await limiter.consume('x');
  expect(await limiter.usage('x')).toMatchObject([{ used: 10 }]);
  expect(updatedAt.at(-1) - updatedAt[0]).toBeGreaterThanOrEqual(8 * 3);
});

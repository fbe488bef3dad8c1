import fs, { appendFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { createLimiter } from 'headgate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Connection } from '../../packages/core/src/store/workers/connection.js';
import { Database } from '../../packages/core/src/store/workers/database.js';
import { FrameWriter, frameSplitter } from '../../packages/core/src/store/workers/frame.js';
import { JournalFile } from '../../packages/core/src/store/workers/journal.js';
import { Server } from '../../packages/core/src/store/workers/server.js';
import { WorkersStore } from '../../packages/core/src/store/workers/workers-store.js';
import { tempFolder } from './cluster.js';

const soon = (read) => expect.poll(read, { timeout: 20_000 });
const journalsIn = (folder) => readdirSync(folder).filter((name) => name.endsWith('.journal'));
const remaining = async ({ limiter }, who = 'x') => (await limiter.usage(who))[0].remaining;

/** Workers in this process. Closing one's connection is what its death does. */
function workers(policies = { limit: 1000, window: '1h' }) {
  const folder = join(tempFolder(), 'user/app');
  const start = () => {
    const connection = new Connection(folder);
    const problems = [];
    const logger = {
      info() {},
      error: ({ event }) => problems.push(event),
      warn: ({ code }) => problems.push(code),
    };
    const limiter = createLimiter({
      policies,
      store: new WorkersStore(connection, 'a'),
      storeTimeout: '20s',
      logger,
    });
    const die = () => limiter.close().then(() => connection.close());
    onTestFinished(() => connection.close());
    return { limiter, problems, connection, die };
  };
  return { folder, start };
}

function spy(object, method) {
  const made = vi.spyOn(object, method);
  onTestFinished(() => made.mockRestore());
  return made;
}

test('frames come out whole however the stream is cut', () => {
  const frames = [[], [Infinity, -0.5], Array(300).fill(1)].map((numbers) =>
    Object.assign(new FrameWriter().string('é\ud800'), { numbers }).toBytes(),
  );
  const bytes = Buffer.concat([...frames, ...frames]);
  const property = fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
    const ends = [...cuts.sort((a, b) => a - b), bytes.length];
    const split = frameSplitter();
    expect(ends.flatMap((end, at) => split(bytes.subarray(ends[at - 1] ?? 0, end)))).toEqual([
      ...frames,
      ...frames,
    ]);
  });
  fc.assert(property, { seed: 17, numRuns: 50 });
});

test('a call that the server applied just before it died is answered by the next one, and not charged again', async () => {
  const { start } = workers();
  const server = start();
  await remaining(server);
  const client = start();
  await client.limiter.consume('x');
  const { answer } = Server.prototype;
  let deaths = 0;
  spy(Server.prototype, 'answer').mockImplementation(function (request) {
    const reply = answer.call(this, request);
    if (request.includes('sliding-window', 0, 'utf16le') && deaths++ === 0) server.connection.close();
    return reply;
  });
  const decision = await client.limiter.consume('x', { cost: 10 });
  expect([deaths, decision.remaining, await remaining(client)]).toEqual([2, 989, 989]);
  await decision.refund();
  expect([await remaining(client), client.problems]).toEqual([999, []]);
});

test('of many workers that find no server, one serves', async () => {
  const { start, folder } = workers({ limit: 9, window: '1h' });
  const all = Array.from({ length: 16 }, start);
  const decisions = await Promise.all(all.map(({ limiter }) => limiter.consume('x')));
  expect(decisions.filter(({ allowed }) => allowed)).toHaveLength(9);
  expect(readdirSync(folder)).toHaveLength(2);
});

test('a worker that was held up cannot take over with the number of a removed file', () => {
  const folder = tempFolder();
  new JournalFile(folder, 5, 'aaaaaaaa').close();
  expect(() => new JournalFile(folder, 5, 'bbbbbbbb')).toThrow('EEXIST');
  expect(() => new JournalFile(folder, 4, 'bbbbbbbb')).toThrow('Another worker serves');
});

test('the journal stays small under traffic, and a takeover in the middle of a snapshot loses nothing', async () => {
  const { start, folder } = workers();
  const keys = Array.from({ length: 10_000 }, (_, at) => `a client with a long name, ${at}`);
  let worker = start();
  let rounds = 0;
  const round = async () => {
    rounds++;
    await Promise.all(keys.map((key) => worker.limiter.consume(key)));
  };
  do await round();
  while (journalsIn(folder).every((name) => name === '1.journal'));
  for (let takeovers = 0; takeovers < 3; takeovers++) {
    await worker.die();
    worker = start();
    await round();
  }
  await soon(() => journalsIn(folder)).toHaveLength(1);
  await worker.die();
  worker = start();
  const left = await Promise.all(keys.map((key) => remaining(worker, key)));
  expect(new Set(left)).toEqual(new Set([1000 - rounds]));
  await soon(() => journalsIn(folder)).toHaveLength(1);
  expect(statSync(join(folder, journalsIn(folder)[0])).size).toBeLessThan(4_000_000);
});

test('a frame that was cut short by a kill is left out', async () => {
  const { start, folder } = workers();
  const first = start();
  await first.limiter.consume('x', { cost: 7 });
  await first.die();
  appendFileSync(join(folder, '1.journal'), new FrameWriter().string('cut short').toBytes().subarray(0, 20));
  const second = start();
  expect([await remaining(second), second.problems]).toEqual([993, []]);
});

test('on a full disk the limits hold, a warning says so, and the journal catches up afterwards', async () => {
  const { start } = workers();
  const first = start();
  await first.limiter.consume('x');
  const full = spy(fs, 'writevSync').mockImplementation(() => {
    throw new Error('ENOSPC: no space left on device');
  });
  expect((await first.limiter.consume('x', { cost: 5 })).remaining).toBe(994);
  expect(first.problems).toContain('HEADGATE_WORKERS_JOURNAL');
  full.mockRestore();
  // A snapshot that is whole is followed by the removal of earlier files.
  const removal = spy(JournalFile.prototype, 'removeEarlier');
  await soon(() => removal.mock.calls.length).toBe(1);
  await first.die();
  expect(await remaining(start())).toBe(994);
});

test('the expired keys of a limiter that nobody uses any more are forgotten, and its quotas are not', async () => {
  const { start } = workers([
    { name: 'burst', limit: 5, window: '1s' },
    { name: 'monthly', by: 'global', limit: 10_000, calendar: 'month' },
  ]);
  const first = start();
  await Promise.all(Array.from({ length: 2000 }, (_, key) => first.limiter.consume(`client ${key}`)));
  await first.limiter.close();
  const dropUnused = Database.prototype.dropUnused;
  let database;
  spy(Database.prototype, 'dropUnused').mockImplementationOnce(function (date) {
    database = this;
    dropUnused.call(this, date + 60_000);
  });
  const snapshotBytes = () => database && Buffer.concat([...database.snapshot()].flat()).length;
  await soon(snapshotBytes).toBeLessThan(10_000);
  first.connection.close();
  expect((await start().limiter.usage('x'))[1].used).toBe(2000);
});

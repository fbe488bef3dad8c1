import { mkdirSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startCluster, tempFolder } from './cluster.js';

/** The source of an app that makes a limiter with each of these limits, on a line of its own. */
function appOf(limits) {
  const lines = Object.entries(limits).map(
    ([name, limit]) =>
      `const ${name} = createLimiter({ policies: { limit: ${limit}, window: '10m' }, ...patient });`,
  );
  return `${lines.join('\n')}\nexpose({ ${Object.keys(limits)} });`;
}

/** Starts a worker, makes that many calls to each limiter, kills the worker, and tells how many were admitted. */
async function admittedByNewWorker(cluster, calls, options = undefined) {
  const worker = await cluster.fork(options);
  const admitted = {};
  for (const [name, count] of Object.entries(calls))
    admitted[name] = await worker.run(
      (scope, [name, count]) => scope.admitted(scope[name] ?? scope.get(name), count),
      [name, count],
    );
  await worker.kill();
  return admitted;
}

test.each([5, 9])('a new limiter of %i above one of 9 does not take its counts', async (limit) => {
  const cluster = startCluster(appOf({ api: 9 }));
  await admittedByNewWorker(cluster, { api: 7 });
  cluster.deploy(appOf({ login: limit, api: 9 }));
  expect(await admittedByNewWorker(cluster, { login: 12, api: 12 })).toEqual({ login: limit, api: 2 });
});

test('limiters that change places keep their own counts, also with new limits', async () => {
  const cluster = startCluster(appOf({ api: 9, login: 9 }));
  await admittedByNewWorker(cluster, { api: 7, login: 1 });
  cluster.deploy(appOf({ login: 10, api: 12 }));
  expect(await admittedByNewWorker(cluster, { login: 20, api: 20 })).toEqual({ login: 9, api: 5 });
});

test('a limiter keeps its counts when its line is rewritten, beside one whose line was the same', async () => {
  const call = (limit) => `createLimiter({ policies: { limit: ${limit}, window: '10m' }, ...patient })`;
  const app = (method) => `const made = [];
    made.${method}(${call(9)});
    made.push(${call(20)});
    expose({ get: (at) => made[at] });`;
  const cluster = startCluster(app('push'));
  await admittedByNewWorker(cluster, { 0: 7, 1: 1 });
  cluster.deploy(app('unshift'));
  expect(await admittedByNewWorker(cluster, { 0: 12, 1: 30 })).toEqual({ 0: 2, 1: 19 });
});

test('a limiter does not continue one that an earlier deploy removed', async () => {
  const cluster = startCluster(appOf({ old: 9, api: 20 }));
  await admittedByNewWorker(cluster, { old: 1, api: 15 });
  cluster.deploy(appOf({ api: 20 }));
  await admittedByNewWorker(cluster, { api: 1 });
  cluster.deploy(appOf({ renamed: 25 }));
  expect(await admittedByNewWorker(cluster, { renamed: 30 })).toEqual({ renamed: 9 });
});

test("a new tenant's limiter does not take the counts of one that has not been made again yet", async () => {
  const source = `const made = {};
    const get = (name) => (made[name] ??= createLimiter({ policies: { name, limit: 9, window: '10m' }, ...patient }));
    require('node:http').createServer().listen(0, '127.0.0.1', () => expose({ get }));`;
  const cluster = startCluster(source);
  await admittedByNewWorker(cluster, { first: 7 });
  cluster.deploy(`${source} // The next release.`);
  expect(await admittedByNewWorker(cluster, { second: 12, first: 12 })).toEqual({ second: 9, first: 2 });
});

test('a new limiter does not take the counts of one that is made after an await', async () => {
  const app = (first) => `(async () => {
    ${first}
    await require('node:timers/promises').setTimeout(100);
    ${appOf({ api: 9 })}
  })();`;
  const cluster = startCluster(app(''));
  await admittedByNewWorker(cluster, { api: 7 });
  cluster.deploy(app(`await createLimiter({ policies: { limit: 5, window: '10m' }, ...patient }).bans();`));
  expect(await admittedByNewWorker(cluster, { api: 12 })).toEqual({ api: 2 });
});

test('a setting that adds a limiter to a loop does not join it with the next one', async () => {
  const cluster =
    startCluster(`const make = (limit) => createLimiter({ policies: { limit, window: '10m' }, ...patient });
    expose(Object.fromEntries(JSON.parse(process.env.LIMITS).map((limit) => ['of' + limit, make(limit)])));`);
  await admittedByNewWorker(cluster, { of9: 7 }, { env: { LIMITS: '[9]' } });
  const admitted = await admittedByNewWorker(cluster, { of20: 30, of9: 12 }, { env: { LIMITS: '[20, 9]' } });
  expect(admitted).toEqual({ of20: 20, of9: 2 });
});

test('the counts go on when every release has the same file dates', async () => {
  const cluster = startCluster(appOf({ api: 9 }));
  const resetDate = () => utimesSync(join(cluster.folder, 'app.cjs'), 1, 1);
  resetDate();
  await admittedByNewWorker(cluster, { api: 7 });
  cluster.deploy(`\n${appOf({ api: 9 })}`);
  resetDate();
  expect(await admittedByNewWorker(cluster, { api: 12 })).toEqual({ api: 2 });
});

test('the counts go on when a bundler gives the file a new name', async () => {
  const cluster = startCluster(`require('./chunk-1a2b.cjs');`);
  cluster.deploy(appOf({ api: 9 }), 'chunk-1a2b.cjs');
  await admittedByNewWorker(cluster, { api: 7 });
  rmSync(join(cluster.folder, 'chunk-1a2b.cjs'));
  cluster.deploy(`require('./chunk-3c4d.cjs');`);
  cluster.deploy(appOf({ api: 10 }), 'chunk-3c4d.cjs');
  expect(await admittedByNewWorker(cluster, { api: 12 })).toEqual({ api: 3 });
});

test.each(['current', 'current/index.js'])(
  'the counts go on when %s leads to the folder of a new release',
  async (script) => {
    const cluster = startCluster('');
    const release = (name) => {
      mkdirSync(join(cluster.folder, name));
      cluster.deploy(appOf({ api: 9 }), `${name}/index.js`);
      rmSync(join(cluster.folder, 'current'), { force: true });
      symlinkSync(name, join(cluster.folder, 'current'));
    };
    release('1');
    await admittedByNewWorker(cluster, { api: 7 }, { script });
    release('2');
    expect(await admittedByNewWorker(cluster, { api: 12 }, { script })).toEqual({ api: 2 });
  },
);

const make = (policies) => `createLimiter({ policies: ${JSON.stringify(policies)}, ...patient })`;
const MONTHLY = { limit: 9, calendar: 'month' };
const BURST = { limit: 100, window: '1s' };
const named = make({ name: 'monthly', ...MONTHLY });

test.each([
  ['its variable goes to another limiter', named, `const old = ${make(BURST)};\nconst api = ${named};`],
  [
    'its old line stays as a comment',
    make(MONTHLY),
    `// const old = ${make(MONTHLY)};\nconst api = ${make(MONTHLY)};`,
  ],
  ['a policy is added in front of it', make([MONTHLY]), `const api = ${make([BURST, MONTHLY])};`],
  ['it moves to another file', named, `const api = require('./moved.cjs');`],
])('a quota goes on when %s', async (_, before, after) => {
  const cluster = startCluster(`const old = ${before};\nexpose({ old });`);
  await admittedByNewWorker(cluster, { old: 7 });
  cluster.deploy(`module.exports = ${named};`, 'moved.cjs');
  cluster.deploy(`${after}\nexpose({ api });`);
  expect(await admittedByNewWorker(cluster, { api: 12 })).toEqual({ api: 2 });
});

test('a quota goes on when a reload adds a policy in front of it', async () => {
  const cluster = startCluster(`expose({ limiter: ${make([MONTHLY])} });`);
  const worker = await cluster.fork();
  await worker.admitted(7);
  await worker.run(({ limiter }, policies) => limiter.reload(policies), [BURST, MONTHLY]);
  expect(await worker.admitted(12)).toBe(2);
  const refused = await worker.run(async ({ limiter }) => (await limiter.consume('x')).policy);
  expect(refused).toBe('default-2');
});

test('a new limiter with the limit that another once had is not joined with that one', async () => {
  const app = (limits) =>
    `const make = require('./helper.cjs');\nexpose({ ${limits.map((limit) => `of${limit}: make(${limit})`)} });`;
  const cluster = startCluster(app([9]));
  cluster.deploy(
    `module.exports = (limit) => createLimiter({ policies: { limit, window: '10m' }, ...patient });`,
    'helper.cjs',
  );
  await admittedByNewWorker(cluster, { of9: 1 });
  cluster.deploy(app([30]));
  await admittedByNewWorker(cluster, { of30: 1 });
  cluster.deploy(app([9, 30]));
  expect(await admittedByNewWorker(cluster, { of30: 20, of9: 5 })).toEqual({ of30: 20, of9: 5 });
  expect(await admittedByNewWorker(cluster, { of30: 20, of9: 20 })).toEqual({ of30: 8, of9: 4 });
});

test('the counts go on when new workers get another temp directory', async () => {
  const cluster = startCluster(appOf({ api: 9 }));
  await admittedByNewWorker(cluster, { api: 7 });
  const env = { TMPDIR: tempFolder() };
  expect(await admittedByNewWorker(cluster, { api: 12 }, { env })).toEqual({ api: 2 });
});

test.each([
  ['the same name', [{ name: 'monthly', ...MONTHLY }], [{ name: 'monthly', ...MONTHLY, limit: 3 }]],
  [
    'an equal unnamed policy',
    [{ name: 'monthly', ...MONTHLY }, BURST],
    [{ name: 'login', ...MONTHLY }, BURST],
  ],
])('a new limiter with %s does not take the counts of one that is made later', async (_, later, added) => {
  const app = (first) => `(async () => {
    ${first}
    await require('node:timers/promises').setTimeout(100);
    const api = ${make(later)};
    expose({ api });
  })();`;
  const cluster = startCluster(app(''));
  await admittedByNewWorker(cluster, { api: 7 });
  cluster.deploy(app(`await ${make(added)}.bans();`));
  expect(await admittedByNewWorker(cluster, { api: 12 })).toEqual({ api: 2 });
});

test('of two limiters that could continue one, made in two workers at once, only one does', async () => {
  const lazy = (name) => `${name}: () => (made.${name} ??= ${named}),`;
  const app = (names) => `const made = {};
    require('node:http').createServer().listen(0, '127.0.0.1', () => expose({ server: ${make(BURST)},
      ${names.map(lazy).join('\n')}
    }));`;
  const cluster = startCluster(app(['old']));
  const admitted = (worker, name, count) =>
    worker.run((scope, [name, count]) => scope.admitted(scope[name](), count), [name, count]);
  const first = await cluster.fork();
  await admitted(first, 'old', 7);
  cluster.deploy(app(['sms', 'mail']));
  const [one, two] = await Promise.all([cluster.fork(), cluster.fork()]);
  first.signal('SIGSTOP');
  const made = Promise.all([admitted(one, 'sms', 12), admitted(two, 'mail', 12)]);
  await sleep(200);
  first.signal('SIGCONT');
  expect((await made).sort()).toEqual([2, 9]);
  expect(await Promise.all([admitted(one, 'mail', 12), admitted(two, 'sms', 12)])).toEqual([0, 0]);
});

test.each([
  ['a long comment above its call', (year) => `// ${'So it is. '.repeat(9)}${year}\n${make(MONTHLY)}`],
  ['how `by` is spelled', (year) => make({ ...MONTHLY, by: year === 2026 ? 'client' : ['client'] })],
  [
    'its window, and its neighbours',
    (year) =>
      make(
        year === 2026
          ? { limit: 9, window: '1h' }
          : [
              { limit: 9, window: '2h' },
              { name: 'burst', ...BURST },
            ],
      ),
  ],
])('an unnamed policy keeps its counts when a deploy changes %s', async (_, callIn) => {
  const app = (year) => `const api = (\n${callIn(year)});\nexpose({ api });`;
  const cluster = startCluster(app(2026));
  await admittedByNewWorker(cluster, { api: 7 });
  cluster.deploy(app(2027));
  expect(await admittedByNewWorker(cluster, { api: 12 })).toEqual({ api: 2 });
});

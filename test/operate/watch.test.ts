import { execFile } from 'node:child_process';
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { waitFor } from '@headgate/rig';
import { createLimiter } from 'headgate';
import { rateLimit } from 'headgate/express';
import { limiterFromFile, watchPolicyFile } from 'headgate/file';
import { manualClock } from 'headgate/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFile } from './scratch.js';

// The real function, so that a test can count the readings and change the file between two of them.
vi.mock('node:fs/promises', { spy: true });
const { readFile: realReadFile } = await vi.importActual('node:fs/promises');

const withLimit = (limit) => `policies:\n  - name: api\n    limit: ${limit}\n    window: 1h\n`;

function follow(path = scratchFile('p.yaml', withLimit(1)), options = {}) {
  const errors = [];
  const reloads = [];
  const limiter = limiterFromFile(path, { interval: 5, onError: (error) => errors.push(error), ...options });
  limiter.on('changed', ({ policies }) => reloads.push(policies));
  onTestFinished(() => limiter.close());
  const limit = () => limiter.describe()[0]?.limit;
  return {
    path,
    limiter,
    errors,
    reloads,
    limit,
    until: (wanted) => waitFor('a reload', () => limit() === wanted),
  };
}

function replace(path, text) {
  writeFileSync(`${path}~`, text);
  renameSync(`${path}~`, path);
}

function readings(count) {
  const target = readFile.mock.calls.length + count;
  return waitFor('readings', () => readFile.mock.calls.length >= target);
}

test('follows edits in place and replacements, keeps usage, and reloads once for each', async () => {
  const { path, limiter, reloads, until } = follow();
  limiter.consumeSync('a');
  writeFileSync(path, withLimit(2));
  await until(2);
  for (const limit of [3, 4]) {
    replace(path, withLimit(limit));
    await until(limit);
  }
  replace(path, withLimit(4));
  await readings(4);
  expect(limiter.consumeSync('a').remaining).toBe(2);
  expect(reloads).toHaveLength(3);
});

test('follows the swap of links with which Kubernetes updates a ConfigMap', async () => {
  const folder = dirname(scratchFile('other', ''));
  const publish = (limit) => {
    mkdirSync(join(folder, `..v${limit}`));
    writeFileSync(join(folder, `..v${limit}`, 'p.yaml'), withLimit(limit));
    symlinkSync(`..v${limit}`, join(folder, '..data_tmp'));
    renameSync(join(folder, '..data_tmp'), join(folder, '..data'));
    rmSync(join(folder, `..v${limit - 1}`), { recursive: true, force: true });
  };
  publish(1);
  symlinkSync('..data/p.yaml', join(folder, 'p.yaml'));
  const { errors, until } = follow(join(folder, 'p.yaml'));
  for (const limit of [2, 3]) {
    publish(limit);
    await until(limit);
  }
  expect(errors).toEqual([]);
});

test('never applies the valid first half of a file that is being written', async () => {
  const whole = `${withLimit(2)}  - { name: second, limit: 9, window: 1h }\n`;
  const { path, errors, reloads, until } = follow();
  readFile.mockImplementationOnce(async () => {
    writeFileSync(path, withLimit(2));
    const half = await realReadFile(path);
    writeFileSync(path, whole);
    return half;
  });
  await until(2);
  expect({ errors, reloads }).toEqual({ errors: [], reloads: [['api', 'second']] });
});

test.each([
  ['wrong', (path) => replace(path, withLimit('many')), 'p.yaml:3: policies[0].limit'],
  ['emptied', (path) => writeFileSync(path, ''), 'is empty'],
  ['deleted', (path) => rmSync(path), 'no such file'],
])('a %s file keeps the old policies, is reported once, and can be mended', async (_how, spoil, words) => {
  const { path, errors, limit, until } = follow();
  spoil(path);
  await waitFor('the error', () => errors.length > 0);
  expect(limit()).toBe(1);
  replace(path, withLimit(2));
  await until(2);
  expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining(words)]);
});

test.each([
  ['without onError', undefined, ['HEADGATE_RELOAD_FAILED']],
  [
    'if onError rejects',
    () => Promise.reject(new Error('down')),
    ['HEADGATE_LISTENER_FAILED', 'HEADGATE_RELOAD_FAILED'],
  ],
])('the logger is told %s', async (_when, onError, expected) => {
  const codes = [];
  const logger = { info() {}, error() {}, warn: ({ code }) => codes.push(code) };
  const { path } = follow(undefined, { onError, logger });
  replace(path, withLimit(-1));
  await waitFor('the log line', () => codes.length > 0);
  await readings(4);
  expect(codes).toEqual(expected);
});

test('a file that drops a policy which a route names is refused', async () => {
  const { path, limiter, errors, limit } = follow();
  rateLimit(limiter).route({ policies: ['api'] });
  replace(path, 'policies: []');
  await waitFor('the error', () => errors.length > 0);
  expect(errors[0]).toMatchObject({ code: 'HEADGATE_UNKNOWN_POLICY', file: path, line: 1 });
  expect(limit()).toBe(1);
});

test('overrides hold from the start, and go when they are taken out', async () => {
  const override =
    'overrides: [{ policy: api, identity: a, limit: 7, until: 2026-06-01, owner: support, reason: import }]';
  const { path, limiter, until } = follow(scratchFile('p.yaml', withLimit(1) + override), {
    clock: manualClock('2026-05-01'),
  });
  expect(limiter.consumeSync('a').limit).toBe(7);
  replace(path, withLimit(2));
  await until(2);
  expect(limiter.consumeSync('a').limit).toBe(2);
});

test('closing the watcher, or the limiter that was made from the file, ends the watching', async () => {
  const closed = follow();
  const own = createLimiter({ policies: [] });
  watchPolicyFile(closed.path, own, { interval: 5 }).close();
  await closed.limiter.close();
  const witness = follow(closed.path);
  replace(closed.path, withLimit(2));
  await witness.until(2);
  await readings(4);
  expect([closed.limit(), own.describe()[0].limit]).toEqual([1, 1]);
});

test('watching does not keep a process alive', async () => {
  const script = "console.log(require('headgate/file').limiterFromFile(process.argv[1]).describe()[0].limit)";
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['-e', script, scratchFile('p.yaml', withLimit(3))],
    {
      cwd: __dirname,
      env: {},
      timeout: 20_000,
    },
  );
  expect(stdout).toBe('3\n');
});

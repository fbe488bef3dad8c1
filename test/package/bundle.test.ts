import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'rolldown';
import { expect, onTestFinished, test } from 'vitest';

test('a minified bundle with createLimiter is small, and runs as ESM with no banner', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'headgate-bundle-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const file = join(folder, 'app.mjs');
  // On the neutral platform the bundler adds no `require` of its own.
  await build({
    input: join(import.meta.dirname, 'bundled-app.mjs'),
    platform: 'neutral',
    output: { format: 'esm', file, minify: true },
  });
  expect(execFileSync(process.execPath, [file], { encoding: 'utf8' })).toBe('true false\n');
  expect(statSync(file).size).toBeLessThanOrEqual(265_000);
});

test('the adapters on Node do not load the code for Request and Response', () => {
  const script = `for (const name of ['express', 'fastify', 'koa', 'node']) require('headgate/' + name);
    console.log(JSON.stringify(Object.keys(require.cache).filter((file) => file.endsWith('web.js'))))`;
  expect(execFileSync(process.execPath, ['-e', script], { cwd: import.meta.dirname, encoding: 'utf8' })).toBe(
    '[]\n',
  );
});

test.each([
  ['core', ['fastpriorityqueue', 'toad-cache', 'ms', 'valibot']],
  ['admin', ['csv-stringify', 'raw-body']],
  ['cli', ['fastpriorityqueue', 'pino', '@pinojs/redact', 'regexparam']],
])('the bundle of %s carries the licences of its libraries', (name, libraries) => {
  const folder = join(import.meta.dirname, '../../packages', name, 'dist/bundle');
  const text = readdirSync(folder)
    .map((file) => readFileSync(join(folder, file), 'utf8'))
    .join();
  expect(text.match(/(?<=\/\*! )[@\w/-]+/g)).toEqual(expect.arrayContaining(libraries));
});

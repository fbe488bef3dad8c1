import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

// Turbo caches a package's dist as soon as its task ends. Were another task's compiler writing there too,
// a half-written file would be cached, and restored by every later build.

const root = join(import.meta.dirname, '../..');
const plan = execFileSync(join(root, 'node_modules/.bin/turbo'), ['run', 'build', '--dry=json'], {
  cwd: root,
  encoding: 'utf8',
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1' },
});
const tasks = JSON.parse(plan).tasks.filter(({ command }) => command.startsWith('tsc'));
const folderOf = new Map(tasks.map(({ taskId, directory }) => [taskId, directory]));

test.each(tasks)('$directory compiles itself alone, after all that it refers to', (task) => {
  const { directory, command, dependencies } = task;
  const { references = [] } = JSON.parse(readFileSync(join(root, directory, 'tsconfig.json'), 'utf8'));
  const compiled = command.split(' && ').map((step) => step.replace(/^tsc -p /, ''));
  const ready = [...dependencies.map((id) => folderOf.get(id)), ...compiled.map((it) => join(directory, it))];
  expect(command).toMatch(/^(tsc -p src\/\w+ && )*tsc -p \.( && node [\w-]+\.mjs)*$/);
  expect(ready).toEqual(expect.arrayContaining(references.map(({ path }) => join(directory, path))));
});

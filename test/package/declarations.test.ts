import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '../..');

test.each([
  ['node16', 'node16'],
  ['esnext', 'bundler'],
])(
  'a strict app compiles against the built declarations with module %s, without skipLibCheck',
  (module, resolution) => {
    const flags = `--ignoreConfig --noEmit --strict --target es2022 --types node --module ${module} --moduleResolution ${resolution}`;
    const { stdout, stderr, status } = spawnSync(
      join(root, 'node_modules/.bin/tsc'),
      [...flags.split(' '), join(import.meta.dirname, 'strict-app.mts')],
      { cwd: root, encoding: 'utf8' },
    );
    expect({ output: stdout + stderr, status }).toEqual({ output: '', status: 0 });
  },
  120_000,
);

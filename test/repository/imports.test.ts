import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '../..');
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** The core's folders. Each imports only from those before it. Biome's noImportCycles covers the files within. */
const LAYERS = [
  'runtime',
  'config',
  'algorithms',
  'identity',
  'policy',
  'store',
  'events',
  'shedding',
  'queues',
  'overrides',
  'bans',
  'metering',
  'logins',
  'detection',
  'limiter',
  'metrics',
  'http',
  'testing',
];

const packages = readdirSync(join(root, 'packages')).filter((name) => !name.includes('.'));
const isBundled = (name) => existsSync(join(root, 'packages', name, 'bundle.mjs'));
const libraryOf = ({ specifier }) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];

const imports = packages
  .filter((name) => name !== 'rig')
  .flatMap((name) =>
    readdirSync(join(root, 'packages', name, 'src'), { recursive: true })
      .filter((file) => file.endsWith('.ts') && !file.endsWith('.test.ts'))
      .flatMap((file) => {
        const source = readFileSync(join(root, 'packages', name, 'src', file), 'utf8');
        return [...source.matchAll(/^(?:import|export) (type )?[^;=]*?from '([^']+)';/gm)].map(
          ([, type, specifier]) => ({
            name,
            file,
            specifier,
            typeOnly: type !== undefined,
            target: specifier.startsWith('.') ? relative('.', join(dirname(file), specifier)) : undefined,
          }),
        );
      }),
  );
const named = (list) => list.map(({ name, file, specifier }) => `${name}/${file} imports ${specifier}`);

function scriptsIn(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : scriptsIn(path);
    return /\.[cm]?[jt]s$/.test(path) ? [path] : [];
  });
}

test("the core's folders import one way", () => {
  const layerOf = (path) => (path.includes('/') ? LAYERS.indexOf(path.split('/')[0]) : LAYERS.length);
  const inner = imports.filter(({ name, target }) => name === 'core' && target);
  expect(inner.length).toBeGreaterThan(100);
  expect(
    named(inner.filter(({ file, target }) => layerOf(file) < 0 || layerOf(target) > layerOf(file))),
  ).toEqual([]);
});

test('no package reaches into another, and the client needs only the duration parser of the core', () => {
  const runsInBrowsers = (name, file) =>
    name === 'client' || (name === 'core' && file === 'config/duration.ts');
  const strays = imports.filter(
    ({ name, file, specifier, target }) =>
      target?.startsWith('..') ||
      (name === 'core' && specifier.startsWith('headgate')) ||
      (name === 'client' && specifier.startsWith('headgate') && specifier !== 'headgate/internal/duration') ||
      (name === 'core' && runsInBrowsers(name, file) && target) ||
      (runsInBrowsers(name, file) && isBuiltin(specifier)),
  );
  expect(named(strays)).toEqual([]);
});

test('the dependencies are exactly what the packages without a bundle load, apart from the optional peers', () => {
  const loaded = imports
    .filter(
      ({ name, target, typeOnly, specifier }) =>
        !isBundled(name) && !target && !typeOnly && !isBuiltin(specifier),
    )
    .map(libraryOf)
    .filter((library) => library !== 'headgate' && !(library in manifest.peerDependencies));
  expect(new Set(loaded)).toEqual(new Set(Object.keys(manifest.dependencies)));
});

test('no test and no package loads a file of the benchmarks', () => {
  const folders = ['test', ...packages.map((name) => `packages/${name}/src`)];
  const files = folders.flatMap(scriptsIn);
  expect(files).toContain('test/scale/simulation.test.ts');
  // This matches a path or the package's name in quotes, so it also finds `require` and `fork`.
  const benchPath = /['"`](?:(?:\.\.\/)+|@headgate\/)bench\b|['"`]bench\/(?:src|dist)\b/;
  expect(files.filter((file) => benchPath.test(readFileSync(join(root, file), 'utf8')))).toEqual([]);
});

test('the lockfile names no registry', () => {
  expect(readFileSync(join(root, 'pnpm-lock.yaml'), 'utf8').match(/tarball:.*|https?:\/\/.*/g)).toBeNull();
});

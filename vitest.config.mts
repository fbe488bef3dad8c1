import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const { paths } = JSON.parse(readFileSync(here('tsconfig.base.json'), 'utf8')).compilerOptions;

export default defineConfig({
  resolve: {
    // Tests run the source. Child processes and the packaging tests run the build.
    alias: Object.entries<[string]>(paths).map(([name, [source]]) => ({
      find: new RegExp(`^${name}$`),
      replacement: here(source),
    })),
  },
  test: {
    include: ['packages/*/src/**/*.test.ts', 'test/**/*.test.ts'],
    exclude: ['**/node_modules/**', 'test/browser/**', 'test/runtimes/**'],
    // Most tests wait for servers, so two workers suit even two cores. More would starve the tests that run on real time.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 30_000,
    hookTimeout: 60_000,
  },
});

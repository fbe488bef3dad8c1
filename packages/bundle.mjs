// Joins a package's modules, and the parts of its libraries that it uses, into a few files in its dist/bundle.
import { readdirSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { build } from 'rolldown';

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
const published = manifestIn(join(import.meta.dirname, '..'));

/** Matches the imports that a user's installation provides: Headgate itself, its dependencies and its peers. */
export const INSTALLED = Object.keys({
  [published.name]: true,
  ...published.dependencies,
  ...published.peerDependencies,
}).map((name) => new RegExp(`^${name}(/|$)`));

/** The licences of the libraries in a chunk, as a comment that minifiers keep. */
function licencesOf({ moduleIds }) {
  // An id that is not a path names a module that the bundler made up.
  const folders = moduleIds
    .filter(isAbsolute)
    .flatMap((id) => id.match(/^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/) ?? []);
  const notices = [...new Set(folders)].map((folder) => {
    const { name, version } = manifestIn(folder);
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    return `/*! ${name} ${version}\n\n${readFileSync(join(folder, licence), 'utf8')}*/`;
  });
  return notices.join('\n');
}

/** Bundles the package in `folder`. The options are rolldown's, and their paths are relative to that folder. */
export async function bundle(folder, options) {
  await build({
    cwd: folder,
    platform: 'node',
    tsconfig: join(folder, 'tsconfig.json'),
    ...options,
    output: {
      dir: join(folder, 'dist/bundle'),
      cleanDir: true,
      format: 'cjs',
      strict: true,
      chunkFileNames: 'shared-[name].js',
      comments: false,
      postFooter: licencesOf,
    },
  });
}

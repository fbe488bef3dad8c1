import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);

/** `redis-server` is a link into `redis-tools`; the rest are the libraries that a base system lacks. */
const PACKAGES = ['redis-server', 'redis-tools', 'libjemalloc2', 'liblzf1', 'libatomic1'];

/**
 * Unpacks Debian's Redis into `target`, without root and without touching the system's apt state.
 * Racing callers each work in a folder of their own and rename it, so `target` is whole or absent.
 */
export async function unpackDebianRedis(target: string): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  const work = await mkdtemp(`${target}-`);
  try {
    await download(work);
    const root = join(work, 'root');
    for (const file of await readdir(work)) {
      if (file.endsWith('.deb')) await run('dpkg-deb', ['--extract', join(work, file), root]);
    }
    await rename(root, target);
  } catch (error) {
    if (!existsSync(target)) throw error;
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

async function download(work: string): Promise<void> {
  await mkdir(join(work, 'lists', 'partial'), { recursive: true });
  // The system's hooks act on the system's own folders, so they are left out.
  const settings = join(work, 'apt.conf');
  await writeFile(
    settings,
    [
      `Dir::State::Lists "${join(work, 'lists')}";`,
      `Dir::Cache "${work}";`,
      'Acquire::Languages "none";',
      '#clear APT::Update::Pre-Invoke;',
      '#clear APT::Update::Post-Invoke;',
      '#clear APT::Update::Post-Invoke-Success;',
      '',
    ].join('\n'),
  );
  const apt = (...args: string[]): Promise<unknown> =>
    run('apt-get', ['--config-file', settings, '-qq', ...args], { cwd: work, timeout: 180_000 });
  // One broken third-party source fails the update, yet leaves the lists that matter.
  const updateFailure = await apt('update').then(
    () => '',
    (error: Error) => error.message,
  );
  await apt('download', ...PACKAGES).catch((error: Error) => {
    throw new Error(updateFailure + error.message);
  });
}

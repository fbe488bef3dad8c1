import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { FrameworkId } from '../apps/framework.js';
import { remoteContestant } from '../http/remote.js';
import type { Contestant } from '../measure/turns.js';

export const WORKERS = 4;

/** A real cluster, with its load in this thread. `folder` is its temp directory. */
export async function clusterContestant(
  framework: FrameworkId,
  counting: 'alone' | 'shared',
  folder: string,
): Promise<Contestant> {
  const primary = fork(require.resolve('./app.js'), [framework, String(WORKERS), counting], {
    env: { ...process.env, TMPDIR: folder },
    execArgv: [],
  });
  primary.once('exit', () => assert.fail('The cluster has ended.'));
  const [port] = await once(primary, 'message');
  const headersFor = (address: string): Record<string, string> => ({ 'X-Forwarded-For': address });
  return remoteContestant({ port, path: '/', headersFor }, counting === 'shared');
}

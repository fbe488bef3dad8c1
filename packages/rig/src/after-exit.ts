import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/**
 * Runs a command once this process is gone, and returns a function that calls it off. A shell waits
 * for its pipe to close, so this holds after SIGKILL and in worker threads, where exit hooks do not run.
 */
export function afterExit(...command: string[]): () => void {
  const shell = spawn('sh', ['-c', 'read line || exec "$@"', 'sh', ...command], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.unref();
  (shell.stdin as Socket).unref();
  return () => void shell.kill('SIGKILL');
}

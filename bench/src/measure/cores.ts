import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import type { RedisServer } from '@headgate/rig';

const CORES = availableParallelism();

function pin(pid: number | string, cores: string): void {
  execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', cores, String(pid)], { stdio: 'ignore' });
}

/**
 * Gives Redis a core to itself, as it has in production, and returns what undoes that. Left alone, Linux often
 * runs it on the callers' core, and every contestant's figure then swings by a factor of two.
 */
export async function giveOwnCore(server: RedisServer): Promise<() => void> {
  if (process.platform !== 'linux' || CORES < 2) return (): void => {};
  const [, pid = ''] = /process_id:(\d+)/.exec(String(await server.command('INFO', 'server'))) ?? [];
  pin(pid, String(CORES - 1));
  pin(process.pid, `0-${CORES - 2}`);
  return (): void => pin(process.pid, `0-${CORES - 1}`);
}

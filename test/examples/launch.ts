import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { waitFor } from '@headgate/rig';

/** Runs a built example as its own process, on a free port. */
export async function launch(example: string, env: NodeJS.ProcessEnv = {}) {
  const child = spawn(process.execPath, [join(__dirname, '../../examples/dist', example, 'server.js')], {
    env: { ...env, PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const lines: string[] = [];
  createInterface(child.stdout).on('line', (line) => lines.push(line));
  const url = () => /^Listening on (\S+)$/m.exec(lines.join('\n'))?.[1];
  await waitFor(`the ${example} example to listen`, () => {
    if (child.exitCode !== null)
      throw new Error(`The ${example} example exited with code ${child.exitCode}.`);
    return url() !== undefined;
  });
  return {
    url: url() as string,
    lines,
    async stop() {
      child.kill();
      await exited;
    },
  };
}

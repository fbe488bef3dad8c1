import { execFile, spawn } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../client/serve.js';

const run = promisify(execFile);
const MAIN = join(__dirname, '../../examples/dist/demo/main.js');
const PATIENT = { timeout: 25_000 };

async function startDemo(PORT) {
  const child = spawn(process.execPath, [MAIN], { env: { ...process.env, PORT } });
  onTestFinished(() => void child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  await expect.poll(() => output, PATIENT).toContain('Ctrl-C');
  return output;
}

test('the printed curl line ends in a 429, and traffic flows to the printed dashboard', async () => {
  const output = await startDemo('0');
  const env = { ...process.env, no_proxy: '127.0.0.1' };
  const { stdout } = await run('sh', ['-c', output.match(/curl .*/)[0]], { env });
  expect(stdout.match(/\d+$/gm)).toEqual(['200', '200', '200', '200', '200', '429']);

  const dashboard = output.match(/http\S+admin/)[0];
  expect(await (await fetch(dashboard)).text()).toContain('<title>Headgate</title>');
  const idle = async () => {
    const { policies } = await (await fetch(`${dashboard}/api/overview`)).json();
    return policies.filter(({ admitted }) => admitted === 0);
  };
  await expect.poll(idle, PATIENT).toEqual([]);
});

test('a port that is taken gives way to a free one', async () => {
  const { port } = new URL(await serve((_req, res) => res.writeHead(418).end()));
  const output = await startDemo(port);
  expect(output).toContain(`Port ${port} is taken`);
  expect((await fetch(output.match(/http\S+admin/)[0])).status).toBe(200);
});

test('a PORT that is none is named', async () => {
  await expect(run(process.execPath, [MAIN], { env: { ...process.env, PORT: 'web' } })).rejects.toMatchObject(
    {
      code: 1,
      stderr: 'PORT is "web". Give a whole number from 0 to 65535.\n',
    },
  );
});

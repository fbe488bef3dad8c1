import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startRedis } from './server.js';
import { waitFor } from './wait-for.js';

test('a killed server refuses commands, and restarts empty with its arguments', async () => {
  const server = await startRedis(['--maxmemory', '9000000']);
  onTestFinished(() => server.stop());
  await server.command('SET', 'a', 1);
  await server.kill();
  await expect(server.command('PING')).rejects.toThrow();
  await server.restart();
  expect(await server.command('GET', 'a')).toBeNull();
  expect(await server.command('CONFIG', 'GET', 'maxmemory')).toEqual(['maxmemory', '9000000']);
});

test('a frozen server answers once it is thawed', async () => {
  const server = await startRedis();
  onTestFinished(() => server.stop());
  server.freeze();
  const reply = server.command('PING');
  expect(await Promise.race([reply, new Promise((resolve) => setTimeout(resolve, 100, 'silent'))])).toBe(
    'silent',
  );
  server.thaw();
  expect(await reply).toBe('PONG');
});

test("a wrong argument fails with the server's own words", async () => {
  await expect(startRedis(['--no-such-setting', '1'])).rejects.toThrow(/no-such-setting/);
});

test('a frozen server and its folder go when the parent is killed', async () => {
  const script = `require(process.argv[1]).startRedis().then(async (server) => {
    const [, folder] = await server.command('CONFIG', 'GET', 'dir');
    server.freeze();
    process.on('message', () => {}).send({ port: server.port, folder });
  })`;
  const parent = spawn(process.execPath, ['-e', script, join(__dirname, '..', 'dist')], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  const [{ port, folder }] = await once(parent, 'message');
  const listens = () => {
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'connect')
      .then(
        () => true,
        () => false,
      )
      .finally(() => socket.destroy());
  };
  expect([await listens(), existsSync(folder)]).toEqual([true, true]);
  parent.kill('SIGKILL');
  await waitFor('the server to go', async () => !existsSync(folder) && !(await listens()));
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findBinary } from './binary.js';

const absent = join(__dirname, 'absent');

test('REDIS_SERVER names the program', async () => {
  expect((await findBinary({ REDIS_SERVER: process.execPath })).file).toBe(process.execPath);
});

test('a REDIS_SERVER that does not run is an error, not a reason to look further', async () => {
  await expect(findBinary({ ...process.env, REDIS_SERVER: absent })).rejects.toThrow(
    `REDIS_SERVER is "${absent}"`,
  );
});

test('with no server and no apt, the error says how to get one', async () => {
  await expect(findBinary({ PATH: absent }, absent)).rejects.toThrow(/not on PATH.*\nInstall it \(/);
});

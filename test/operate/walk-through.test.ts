import { fork } from 'node:child_process';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startRedis, waitFor } from '@headgate/rig';
import { expect, onTestFinished, test } from 'vitest';
import { times } from './command.js';
import { scratchFile } from './scratch.js';

const USERS = times(100, (at) => `user-${at}`);
const policyWith = (line, rest = '') =>
  `policies:\n  - name: api\n    by: user\n    limit: 2\n    window: 1h\n    ${line}\n${rest}`;

async function startInstance(file, redisPort) {
  const child = fork(join(__dirname, 'instance.cjs'), [file, String(redisPort)], { execArgv: [] });
  onTestFinished(() => void child.kill());
  const messages = [];
  child.on('message', (message) => messages.push(message));
  const told = (kind) => messages.filter((message) => kind in message).map((message) => message[kind]);
  await waitFor('the instance', () => told('port').length > 0);
  const url = `http://127.0.0.1:${told('port')[0]}`;
  const get = async (user) => {
    const response = await fetch(`${url}/?user=${user}`);
    await response.text();
    return response;
  };
  const refused = async () => {
    const statuses = await Promise.all(USERS.map(async (user) => (await get(user)).status));
    expect(statuses.filter((status) => status !== 200 && status !== 429)).toEqual([]);
    return USERS.filter((_, at) => statuses[at] === 429);
  };
  return { url, told, get, refused };
}

test('two processes on one Redis: shadow, 10%, enforce, override one client, roll back', async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const file = scratchFile('policies.yaml', policyWith('shadow: true'));
  const both = await Promise.all([startInstance(file, redis.port), startInstance(file, redis.port)]);
  const [a, b] = both;
  const save = async (text, outcome = 'changed') => {
    const heard = ({ told }) => told(outcome).filter((action) => action !== 'sync').length;
    const before = both.map(heard);
    writeFileSync(`${file}~`, text);
    renameSync(`${file}~`, file);
    await waitFor('both to read the file', () => both.every((instance, at) => heard(instance) > before[at]));
  };

  // Shadow: each user's third request, over both instances, is reported and served.
  expect([await a.refused(), await b.refused(), await a.refused()]).toEqual([[], [], []]);
  await waitFor('the reports', () => a.told('shadowed').length >= USERS.length);
  expect(a.told('shadowed').sort()).toEqual(USERS.toSorted());
  expect(b.told('shadowed')).toEqual([]);
  expect((await a.get('newcomer')).headers.has('ratelimit-limit')).toBe(false);

  // 10%: the usage from the shadow stands, and both instances pick the same users.
  await save(policyWith('rollout: 0.1'));
  const tenth = await a.refused();
  expect(await b.refused()).toEqual(tenth);
  expect(tenth.length).toBeGreaterThanOrEqual(4);
  expect(tenth.length).toBeLessThanOrEqual(18);

  await save(policyWith('rollout: 0.5'));
  const half = await b.refused();
  expect(half).toEqual(expect.arrayContaining(tenth));
  expect(half.length).toBeGreaterThan(tenth.length);

  await save(policyWith(''));
  expect([await a.refused(), await b.refused()]).toEqual([USERS, USERS]);

  // One client is overridden through one instance, and the other follows.
  const override = { identity: { user: USERS[0] }, limit: 50, for: '1h', owner: 'support', reason: 'import' };
  const headers = { 'content-type': 'application/json' };
  await (
    await fetch(`${a.url}/override`, { method: 'POST', headers, body: JSON.stringify(override) })
  ).text();
  await waitFor(
    'the override to spread',
    () => b.told('changed').includes('sync') && a.told('changed').includes('override'),
  );
  expect([await a.refused(), await b.refused()]).toEqual([USERS.slice(1), USERS.slice(1)]);

  // Another is overridden in the file, which leaves the first override alone.
  const until = new Date(Date.now() + 3_600_000).toISOString();
  const reviewed = `{ policy: api, identity: { user: ${USERS[1]} }, factor: 9, until: ${until}, owner: sales, reason: trial }`;
  await save(policyWith('', `overrides:\n  - ${reviewed}`));
  expect([await a.refused(), await b.refused()]).toEqual([USERS.slice(2), USERS.slice(2)]);

  // A slip in the roll-back changes nothing. The mended file does.
  await save(policyWith('shadow: ture'), 'error');
  expect(b.told('error')).toEqual([expect.stringContaining('policies.yaml:6: policies[0].shadow')]);
  expect(await b.refused()).toEqual(USERS.slice(2));
  await save(policyWith('shadow: true'));
  expect([await a.refused(), await b.refused()]).toEqual([[], []]);
}, 60_000);

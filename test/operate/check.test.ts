import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { headgate, hit, replayWith, times } from './command.js';
import { scratchFile } from './scratch.js';

const soon = new Date(Date.now() + 7 * 86_400_000).toISOString().slice(0, 10);
const FILE = `policies:
  - { name: api, by: user, limit: 100, window: 1 Hour }
  - { name: stricter, limit: 10, window: 1m, shadow: true }
  - { name: login, scope: route, count: failures, limit: 5, window: 15m, rollout: 0.07 }
  - { limit: 1, window: 60 }
overrides:
  - { policy: api, identity: { user: 42 }, factor: 5, until: ${soon}, owner: support, reason: "an\\e[2Jimport" }
  - { policy: api, limit: 1, until: 2020-01-01, owner: platform, reason: outage }
`;

test('check prints every policy, hidden and shadow ones too, with overrides and warnings', async () => {
  const { status, stdout } = await headgate(['check', scratchFile('p.yaml', FILE)]);
  expect(status).toBe(0);
  for (const words of [
    'is valid: 4 policies, 2 overrides',
    'api (enforced, sliding-window)\n  Up to 100 requests per 1 hour for each user.',
    'stricter (shadow, sliding-window)\n  Up to 10 requests per 1 minute',
    'login (enforced for 7% of keys, sliding-window, on routes that name it, hidden)',
    `Override of api for user 42: 5 times the limit, until ${soon}\n  support: an\\u001b[2Jimport`,
    'Override of api for all clients: limit 1, ended 2020-01-01',
    'policies[3] has no name',
    'policies[3].window is 60 milliseconds. For seconds, write 60s.',
  ]) {
    expect(stdout).toContain(words);
  }
});

test('check goes through all files, and fails if one is wrong', async () => {
  const files = [scratchFile('bad.yaml', FILE.replace('15m', 'soon')), scratchFile('good.yaml', FILE)];
  expect(await headgate(['check', ...files])).toEqual({
    status: 1,
    stderr: expect.stringMatching(/bad.yaml:4: policies\[2\].window is 'soon'.*\(HEADGATE_INVALID_FILE\)\n$/),
    stdout: expect.stringContaining('good.yaml is valid'),
  });
  expect(JSON.parse((await headgate(['check', '--json', ...files])).stdout)).toMatchObject([
    { valid: false, error: { line: 4, path: 'policies[2].window' } },
    { valid: true, overrides: [{ ended: false }, { ended: true }] },
  ]);
});

test.each([
  [[], 'Give a command'],
  [['chekc'], "There is no command 'chekc'"],
  [['check'], 'Give the policy file'],
  [['check', '--jsno'], "Unknown option '--jsno'"],
  [['replay', 'access.log'], 'with --policies'],
])('headgate %j is wrong usage', async (args, words) => {
  expect(await headgate(args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(words) });
});

test('each command has its help', async () => {
  expect((await headgate(['--help'])).stdout).toMatch(/^Usage: headgate COMMAND/);
  expect((await headgate(['replay', '-h'])).stdout).toContain('--trust-proxy');
});

test("the package's bin runs, reads a pipe and sets its exit status", () => {
  const bin = (args, input) =>
    spawnSync(process.execPath, [join(__dirname, '../..', manifest.bin.headgate), ...args], {
      input,
      encoding: 'utf8',
    });
  const log = times(3, () => hit('203.0.113.1', 0)).join('\n');
  const { stdout, stderr } = bin([...replayWith([{ limit: 2, window: '1m' }]), '--json'], log);
  expect(stdout).toMatch(/^{\n {2}"requests": 3,\n {2}"refused": 1,\n {2}"skipped": 0,/);
  expect(stderr).toBe('');
  expect(bin(['--version']).stdout).toBe(`${manifest.version}\n`);
  expect(bin(['check', 'missing.yaml']).status).toBe(1);
});

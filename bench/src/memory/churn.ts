import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { IN_MEMORY } from '../deciders/in-memory.js';
import { ipv4 } from '../load/clients.js';
import { AMPLE } from '../load/quotas.js';
import { profile } from '../measure/profile.js';

const KEYS_PER_TURN = 100;

/**
 * Fills a store, and then passes new keys through it. Gives the longest turn of the event loop in
 * milliseconds, with the limiter's timers and the garbage collector. With `profileAs`, it is profiled.
 */
export async function longestPause(
  name: string,
  maxKeys: number,
  passing: number,
  profileAs?: string,
): Promise<number> {
  const subject = await IN_MEMORY[name]?.(AMPLE, maxKeys);
  assert(subject);
  let next = 0;
  let longest = 0;
  const pass = async (count: number): Promise<void> => {
    longest = 0;
    for (let left = count, last = performance.now(); left > 0; left -= KEYS_PER_TURN) {
      for (let key = 0; key < KEYS_PER_TURN; key++)
        assert(subject.admits(await subject.decide(ipv4(next++))));
      await nextTurn();
      const now = performance.now();
      longest = Math.max(longest, now - last);
      last = now;
    }
  };
  await pass(maxKeys);
  if (profileAs) console.error(await profile(profileAs, () => pass(passing)));
  else await pass(passing);
  assert.equal(subject.used(await subject.decide(ipv4(next - 1))), 2, 'The newest key was not kept.');
  assert.equal(subject.used(await subject.decide(ipv4(maxKeys / 2))), 1, 'An old key was not dropped.');
  return longest;
}

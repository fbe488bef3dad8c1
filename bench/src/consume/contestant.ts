import assert from 'node:assert/strict';
import { assertCounted } from '../deciders/decider.js';
import { IN_MEMORY } from '../deciders/in-memory.js';
import { Callers } from '../load/callers.js';
import { ipv4, listOf, shuffled } from '../load/clients.js';
import { AMPLE } from '../load/quotas.js';
import type { Contestant } from '../measure/turns.js';

/** One caller, on a limiter in memory that already holds every key. */
export async function consumeContestant(name: string, keyCount: number): Promise<Contestant> {
  const subject = await IN_MEMORY[name]?.(AMPLE, 1_000_000);
  assert(subject);
  const inserted = listOf(keyCount, ipv4);
  await new Callers(subject, inserted, 1).ask(keyCount, true);
  const keys = shuffled(inserted);
  const callers = new Callers(subject, keys, 1);
  return {
    lanes: { decide: (count) => callers.ask(count, true) },
    verify: () => assertCounted(subject, keys, keyCount + callers.sent),
  };
}

import assert from 'node:assert/strict';
import { assertCounted } from '../deciders/decider.js';
import { IN_MEMORY } from '../deciders/in-memory.js';
import { Callers } from '../load/callers.js';
import { ipv4, listOf } from '../load/clients.js';
import { AMPLE } from '../load/quotas.js';
import { bytesHeld } from '../measure/heap.js';

/** The bytes that a limiter holds for each key with one hit. The keys exist beforehand, so they do not count. */
export async function bytesPerKey(name: string, keyCount: number): Promise<number> {
  const keys = listOf(keyCount, ipv4);
  const before = bytesHeld();
  const subject = await IN_MEMORY[name]?.(AMPLE, keyCount);
  assert(subject);
  await new Callers(subject, keys, 1).ask(keyCount, true);
  const after = bytesHeld();
  for (let at = 0; at < keyCount; at += 1_000) await assertCounted(subject, keys.slice(at, at + 1), 1);
  return (after - before) / keyCount;
}

import assert from 'node:assert/strict';
import type { Metrics } from '../apps/metrics.js';
import { visitsToFirst } from '../load/clients.js';

/** A limiter without HTTP. Its own function is called and awaited directly, so no wrapper is timed. */
export interface Decider<Answer = unknown, Key = string> {
  decide(key: Key): Answer | Promise<Answer>;
  /** `decide` gives no promise, and is not awaited. */
  sync?: boolean;
  /** Throws if the answer did not come from the store. */
  admits(answer: Answer): boolean;
  /** How many hits the key has had on the first quota, with this one. */
  used(answer: Answer): number;
  /** Why `used` may differ from the number of hits. */
  inexact?: string | undefined;
  metrics?: Metrics | undefined;
}

/** Lets `decide` give the type of the answer. */
export function decider<Answer>(parts: Decider<Answer>): Decider {
  return parts;
}

/** Several limiters, asked at once, which is the fastest way to stack peers. */
export function stacked(deciders: readonly Decider[]): Decider {
  const [first] = deciders;
  assert(first);
  if (deciders.length === 1) return first;
  return decider({
    decide: (key) => Promise.all(deciders.map((each) => each.decide(key))),
    admits: (answers) => deciders.every((each, at) => each.admits(answers[at])),
    used: ([answer]) => first.used(answer),
    inexact: first.inexact,
  });
}

/** Throws unless the first key was charged its part of `sent` admitted hits, which went round `keys`. */
export async function assertCounted(subject: Decider, keys: readonly string[], sent: number): Promise<void> {
  const used = subject.used(await subject.decide(keys[0] ?? ''));
  const hits = visitsToFirst(sent, keys.length) + 1;
  if (subject.inexact) assert(used > 0, `None of ${hits} hits was counted.`);
  else assert.equal(used, hits, `${used} of a key's ${hits} hits were counted.`);
}

/** Makes each decision take a permit, and give it back before the next. */
export function releasing(taker: Decider, release: (answer: unknown, key: string) => unknown): Decider {
  const decide = async (key: string): Promise<unknown> => {
    const answer = await taker.decide(key);
    await release(answer, key);
    return answer;
  };
  return { ...taker, decide, inexact: 'Each permit is given back.' };
}

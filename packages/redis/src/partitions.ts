import { performance } from 'node:perf_hooks';
import slotOf from 'cluster-key-slot';
import { type Check, type Deadline, NotAppliedError, Op, vetoes } from 'headgate/store';
import type { Channel } from './channel.js';

const SLOTS = 16_384;
/** 2^32 ÷ the golden ratio: multiplying by it mixes all of a number's bits into the top ones. */
const FIBONACCI = 0x9e3779b9;
/** What was charged in vain is owed whether or not its request is still waiting. */
const GIVE_BACK_WITHIN_MS = 60_000;

/** Hash tags whose slots are evenly spaced, so that they spread over any even split of the slots. Stored format. */
export function hashTags(count: number): string[] {
  const tags = new Map<number, string>();
  for (let candidate = 0; tags.size < count; candidate++) {
    const tag = `{${candidate.toString(36)}}`;
    const position = (slotOf(tag) * count) / SLOTS;
    const partition = Math.floor(position);
    if (Math.abs(position - partition - 0.5) < 0.2 && !tags.has(partition)) tags.set(partition, tag);
  }
  return Array.from({ length: count }, (_, partition) => tags.get(partition) as string);
}

/**
 * A script can touch one hash slot only. A slot for each client would mean a call for each decision, so keys
 * go to a fixed number of partitions, by the client alone: all policies on one subject stay atomic.
 */
export class Partitions {
  readonly #channels: readonly Channel[];
  /** By the deadline of their requests, so that the refunds of one turn travel together too. */
  readonly #refundDeadlines = new WeakMap<Deadline, Deadline>();

  constructor(channels: readonly Channel[]) {
    this.#channels = channels;
  }

  add(stack: readonly Check[], deadline: Deadline): Promise<void> {
    const key = stack[0]?.key ?? '';
    if (stack.every((check) => check.key === key)) return this.#channelOf(key).add(stack, deadline);
    const parts = new Map<Channel, Check[]>();
    for (const check of stack) {
      const channel = this.#channelOf(check.key);
      parts.set(channel, [...(parts.get(channel) ?? []), check]);
    }
    return parts.size === 1
      ? this.#channelOf(key).add(stack, deadline)
      : this.#addAcross(stack, parts, deadline);
  }

  #channelOf(key: string): Channel {
    // Stored format. The slot's low bits alone would spread sequential ids unevenly.
    const share = (Math.imul(slotOf(key), FIBONACCI) >>> 0) / 2 ** 32;
    return this.#channels[Math.floor(share * this.#channels.length)] as Channel;
  }

  /** Charges in parallel, and gives back if any part refuses or fails: briefly too strict, never too lax. */
  async #addAcross(stack: readonly Check[], parts: Map<Channel, Check[]>, deadline: Deadline): Promise<void> {
    const failures = await failuresOf([...parts].map(([channel, part]) => channel.add(part, deadline)));
    if (failures.length === 0 && !stack.some(vetoes)) return;
    const stands = ({ op }: Check): boolean =>
      failures.length === 0 && (op === Op.Attempt || op === Op.ShadowAttempt);
    const refunds = stack
      .filter((check) => check.charged > 0 && !stands(check))
      .map((check) => check.undo(check.charged));
    const refundDeadline = this.#refundDeadline(deadline);
    const unpaid = await failuresOf(
      refunds.map((refund) => this.#channelOf(refund.key).add([refund], refundDeadline)),
    );
    // A refusal stands even if a refund has failed.
    if (failures.length === 0) return;
    // The caller may charge the stack again if it is told that nothing was applied, so that must hold for all parts.
    if (unpaid.length > 0) throw new Error('A stack failed on one node, and stays charged on another.');
    throw failures.find((error) => !(error instanceof NotAppliedError)) ?? failures[0];
  }

  #refundDeadline(request: Deadline): Deadline {
    let deadline = this.#refundDeadlines.get(request);
    if (deadline === undefined) {
      const end = performance.now() + GIVE_BACK_WITHIN_MS;
      deadline = { leftMs: (): number => Math.max(0, end - performance.now()) };
      this.#refundDeadlines.set(request, deadline);
    }
    return deadline;
  }
}

async function failuresOf(calls: readonly Promise<void>[]): Promise<unknown[]> {
  const results = await Promise.allSettled(calls);
  return results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
}

import slotOf from 'cluster-key-slot';
import { type Check, type Deadline, Op, vetoes } from 'headgate/store';
import type { Channel } from './channel.js';

const SLOTS = 16_384;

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
    return this.#addAcross(stack, parts, deadline);
  }

  #channelOf(key: string): Channel {
    return this.#channels[slotOf(key) % this.#channels.length] as Channel;
  }

  /** Charges in parallel, and gives back if any part refuses or fails: briefly too strict, never too lax. */
  async #addAcross(stack: readonly Check[], parts: Map<Channel, Check[]>, deadline: Deadline): Promise<void> {
    const results = await Promise.allSettled(
      [...parts].map(([channel, part]) => channel.add(part, deadline)),
    );
    const failure = results.find((result) => result.status === 'rejected');
    if (failure === undefined && !stack.some(vetoes)) return;
    const stands = ({ op }: Check): boolean =>
      failure === undefined && (op === Op.Attempt || op === Op.ShadowAttempt);
    const refunds = stack
      .filter((check) => check.charged > 0 && !stands(check))
      .map((check) => check.undo(check.charged));
    await Promise.all(refunds.map((refund) => this.#channelOf(refund.key).add([refund], deadline)));
    if (failure !== undefined) throw failure.reason;
  }
}

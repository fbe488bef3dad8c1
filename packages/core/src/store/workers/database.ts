import { messageOf } from '../../config/errors.js';
import { detach } from '../../runtime/text.js';
import type { Check } from '../store.js';
import { isRunning } from './folder.js';
import { FrameReader, FrameWriter } from './frame.js';
import { hasChanged, LimiterData } from './limiter-data.js';
import {
  type Command,
  type RequestHead,
  readAnswer,
  readHead,
  readReply,
  readStacks,
  replyOf,
  Status,
  writeHead,
} from './protocol.js';

/** The commands that are written to the journal. */
const WRITES: readonly (Command[0] | undefined)[] = ['put', 'remove', 'claim', 'clear'];
/** In the journal, a request with this sequence number is followed by a page of a snapshot, and not by a reply. */
const PAGE = -1;
/** An open limiter polls its store far more often than this. */
const UNUSED_MS = 30_000;

interface Client {
  readonly pid: number;
  /** The replies to its changes that it may not have received, by their sequence numbers. */
  readonly replies: Map<number, Buffer>;
}

function run(data: LimiterData, [method, ...args]: Command): unknown {
  return (data[method] as (...args: unknown[]) => unknown)(...args);
}

/** A request that asks for nothing, and says what the next frame of a snapshot belongs to. */
function label(fields: Partial<RequestHead>): Buffer {
  const frame = new FrameWriter();
  const blank = { client: 0, pid: 0, sequence: PAGE, oldestUnanswered: 0, until: 0, limiter: '' };
  writeHead(frame, { ...blank, now: undefined, command: undefined, ...fields });
  return frame.toBytes();
}

/** Answers the workers' requests, and can be built again from the pairs of frames that it gives to the journal. */
export class Database {
  readonly #limiters = new Map<string, LimiterData>();
  readonly #clients = new Map<number, Client>();
  readonly #onQuotaEvicted: () => void;

  constructor(onQuotaEvicted: () => void) {
    this.#onQuotaEvicted = onQuotaEvicted;
  }

  /** Gives the reply to a request. If the request has changed anything, it is first passed to `log` with the reply. */
  answer(request: Buffer, log: (frames: Buffer[]) => void): Buffer {
    const frame = new FrameReader(request);
    const head = readHead(frame);
    const { sequence, command } = head;
    const replies = this.#repliesTo(head);
    const earlier = replies.get(sequence);
    if (earlier !== undefined) return earlier;
    const date = Date.now();
    if (date > head.until)
      return replyOf(sequence, Status.Late, date, 'The call came after its deadline.', []);

    const data = this.#dataOf(head, head.now ?? date, date);
    const applied: Check[] = [];
    let status: number = Status.Done;
    let result: unknown;
    try {
      result = command && run(data, command);
      for (const stack of readStacks(frame)) {
        data.apply(stack);
        for (const check of stack) applied.push(check);
      }
    } catch (error) {
      status = applied.length === 0 ? Status.Refused : Status.Failed;
      result = messageOf(error);
    }
    const reply = replyOf(sequence, status, data.time, result, applied);
    if (applied.some(hasChanged) || WRITES.includes(command?.[0])) {
      replies.set(sequence, reply);
      log([request, reply]);
    }
    return reply;
  }

  /** Repeats what one file of the journal holds. */
  replay(frames: IterableIterator<Buffer>): void {
    for (const first of frames) {
      const second: Buffer | undefined = frames.next().value;
      if (second === undefined) return;
      const request = new FrameReader(first);
      const head = readHead(request);
      if (head.sequence === PAGE) this.#dataOf(head, head.now as number).restore(new FrameReader(second));
      else this.#replayRequest(head, request, second);
    }
  }

  /** Gives everything as pairs of frames for `replay`. Requests may be served, and logged, between two pairs. */
  *snapshot(): Generator<Buffer[]> {
    for (const [client, { pid, replies }] of this.#clients) {
      if (!isRunning(pid)) this.#clients.delete(client);
      else for (const [sequence, reply] of [...replies]) yield [label({ client, pid, sequence }), reply];
    }
    for (const [limiter, data] of this.#limiters)
      for (const page of data.snapshot()) yield [label({ limiter, now: data.time }), page.toBytes()];
  }

  /** Lets time pass for the limiters that no worker uses, so that their keys expire, and forgets those that are empty. */
  dropUnused(date: number): void {
    for (const [limiter, data] of this.#limiters) {
      if (date - data.timeSetAt < UNUSED_MS) continue;
      data.time += date - data.timeSetAt;
      data.timeSetAt = date;
      if (data.isEmpty) this.#limiters.delete(limiter);
    }
  }

  #replayRequest(head: RequestHead, request: FrameReader, replyBytes: Buffer): void {
    // The reply is copied, because it is a part of a much larger buffer.
    this.#repliesTo(head).set(head.sequence, Buffer.from(replyBytes));
    const { command } = head;
    if (command === undefined && !request.hasMore) return;
    const reply = new FrameReader(replyBytes);
    const { time, result } = readReply(reply);
    const data = this.#dataOf(head, time);
    // A claim repeats its result, because the earlier claim that it lost to may be in a file that is gone.
    if (command?.[0] === 'claim') Object.assign(command[1] as object, { text: result });
    if (command !== undefined) run(data, command);
    for (const stack of readStacks(request)) {
      if (!reply.hasMore) return;
      for (const check of stack) {
        readAnswer(reply, check);
        if (hasChanged(check)) data.replay(check);
      }
    }
  }

  #dataOf({ limiter }: RequestHead, time: number, date: number = Date.now()): LimiterData {
    const data = this.#limiters.get(limiter) ?? new LimiterData(this.#onQuotaEvicted);
    if (!this.#limiters.has(limiter)) this.#limiters.set(detach(limiter), data);
    data.time = time;
    data.timeSetAt = date;
    return data;
  }

  #repliesTo({ client, pid, oldestUnanswered }: RequestHead): Map<number, Buffer> {
    if (!this.#clients.has(client)) this.#clients.set(client, { pid, replies: new Map() });
    const { replies } = this.#clients.get(client) as Client;
    for (const sequence of replies.keys()) {
      if (sequence >= oldestUnanswered) break;
      replies.delete(sequence);
    }
    return replies;
  }
}

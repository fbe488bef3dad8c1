import assert from 'node:assert/strict';
import type { Server } from 'node:http';
import { Duplex } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { listOf, PROXY } from './clients.js';
import { parseReply, type Reply, statusOf } from './messages.js';

const CONNECTIONS = 32;

/** A connection from the proxy, with no socket under it. */
class Connection extends Duplex {
  readonly remoteAddress = PROXY;

  constructor(
    server: Server,
    private readonly onChunk: (chunk: string | Buffer) => void,
  ) {
    super({ decodeStrings: false });
    server.emit('connection', this);
  }

  override _read(): void {}

  override _write(chunk: string | Buffer, _encoding: string, done: () => void): void {
    this.onChunk(chunk);
    done();
  }
}

/** Feeds requests to a server through Node's HTTP parser. A socket's cost would drown a microsecond. */
export class Feeder {
  /** How many requests `send` has sent. */
  sent = 0;
  readonly #connections: Connection[];
  #statuses: number[] = [];
  #awaited = 0;
  #onAnswered = (): void => {};

  /** With `burst`, that many requests arrive before any of them is over. */
  constructor(
    private readonly server: Server,
    private readonly requests: readonly Buffer[],
    private readonly burst?: number,
  ) {
    this.#connections = listOf(
      burst ?? CONNECTIONS,
      () => new Connection(server, (chunk) => this.#read(chunk)),
    );
  }

  /** Sends the list's next `count` requests, one on each connection at a time. All must get `status`. */
  async send(count: number, status: number): Promise<void> {
    for (let left = count; left > 0; left -= this.#connections.length) {
      const wave = this.#connections.slice(0, left);
      this.#statuses = [];
      this.#awaited = wave.length;
      await new Promise<void>((resolve) => {
        this.#onAnswered = resolve;
        for (const connection of wave) {
          // Each socket's read is a callback of its own. Without that, a limiter that awaits would get its
          // requests in batches, on warm caches, and seem to cost a microsecond less.
          if (this.burst) this.#feed(connection);
          else setImmediate(this.#feed, connection);
        }
      });
      for (const got of this.#statuses) if (got !== status) assert.fail(`Got ${got} in place of ${status}.`);
      await nextTurn();
    }
  }

  /** Sends one request outside the list, and gives the whole response. */
  async probe(request: Buffer): Promise<Reply> {
    let response = '';
    await new Promise<void>((resolve) => {
      new Connection(this.server, (chunk) => {
        response += chunk;
        resolve();
      }).push(request);
    });
    await nextTurn();
    return parseReply(response);
  }

  readonly #feed = (connection: Connection): void => {
    connection.push(this.requests[this.sent++ % this.requests.length]);
  };

  #read(chunk: string | Buffer): void {
    if (typeof chunk !== 'string' || !chunk.startsWith('HTTP/1.1 ')) return;
    if (this.#statuses.push(statusOf(chunk)) === this.#awaited) this.#onAnswered();
  }
}

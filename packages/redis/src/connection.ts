import { hash } from 'node:crypto';
import { performance } from 'node:perf_hooks';
import { type Deadline, NotAppliedError } from 'headgate/store';
import { book } from './lua/book.js';
import { decide } from './lua/decide.js';

/** The part of an ioredis `Redis` or `Cluster`, version 5 or 6, that the store uses. */
export interface RedisClient {
  readonly status: string;
  readonly isCluster: boolean;
  connect(): Promise<void>;
  disconnect(reconnect?: boolean): void;
  defineCommand(name: string, definition: { lua: string }): void;
  mget(keys: string[]): Promise<(string | null)[]>;
  on(event: 'ready', listener: () => void): unknown;
}

type Command<Reply> = (keyCount: number, keys: readonly string[], ...args: string[]) => Promise<Reply>;

/** Errors with which Redis turns a script down before its first write. */
const TURNED_DOWN =
  /\b(?:OOM|READONLY|LOADING|BUSY|MISCONF|NOREPLICAS|MASTERDOWN|CLUSTERDOWN|NOAUTH|NOPERM)\b/;
const RECONNECT_EVERY_MS = 1000;

const connections = new WeakMap<RedisClient, Connection>();

/** A user's client, with its defaults made safe: nothing is handed to it that it would queue while offline. */
export class Connection {
  readonly client: RedisClient;
  readonly decide: Command<Buffer>;
  readonly book: Command<unknown>;
  /** Goes up with each new connection, which may be to a server with another clock. */
  epoch = 0;
  readonly #waiting = new Set<() => void>();
  #reconnectedAt = Number.NEGATIVE_INFINITY;

  /** One for each client, however many stores use it. */
  static of(client: RedisClient): Connection {
    const connection = connections.get(client) ?? new Connection(client);
    connections.set(client, connection);
    return connection;
  }

  private constructor(client: RedisClient) {
    this.client = client;
    this.decide = this.#define(decide, 'Buffer');
    this.book = this.#define(book, '');
    client.on('ready', () => {
      this.epoch++;
      for (const wake of this.#waiting) wake();
    });
  }

  /** Runs `command` once the client is ready, unless the deadline comes first. */
  send<Reply>(deadline: Deadline, command: () => Promise<Reply>): Promise<Reply> {
    const sent = (): Promise<Reply> => {
      const { epoch } = this;
      return command().catch((error: Error) => this.#fail(error, epoch));
    };
    return this.client.status === 'ready' ? sent() : this.#ready(deadline).then(sent);
  }

  /** Named after its text, since a second definition of a name would replace another version's. */
  #define<Reply>(lua: string, variant: 'Buffer' | ''): Command<Reply> {
    const name = `headgate${hash('sha1', lua).slice(0, 12)}`;
    this.client.defineCommand(name, { lua });
    return Reflect.get(this.client, name + variant).bind(this.client);
  }

  async #ready(deadline: Deadline): Promise<void> {
    const { client } = this;
    // The client reports its own connection errors.
    if (client.status === 'wait') client.connect().catch(() => {});
    while (client.status !== 'end' && deadline.leftMs() > 0) {
      if (client.status === 'ready') return;
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          this.#waiting.delete(wake);
          resolve();
        };
        const timer = setTimeout(wake, deadline.leftMs() + 1).unref();
        this.#waiting.add(wake);
      });
    }
    throw new NotAppliedError(
      'unsent',
      `The Redis client was not ready in time: its status is '${client.status}'.`,
    );
  }

  /** The error is made anew, because ioredis hangs the command, with its keys, on its own. */
  #fail({ name, message }: Error, sentInEpoch: number): never {
    const turnedDown = name === 'ReplyError' && TURNED_DOWN.test(message);
    // The master has become a replica. Its name or the sentinels lead to the new one.
    if (
      turnedDown &&
      message.includes('READONLY') &&
      performance.now() - this.#reconnectedAt > RECONNECT_EVERY_MS
    ) {
      this.#reconnectedAt = performance.now();
      if (!this.client.isCluster && this.client.status === 'ready') this.client.disconnect(true);
    }
    // On a new connection it was the second sending that was turned down, and the first may have run.
    throw turnedDown && this.epoch === sentInEpoch
      ? new NotAppliedError('unsent', message)
      : new Error(message);
  }
}

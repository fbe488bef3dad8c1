import { type ChildProcess, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { afterExit } from './after-exit.js';
import { type Binary, findBinary } from './binary.js';
import { waitFor } from './wait-for.js';

/** One server process. It neither keeps this process alive nor outlives it. */
export interface RedisServer {
  readonly host: string;
  readonly port: number;
  /** Crashes the server with SIGKILL. Its data is lost. */
  kill(): Promise<void>;
  /** Suspends the server: connections stay open, and what they send waits for `thaw`. */
  freeze(): void;
  /** Lets a frozen server run on. */
  thaw(): void;
  /** Kills the server if it runs, and starts an empty one on the same port. */
  restart(): Promise<void>;
  /** Kills the server and removes its folder. Safe to call twice. */
  stop(): Promise<void>;
  /** Sends one command on a connection of its own, and gives the RESP2 reply. */
  command<Reply = unknown>(name: string, ...args: (string | number | Buffer)[]): Promise<Reply>;
}

/** The only address that the rig listens on or connects to. */
export const HOST = '127.0.0.1';

const PORT_ATTEMPTS = 10;
const READY = /Ready to accept connections|Sentinel ID is/i;

let binary: Promise<Binary> | undefined;

/** Starts a server without persistence. `args` are its own, such as `['--maxmemory', '2mb']`. */
export function startRedis(args: readonly string[] = []): Promise<RedisServer> {
  return startServer(['save ""', 'appendonly no', 'repl-diskless-sync-delay 0'], args);
}

/** Starts a server on a free port, from the lines of its configuration file and its arguments. */
export async function startServer(config: readonly string[], args: readonly string[]): Promise<RedisServer> {
  binary ??= findBinary();
  const program = await binary;
  for (let attempt = 1; ; attempt++) {
    // This port and the Cluster bus, 10,000 higher, lie below those given to outgoing connections,
    // so none of them takes the port while the server is down.
    const server = new Server(program, randomInt(10_000, 20_000), config, args);
    try {
      await server.restart();
      return server;
    } catch (error) {
      await server.stop();
      if (attempt === PORT_ATTEMPTS || !/Address (already )?in use/.test(String(error))) throw error;
    }
  }
}

/** Stops every one of `servers`. */
export async function stopAll(servers: readonly RedisServer[]): Promise<void> {
  await Promise.all(servers.map((server) => server.stop()));
}

class Server implements RedisServer {
  readonly host = HOST;
  readonly #folder = mkdtempSync(join(tmpdir(), 'headgate-redis-'));
  readonly #cancelRemoval = afterExit('rm', '-rf', this.#folder);
  readonly #binary: Binary;
  readonly #args: readonly string[];
  #child: ChildProcess | undefined;

  constructor(
    program: Binary,
    readonly port: number,
    config: readonly string[],
    args: readonly string[],
  ) {
    const file = join(this.#folder, 'redis.conf');
    writeFileSync(file, [`bind ${HOST}`, `port ${port}`, ...config, ''].join('\n'));
    this.#binary = program;
    this.#args = [file, ...args];
  }

  async restart(): Promise<void> {
    await this.kill();
    // A replica leaves its last full sync on disk, even without persistence.
    rmSync(join(this.#folder, 'dump.rdb'), { force: true });
    const logFile = join(this.#folder, 'redis.log');
    const log = openSync(logFile, 'w');
    const { file, env } = this.#binary;
    const child = spawn(file, this.#args, { cwd: this.#folder, env, stdio: ['ignore', log, log] });
    closeSync(log);
    await once(child, 'spawn');
    const cancelKill = afterExit('sh', '-c', `kill -9 ${child.pid}`);
    this.#child = child;
    child.unref();
    child.once('exit', () => {
      cancelKill();
      this.#child = undefined;
    });
    await waitFor(`Redis to start on port ${this.port}`, () => {
      const output = readFileSync(logFile, 'utf8');
      if (this.#child !== child) throw new Error(`${file} exited while starting:\n${output}`);
      return READY.test(output);
    });
  }

  async kill(): Promise<void> {
    const child = this.#child;
    if (!child) return;
    child.ref();
    child.kill('SIGKILL');
    await once(child, 'exit');
  }

  freeze(): void {
    this.#child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.#child?.kill('SIGCONT');
  }

  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.#folder, { recursive: true, force: true });
    this.#cancelRemoval();
  }

  async command<Reply>(name: string, ...args: (string | number | Buffer)[]): Promise<Reply> {
    // No handshake commands, so that a test can count what the server was sent.
    const client = new Redis(this.port, HOST, {
      protocol: 2,
      enableReadyCheck: false,
      disableClientInfo: true,
      retryStrategy: null,
      commandTimeout: 10_000,
    });
    // The command's own rejection reports the failure.
    client.on('error', () => {});
    try {
      return (await client.call(name, ...args)) as Reply;
    } finally {
      client.disconnect();
    }
  }
}

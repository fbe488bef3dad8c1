import { waitForSync } from './replica.js';
import { type RedisServer, startRedis, startServer, stopAll } from './server.js';
import { waitFor } from './wait-for.js';

/** A master, its replica and three sentinels. Connect with `new Redis({ name, sentinels })`. */
export interface SentinelGroup {
  /** The name that the sentinels know the master by. */
  readonly name: string;
  readonly sentinels: RedisServer[];
  /** The first master. Kill or freeze it, and the sentinels promote `replica` within seconds. */
  readonly master: RedisServer;
  readonly replica: RedisServer;
  /** Stops all five processes. */
  stop(): Promise<void>;
}

const NAME = 'headgate';
const SENTINELS = 3;

/** Starts a Sentinel group, and resolves once it is able to fail over. */
export async function startSentinel(): Promise<SentinelGroup> {
  const started: RedisServer[] = [];
  const keep = (server: RedisServer): RedisServer => {
    started.push(server);
    return server;
  };
  try {
    const master = keep(await startRedis());
    const replica = keep(await startRedis(['--replicaof', master.host, String(master.port)]));
    // Sentinels ask a master for its replicas at once, and then only every ten seconds.
    await waitForSync(replica);
    const config = [
      `sentinel monitor ${NAME} ${master.host} ${master.port} 2`,
      `sentinel down-after-milliseconds ${NAME} 1000`,
      `sentinel failover-timeout ${NAME} 3000`,
    ];
    const sentinels: RedisServer[] = [];
    while (sentinels.length < SENTINELS) sentinels.push(keep(await startServer(config, ['--sentinel'])));
    for (const sentinel of sentinels) {
      await waitFor(`the sentinel on port ${sentinel.port} to know its group`, () => knowsGroup(sentinel));
    }
    return { name: NAME, sentinels, master, replica, stop: () => stopAll(started) };
  } catch (error) {
    await stopAll(started);
    throw error;
  }
}

async function knowsGroup(sentinel: RedisServer): Promise<boolean> {
  const peers = await sentinel.command<string[][]>('SENTINEL', 'SENTINELS', NAME);
  const [replica = []] = await sentinel.command<string[][]>('SENTINEL', 'REPLICAS', NAME);
  return peers.length === SENTINELS - 1 && replica[replica.indexOf('master-link-status') + 1] === 'ok';
}

import { type RedisServer, startRedis, stopAll } from './server.js';
import { waitFor } from './wait-for.js';

/** Three masters, each with a third of the slots, in order. */
export interface RedisCluster {
  /** Each has `host` and `port`, so the list can go straight to `new Cluster(nodes)`. */
  readonly nodes: RedisServer[];
  /** Stops every node. */
  stop(): Promise<void>;
}

const SLOTS = 16_384;
const MASTERS = 3;

/** Starts a Cluster, and resolves once every node serves it. `args` go to each node. */
export async function startCluster(args: readonly string[] = []): Promise<RedisCluster> {
  const nodes: RedisServer[] = [];
  try {
    for (let index = 0; index < MASTERS; index++) {
      const node = await startRedis(['--cluster-enabled', 'yes', ...args]);
      const peers = [...nodes];
      nodes.push(node);
      const first = Math.floor((SLOTS * index) / MASTERS);
      const length = Math.floor((SLOTS * (index + 1)) / MASTERS) - first;
      await node.command('CLUSTER', 'ADDSLOTS', ...Array.from({ length }, (_, offset) => first + offset));
      await node.command('CLUSTER', 'SET-CONFIG-EPOCH', index + 1);
      for (const peer of peers) await node.command('CLUSTER', 'MEET', peer.host, peer.port);
    }
    for (const node of nodes) {
      await waitFor(`the node on port ${node.port} to see every slot`, async () => {
        const info = await node.command<string>('CLUSTER', 'INFO');
        return info.includes('cluster_state:ok') && info.includes(`cluster_slots_ok:${SLOTS}`);
      });
    }
  } catch (error) {
    await stopAll(nodes);
    throw error;
  }
  return { nodes, stop: () => stopAll(nodes) };
}

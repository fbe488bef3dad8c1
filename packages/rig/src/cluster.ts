import { waitForSync } from './replica.js';
import { type RedisServer, startRedis, stopAll } from './server.js';
import { waitFor } from './wait-for.js';

/** Three masters, each with a third of the slots, in order. */
export interface RedisCluster {
  /** Each has `host` and `port`, so the list can go straight to `new Cluster(nodes)`. */
  readonly nodes: RedisServer[];
  /** Starts a replica of `master`, and resolves once it is able to take over. It is not added to `nodes`. */
  addReplica(master: RedisServer): Promise<RedisServer>;
  /** Has `replica` take over from `master`, and resolves once the two could swap again. */
  failOver(replica: RedisServer, master: RedisServer): Promise<void>;
  /** Prepares to move `slot` from the master that has it to the next one. Nothing changes until a step is taken. */
  planMove(slot: number): Promise<SlotMove>;
  /** Stops every node. */
  stop(): Promise<void>;
}

/** The steps of resharding one slot, in their order. */
export interface SlotMove {
  readonly from: RedisServer;
  readonly to: RedisServer;
  /** Marks the slot as importing on `to`. */
  startImporting(): Promise<void>;
  /** Marks it as migrating on `from`, which from then on redirects calls for keys that it lacks. */
  startMigrating(): Promise<void>;
  /** Moves the keys that `pick` accepts. Default: all. */
  migrate(pick?: (key: string) => boolean): Promise<void>;
  /** Gives the slot to `to`, and tells every master. */
  finish(): Promise<void>;
}

const SLOTS = 16_384;
const MASTERS = 3;
const MIGRATE_TIMEOUT_MS = 10_000;

/** Starts a Cluster, and resolves once every node serves it. `args` go to each node. */
export async function startCluster(args: readonly string[] = []): Promise<RedisCluster> {
  const nodes: RedisServer[] = [];
  const replicas: RedisServer[] = [];
  const startNode = (): Promise<RedisServer> => startRedis(['--cluster-enabled', 'yes', ...args]);
  try {
    for (let index = 0; index < MASTERS; index++) {
      const node = await startNode();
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
  return {
    nodes,
    async addReplica(master): Promise<RedisServer> {
      const replica = await startNode();
      replicas.push(replica);
      await replicate(replica, master, nodes);
      return replica;
    },
    async failOver(replica, master): Promise<void> {
      await replica.command('CLUSTER', 'FAILOVER');
      await waitForStandby(master, replica, [...nodes, ...replicas]);
    },
    planMove: (slot) => planMove(slot, nodes),
    stop: () => stopAll([...nodes, ...replicas]),
  };
}

function idOf(node: RedisServer): Promise<string> {
  return node.command('CLUSTER', 'MYID');
}

function viewOf(node: RedisServer): Promise<string> {
  return node.command('CLUSTER', 'NODES');
}

async function replicate(replica: RedisServer, master: RedisServer, nodes: RedisServer[]): Promise<void> {
  const masterId = await idOf(master);
  for (const node of nodes) await replica.command('CLUSTER', 'MEET', node.host, node.port);
  await waitFor('the replica to know its master', async () => (await viewOf(replica)).includes(masterId));
  await replica.command('CLUSTER', 'REPLICATE', masterId);
  await waitForStandby(replica, master, nodes);
}

/** Resolves once `replica` is able to take over. A master votes only for a node that it knows as a replica. */
async function waitForStandby(
  replica: RedisServer,
  master: RedisServer,
  nodes: RedisServer[],
): Promise<void> {
  const asReplica = new RegExp(`^${await idOf(replica)} \\S+ \\S*slave ${await idOf(master)}`, 'm');
  for (const node of nodes) {
    await waitFor(`the node on port ${node.port} to know the replica`, async () =>
      asReplica.test(await viewOf(node)),
    );
  }
  await waitForSync(replica);
}

async function planMove(slot: number, nodes: RedisServer[]): Promise<SlotMove> {
  const ranges = await (nodes[0] as RedisServer).command<[number, number, [string, number]][]>(
    'CLUSTER',
    'SLOTS',
  );
  const port = ranges.find(([first, last]) => first <= slot && slot <= last)?.[2][1];
  const at = nodes.findIndex((node) => node.port === port);
  if (at < 0) throw new Error(`None of the first masters has slot ${slot}.`);
  const [from, to, ...others] = [...nodes.slice(at), ...nodes.slice(0, at)] as [
    RedisServer,
    RedisServer,
    ...RedisServer[],
  ];
  const [fromId, toId] = await Promise.all([idOf(from), idOf(to)]);
  const mark = async (node: RedisServer, state: string, id: string): Promise<void> => {
    await node.command('CLUSTER', 'SETSLOT', slot, state, id);
  };
  return {
    from,
    to,
    startImporting: () => mark(to, 'IMPORTING', fromId),
    startMigrating: () => mark(from, 'MIGRATING', toId),
    async migrate(pick = () => true): Promise<void> {
      const count = await from.command<number>('CLUSTER', 'COUNTKEYSINSLOT', slot);
      const keys = (await from.command<string[]>('CLUSTER', 'GETKEYSINSLOT', slot, count)).filter(pick);
      if (keys.length > 0)
        await from.command('MIGRATE', to.host, to.port, '', 0, MIGRATE_TIMEOUT_MS, 'KEYS', ...keys);
    },
    async finish(): Promise<void> {
      for (const node of [to, from, ...others]) await mark(node, 'NODE', toId);
    },
  };
}

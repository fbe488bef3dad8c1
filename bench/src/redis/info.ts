import { connect, type Nodes } from '../deciders/connect.js';

/** Gives the sum, over the nodes, of the numbers that a pattern's group finds in their `INFO`. */
export type Info = (pattern: RegExp) => number;

/** Connects to every node, and gives what reads their `INFO`. */
export async function infoReader(nodes: Nodes): Promise<() => Promise<Info>> {
  const clients = await Promise.all(nodes.map((node) => connect([node])));
  return async (): Promise<Info> => {
    const info = (await Promise.all(clients.map((client) => client.info('all')))).join('\n');
    return (pattern) => [...info.matchAll(pattern)].reduce((sum, [, value]) => sum + Number(value), 0);
  };
}

/** Gives what tells Redis's CPU time and script calls since it was last called. */
export async function workMeter(nodes: Nodes): Promise<() => Promise<{ redisUs: number; calls: number }>> {
  const read = await infoReader(nodes);
  let last = { redisUs: 0, calls: 0 };
  return async () => {
    const info = await read();
    const before = last;
    last = {
      redisUs: info(/^used_cpu_(?:sys|user):([\d.]+)/gm) * 1e6,
      calls: info(/^cmdstat_eval(?:sha)?:calls=(\d+)/gm),
    };
    return { redisUs: last.redisUs - before.redisUs, calls: last.calls - before.calls };
  };
}

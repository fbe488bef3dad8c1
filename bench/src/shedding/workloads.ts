import { setTimeout as sleep } from 'node:timers/promises';

const CPU_MS = 2;
const POOL_SIZE = 10;
const QUERY_MS = 20;

let freeConnections = POOL_SIZE;
const waiting: (() => void)[] = [];

/** What a request does. Each allows about 500 requests a second. */
export const WORKLOADS = {
  'CPU-bound': (): void => {
    const end = performance.now() + CPU_MS;
    while (performance.now() < end);
  },
  'Pool-bound': async (): Promise<void> => {
    if (freeConnections > 0) freeConnections--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    await sleep(QUERY_MS);
    const next = waiting.shift();
    if (next) next();
    else freeConnections++;
  },
};

/** The name of a workload. */
export type Workload = keyof typeof WORKLOADS;

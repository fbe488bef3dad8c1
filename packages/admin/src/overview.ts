import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Limiter } from 'headgate';
import type { Overview, PolicyRow } from './page/wire.js';

const HOT_KEYS = 10;
const instance = { id: randomUUID(), name: `${hostname()}, pid ${process.pid}` };

export function overviewOf(limiter: Limiter): Overview {
  const { decisions, policies, store, shed } = limiter.stats();
  const rows = new Map<string, PolicyRow>(
    policies.map((policy) => [policy.name, { ...policy, admitted: 0, refused: 0, shadowed: 0 }]),
  );
  let turnedAway = 0;
  for (const { policy, outcome, count } of decisions) {
    if (policy === undefined) turnedAway += count;
    else {
      // A policy that a reload has removed keeps its counts, but has no row.
      const row = rows.get(policy);
      if (row !== undefined) row[outcome] += count;
    }
  }
  return {
    instance,
    time: performance.timeOrigin + performance.now(),
    policies: [...rows.values()],
    turnedAway,
    store,
    shed,
    hotKeys: limiter.hotKeys(HOT_KEYS),
  };
}

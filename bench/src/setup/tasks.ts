import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createLimiter, type Limiter } from 'headgate';
import { loadPolicyFile } from 'headgate/file';
import { FRAMEWORKS, type FrameworkId, loadFramework } from '../apps/framework.js';
import { assertScraped, withPrometheus } from '../apps/metrics.js';
import { ipv4 } from '../load/clients.js';
import type { Sized } from '../report/growth.js';
import { banAll, overrideAll } from '../wide/control-features.js';
import { cidrs, routePolicies } from '../wide/request-features.js';
import { API, inBatches, strangers } from '../wide/scenario.js';

/** Something that is done off the request's path. */
export interface Task extends Sized {
  /** Prepares, and gives the work. That throws if it went wrong. */
  at(size: number): (() => unknown) | Promise<() => unknown>;
  /** The work gives what it has built, whose memory is measured. */
  builds?: boolean;
}

const POLICIES = { sizes: [50, 500], unit: 'policies', linear: true } as const;
const MANY = [1_000, 10_000] as const;

async function busyLimiter(policies: number, keys: number): Promise<Limiter> {
  const limiter = createLimiter({ policies: routePolicies(policies) });
  await inBatches(strangers(keys), ({ identity }) => limiter.consume(identity));
  return limiter;
}

function startUp(id: FrameworkId, title: string): Task[] {
  const limiter = (): Limiter => createLimiter({ policies: API });
  return [
    {
      name: `Start ${title} with route policies`,
      sizes: [100, 1_000],
      unit: 'routes',
      linear: true,
      builds: true,
      at: (size) => () => loadFramework(id).headgate({ limiter: limiter(), routes: routePolicies(size) }),
    },
    {
      name: `Start ${title} with a block list`,
      sizes: MANY,
      unit: 'CIDRs',
      linear: true,
      builds: true,
      at(size): () => unknown {
        const options = { block: cidrs(size) };
        return () => loadFramework(id).headgate({ limiter: limiter(), options });
      },
    },
  ];
}

/** Making many of something, and listing them. */
function records(unit: 'overrides' | 'bans', make: typeof banAll): Task[] {
  const holding = async (size: number): Promise<Limiter> => {
    const limiter = createLimiter({ policies: API });
    await make(limiter, strangers(size));
    return limiter;
  };
  return [
    {
      name: `Make ${unit}`,
      sizes: MANY,
      unit,
      linear: true,
      builds: true,
      at: (size) => () => holding(size),
    },
    {
      name: `List ${unit}`,
      sizes: MANY,
      unit,
      linear: true,
      async at(size): Promise<() => unknown> {
        const limiter = await holding(size);
        return async () => assert.equal((await limiter[unit]()).length, size);
      },
    },
  ];
}

/** A call on a limiter whose size is its number of policies or of keys. */
function onLimiter(
  name: string,
  sized: Omit<Sized, 'name'>,
  work: (limiter: Limiter, size: number) => ReturnType<Task['at']>,
): Task {
  return {
    name,
    ...sized,
    at: async (size) =>
      work(await (sized.unit === 'keys' ? busyLimiter(1, size) : busyLimiter(size, 10)), size),
  };
}

const KEYS = { sizes: [10_000, 100_000], unit: 'keys' } as const;

/** Start-up, and what operators call. */
export const TASKS: Task[] = [
  {
    name: 'createLimiter',
    ...POLICIES,
    builds: true,
    at: (size) => () => createLimiter({ policies: routePolicies(size) }),
  },
  ...Object.entries(FRAMEWORKS).flatMap(([id, title]) => startUp(id as FrameworkId, title)),
  {
    name: 'loadPolicyFile, YAML',
    ...POLICIES,
    at(size): () => unknown {
      const folder = join(__dirname, '../../.cache/setup');
      const file = join(folder, `policies-${size}.yaml`);
      const entries = routePolicies(size).map(
        ({ name }) => `  - name: ${name}\n    limit: 100\n    window: 1m\n`,
      );
      mkdirSync(folder, { recursive: true });
      writeFileSync(file, `policies:\n${entries.join('')}`);
      return () => assert.equal(loadPolicyFile(file).policies.length, size);
    },
  },
  onLimiter('reload', POLICIES, (limiter, size) => () => limiter.reload(routePolicies(size))),
  onLimiter('reload, with keys in use', KEYS, (limiter) => () => limiter.reload(routePolicies(1))),
  onLimiter('describe', POLICIES, (limiter, size) => () => assert.equal(limiter.describe().length, size)),
  onLimiter(
    'usage',
    KEYS,
    (limiter) => async () => assert.equal((await limiter.usage({ ip: ipv4(0) })).length, 1),
  ),
  onLimiter('hotKeys', KEYS, (limiter) => () => limiter.hotKeys()),
  onLimiter('Prometheus scrape', POLICIES, async (limiter, size) => {
    const metrics = await withPrometheus(limiter);
    return () => assertScraped(metrics, size);
  }),
  ...records('overrides', overrideAll),
  ...records('bans', banAll),
];

import type { Health, Stored } from './instance.js';
import { countBy, type Entry, mostAtOnce, mostInWindow } from './ledger.js';
import {
  anchorOf,
  DEVICES,
  INSTANCES,
  JOBS_PER_SECOND,
  OWNER,
  PERMITS,
  RESERVED,
  ROUTES,
  SCANNER,
  SETTLED,
  STRICT,
} from './routes.js';
import { type Traffic, UNITS_PER_GRANT } from './traffic.js';

const MAX_GROWTH_MB = 3;

/** A claim with the figures that were seen, and whether it holds. */
export type Check = [claim: string, holds: boolean];

const on = (entries: readonly Entry[], name: Entry['route']): Entry[] =>
  entries.filter(({ route }) => route === name);
const atMost = (bound: number, what: string, seen: number): Check => [
  `at most ${bound} ${what}: ${seen}`,
  seen <= bound,
];
const most = (counts: Map<unknown, number>): number => Math.max(0, ...counts.values());

/** Checks that the store agrees with what was served. This has to hold soon after each round. */
export function storeChecks(stored: Stored, entries: readonly Entry[], traffic: Traffic): Check[] {
  const served = countBy(on(entries, 'metered'), ({ user }) => user);
  const billedTo = (tenant: unknown): number =>
    stored.bills.reduce((sum, { identity, used }) => sum + (identity.tenant === tenant ? used : 0), 0);
  const billed = stored.bills.reduce((sum, { used }) => sum + used, 0);
  const owed = on(entries, 'metered').length * SETTLED;
  // A request whose instance was killed may have been charged and not served, or served and not settled.
  const unsure = traffic.count('cut off', 'metered') * (RESERVED + SETTLED + 7);
  const paid = traffic.payments.length * UNITS_PER_GRANT;
  const spent = on(entries, 'prepaid').length;
  const dayAndTime = (time: number): string => new Date(time).toISOString().slice(8);
  return [
    [`no permit is left in the store: ${stored.permitsHeld}`, stored.permitsHeld === 0],
    [
      `usages bills each tenant for what was served: ${billed} units for ${owed}`,
      billed <= owed + unsure && [...served].every(([tenant, count]) => billedTo(tenant) >= count * SETTLED),
    ],
    [
      `each of ${stored.bills.length} periods starts on its tenant's date`,
      stored.bills.every(
        ({ identity, periodStart }) => dayAndTime(periodStart) === dayAndTime(anchorOf(identity.tenant)),
      ),
    ],
    [
      `each payment is granted once: ${stored.granted} units for ${paid}`,
      stored.granted === paid && traffic.payments.every((added) => added <= 1),
    ],
    [
      `the balance pays for what was served: ${stored.spent} units for ${spent}`,
      spent <= stored.spent && stored.spent <= Math.min(paid, spent + traffic.count('cut off', 'prepaid')),
    ],
  ];
}

/** Checks that no limit was passed in the whole run, and that the traffic was enough to test each one. */
export function limitChecks(
  entries: readonly Entry[],
  traffic: Traffic,
  quota: number,
  adapters: number,
): Check[] {
  const guesses = on(entries, 'login').filter(({ address }) => address !== OWNER.address);
  const jobs = on(entries, 'job');
  const jobSeconds = Math.ceil(((jobs.at(-1)?.to ?? 0) - (jobs[0]?.from ?? 0)) / 1000) + 1;
  const idle = ROUTES.filter(({ name }) => on(entries, name).length === 0).map(({ name }) => name);
  const bounded = ['strict', 'quota', 'work', 'prepaid', 'devices', 'login', 'banning'] as const;
  const unreached = bounded.filter((route) => traffic.count('429', route) === 0);
  const byAdapter = countBy(on(entries, 'metered'), ({ adapter }) => adapter);
  return [
    [`every route served requests ${idle}`, idle.length === 0],
    [
      `every adapter served requests: ${[...byAdapter.keys()].sort().join(', ')}`,
      byAdapter.size === adapters,
    ],
    [`every limit was reached ${unreached}`, unreached.length === 0],
    atMost(STRICT.limit, 'in one window', mostInWindow(on(entries, 'strict'), STRICT.windowMs)),
    atMost(PERMITS, 'requests at once', mostAtOnce(on(entries, 'work'))),
    // In an outage an instance may not have seen the latest few requests of the others.
    atMost(
      quota + INSTANCES * 5,
      `under a quota of ${quota} that falls back on memory`,
      on(entries, 'quota').length,
    ),
    atMost(DEVICES, 'different values', countBy(on(entries, 'devices'), ({ user }) => user).size),
    atMost(20, 'guesses at one account', most(countBy(guesses, ({ user }) => user))),
    atMost(
      5,
      'of them from one address',
      most(countBy(guesses, ({ user, address }) => `${user} ${address}`)),
    ),
    [`scheduled jobs ran: ${jobs.length}`, jobs.length > 0],
    atMost(PERMITS, 'jobs at once', mostAtOnce(jobs)),
    atMost(JOBS_PER_SECOND * jobSeconds, 'jobs in all', jobs.length),
  ];
}

/** Compares each instance after the last round with the same instance after its first whole round. */
export function healthChecks(first: readonly Health[], last: readonly Health[]): Check[] {
  const change = (field: 'megabytes' | 'listeners'): [text: string, most: number] => {
    const pairs = last.map(
      (end) => [first.find(({ pid }) => pid === end.pid)?.[field] ?? 0, end[field]] as const,
    );
    const text = pairs.map((pair) => pair.map((value) => Number(value.toFixed(1))).join(' → ')).join(', ');
    return [text, Math.max(...pairs.map(([before, after]) => after - before))];
  };
  const [[sizes, growth], [listeners, added]] = [change('megabytes'), change('listeners')];
  const outages = last.reduce((sum, each) => sum + each.outages, 0);
  const problems = last.flatMap((each) => each.problems);
  return [
    [`the instances went through outages: ${outages}`, outages > 0],
    [`memory is flat: ${sizes} MB`, growth < MAX_GROWTH_MB],
    [`no listener is left behind: ${listeners}`, added <= 0],
    [`no warning, and every job ran in order ${problems.slice(0, 5).join(' ')}`, problems.length === 0],
    [
      `every instance has found the scanner, and marked requests: ${last.map(({ marked }) => marked).join(', ')}`,
      last.every(({ anomalies, marked }) => marked > 0 && anomalies.some((found) => found.includes(SCANNER))),
    ],
    [
      'no instance suspects the owner',
      last.every(({ anomalies }) => !anomalies.some((found) => found.includes(OWNER.address))),
    ],
  ];
}

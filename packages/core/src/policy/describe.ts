import type { CalendarUnit } from '../algorithms/calendar.js';
import { inWords } from '../config/duration.js';
import type { CompiledPolicy } from './compile.js';
import type { AlgorithmName, Condition, CountMode, Limit, StoreErrorMode } from './policy.js';

/** A limit as data. `'dynamic'` stands for a function. */
export type DescribedLimit = number | Readonly<Record<string, number>> | 'dynamic';

/** What an API's documentation should say of one policy. */
export interface PolicyDescription {
  /** The policy's name, as headers and refusals show it. */
  name: string;
  /** Who is counted. */
  by: readonly string[];
  /** Whom it applies to, if not to all. */
  when?: Readonly<Record<string, Condition>>;
  /** Whether it applies to every request, or only on routes that name it. */
  scope: 'app' | 'route';
  /** How it counts. */
  algorithm: AlgorithmName;
  /** This region's limit, before overrides. That of a balance is `'dynamic'`. */
  limit: DescribedLimit;
  /** How much a bucket admits at once, where the policy says. */
  burst?: DescribedLimit;
  /** What the limit counts. */
  unit: string;
  /** The window's length. It is absent for quotas and concurrency limits. */
  windowMs?: number;
  /** A quota's period. */
  calendar?: CalendarUnit;
  /** The zone in which a quota's period starts. */
  timeZone?: string;
  /** The identity field from whose date each client's periods run. */
  anchor?: string;
  /** The identity fields whose different values are counted. */
  distinct?: readonly string[];
  /** Which requests stay charged. */
  count: CountMode;
  /** How it refuses. */
  refusal: {
    /** The status of a refusal. */
    status: 429;
    /** How long, and how many, requests wait before they are refused. */
    queue?: { maxWaitMs: number; maxSize: number };
    /** How many refusals in what time earn a ban, and how long each ban lasts. */
    ban?: { after: number; withinMs: number; forMs: readonly number[] };
  };
  /** What happens in an outage of the store. */
  onStoreError: StoreErrorMode;
  /** All of that in a few English sentences. */
  summary: string;
}

const OUTAGE: Record<StoreErrorMode, string> = {
  local: 'each server admits its share of what was left of the limit',
  allow: 'the limit is not enforced',
  deny: 'requests get 503',
};

const COUNTED: Record<CountMode & string, string> = {
  admitted: '',
  attempts: ' Requests that another limit refuses count too.',
  failures: ' Only failed requests count.',
  successes: ' Only successful requests count.',
};

function describeLimit(policy: CompiledPolicy, limit: Limit | undefined): DescribedLimit {
  if (typeof limit === 'function' || limit === undefined) return 'dynamic';
  if (typeof limit === 'number') return policy.regional(limit);
  return Object.fromEntries(Object.entries(limit).map(([plan, units]) => [plan, policy.regional(units)]));
}

function pluralOf(unit: string): string {
  return unit.endsWith('s') ? unit : `${unit}s`;
}

function amount(limit: DescribedLimit, unit: string): string {
  const plural = pluralOf(unit);
  if (limit === 'dynamic') return `a number of ${plural} set per client`;
  if (typeof limit === 'number') return `${limit} ${limit === 1 ? unit : plural}`;
  const { default: usual = 0, ...plans } = limit;
  const others = Object.entries(plans).map(([plan, units]) => `${plan}: ${units}`);
  return `${amount(usual, unit)}${others.length > 0 ? ` (${others.join(', ')})` : ''}`;
}

function condition([field, wanted]: [string, Condition]): string {
  if (typeof wanted === 'boolean') return `${field} is ${wanted ? 'present' : 'absent'}`;
  return `${field} is ${[wanted].flat().join(' or ')}`;
}

function allowanceOf(facts: Omit<PolicyDescription, 'summary'>): string {
  const { calendar, windowMs, distinct } = facts;
  const most = `Up to ${amount(facts.limit, distinct ? `different ${distinct.join(' and ')} value` : facts.unit)}`;
  if (facts.anchor) return `${most} per ${calendar} from the client's own date (${facts.timeZone})`;
  if (calendar) return `${most} per calendar ${calendar} (${facts.timeZone})`;
  return windowMs ? `${most} per ${inWords(windowMs)}` : `${most} in flight`;
}

function summarize(facts: Omit<PolicyDescription, 'summary'>): string {
  const { by, unit, burst, count } = facts;
  const { queue, ban } = facts.refusal;
  const isBalance = facts.algorithm === 'balance';
  const who = by[0] === 'global' ? 'for all clients together' : `for each ${by.join(' and ')}`;
  const conditions = Object.entries(facts.when ?? {}).map(condition);
  return [
    `${isBalance ? `Prepaid ${pluralOf(unit)}` : allowanceOf(facts)} ${who}`,
    burst === undefined ? '' : `, in bursts of up to ${amount(burst, unit)}`,
    conditions.length > 0 ? `, where ${conditions.join(' and ')}.` : '.',
    typeof count === 'string' ? COUNTED[count] : ` Only requests that end in ${count.join(', ')} count.`,
    ` Beyond that, requests ${queue ? `wait up to ${inWords(queue.maxWaitMs)}, then ` : ''}get 429${isBalance ? '' : ' with Retry-After'}.`,
    ban ? ` Being refused ${ban.after} times within ${inWords(ban.withinMs)} earns a ban` : '',
    ban ? ` of ${ban.forMs.map(inWords).join(', then ')}.` : '',
    ` If the store is down, ${OUTAGE[facts.onStoreError]}.`,
  ].join('');
}

export function describePolicy(policy: CompiledPolicy): PolicyDescription {
  const { definition, calendar, ban, queue } = policy;
  const facts: Omit<PolicyDescription, 'summary'> = {
    name: policy.name,
    by: policy.keys.fields,
    ...(definition.when && { when: withoutSecrets(definition.when) }),
    scope: definition.scope ?? 'app',
    algorithm: policy.algorithmName,
    limit: describeLimit(policy, definition.limit),
    ...(definition.burst !== undefined && { burst: describeLimit(policy, definition.burst) }),
    unit: definition.unit ?? 'request',
    ...(policy.kind === 'rate' && { windowMs: policy.windowMs }),
    ...(calendar && { calendar: calendar.unit, timeZone: calendar.zone.name }),
    ...(definition.anchor && { anchor: definition.anchor }),
    ...(definition.distinct && { distinct: [definition.distinct].flat() }),
    count: policy.count,
    refusal: {
      status: 429,
      ...(queue && { queue }),
      ...(ban && { ban: { after: ban.after, withinMs: ban.withinMs, forMs: ban.ladderMs } }),
    },
    onStoreError: policy.onStoreError,
  };
  // The facts refer to the policy's own arrays and objects, so the caller gets a copy.
  return { ...structuredClone(facts), summary: summarize(facts) };
}

/**
 * Hides the values of conditions that may list API keys or sessions, because a description is meant to be published.
 */
function withoutSecrets(when: Readonly<Record<string, Condition>>): Record<string, Condition> {
  const isSecret = (field: string): boolean => ['apiKey', 'session', 'client'].includes(field);
  return Object.fromEntries(
    Object.entries(when).map(([field, wanted]) => [
      field,
      isSecret(field) && typeof wanted !== 'boolean' ? 'one of a private list' : wanted,
    ]),
  );
}

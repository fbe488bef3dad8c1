import * as v from 'valibot';
import { Op } from '../algorithms/step.js';
import type { Bans } from '../bans/bans.js';
import { ALL_POLICIES, type RangeBans } from '../bans/range-bans.js';
import { type Duration, duration, toMs } from '../config/duration.js';
import { fieldError, HeadgateError, quote } from '../config/errors.js';
import { fields, validate } from '../config/validate.js';
import type { Detection } from '../detection/detection.js';
import { type Ban, type ChangeEvent, clientOf, type Events } from '../events/events.js';
import { type Address, parseAddressOrCidr } from '../identity/address.js';
import { addressKey, NO_ADDRESS, rangeIn, SUBNET_LENGTH } from '../identity/address-key.js';
import { type Identity, isDigest, textOf } from '../identity/identity.js';
import { parseRange, type Range, rangeAround, textOfRange } from '../identity/range.js';
import { type GrantOptions, grantChecks } from '../metering/grants.js';
import { armingChecks } from '../metering/warnings.js';
import { note } from '../overrides/override.js';
import type { Overrides } from '../overrides/overrides.js';
import { type CompiledPolicy, changed } from '../policy/compile.js';
import type { Registry } from '../policy/registry.js';
import { policyName } from '../policy/schema.js';
import { type Clock, wallTime } from '../runtime/clock.js';
import type { StoreAccess } from '../store/access.js';
import { type Usage, usageOf } from '../store/answer.js';
import { PolicyCheck } from '../store/check.js';
import { idOf, parseId } from '../store/keyed-map.js';
import { isEnforced } from '../store/rollout.js';

/** Narrows an operator's call to some policies. */
export interface PolicyChoice {
  /** The policies to act on. Default: all whose `by` fields are given. `by: 'global'` is changed only by name. */
  policies?: readonly string[];
}

/** Options of `limiter.ban`. */
export interface BanOptions extends PolicyChoice {
  /** How long the client is locked out. */
  for: Duration;
  /** Why, for the log and for `bans()`. */
  reason: string;
}

const policies = v.optional(v.array(policyName, 'a list of policy names'));
const choiceSchema = fields({ policies });
const trustSchema = fields({ for: duration });
const banSchema = fields({ for: duration, reason: note, policies });

interface OperatorFeatures {
  readonly clock: Clock;
  readonly registry: Registry;
  readonly store: StoreAccess;
  readonly overrides: Overrides;
  readonly bans: Bans;
  readonly rangeBans: RangeBans;
  readonly detection: Detection | undefined;
  readonly events: Events;
  /** Resolves once the store is connected and its overrides have been read. */
  readonly whenStarted: (() => Promise<void>) | undefined;
}

/** A range of addresses that an operator has named, and the identity field that named it. */
interface NamedRange {
  readonly field: 'ip' | 'subnet';
  readonly range: Range;
}

/**
 * Implements `usage`, `reset`, `grant`, `ban`, `unban`, `bans` and `trust`. Unlike a request, these calls reject while the store is
 * down, and a missing identity field is not replaced by the IP unless the policy is named or a ban is lifted.
 */
export class Operator {
  readonly #features: OperatorFeatures;

  constructor(features: OperatorFeatures) {
    this.#features = features;
    features.store.sync.on('reset', (id) => void features.store.forget(parseId(id), 'usage'));
  }

  async usage(identity: Identity, choice: PolicyChoice): Promise<Usage[]> {
    validate(choiceSchema, choice, 'options', 'HEADGATE_INVALID_OPTION');
    const { overrides, rangeBans, store } = this.#features;
    const checks = this.#targets(identity, choice, 'read').filter(
      ({ rule: { policy }, key }) => isEnforced(policy, key) && policy.when?.holds(identity, true) !== false,
    );
    const started = this.#features.whenStarted?.();
    if (started !== undefined) await started;
    const anchors = checks.map(({ rule }) => rule.calendar?.anchor);
    for (const check of checks) {
      overrides.index.apply(check);
      // The store is not given the date, so that one that is mistyped is never stored.
      check.rule = changed(check.rule, { calendar: check.rule.policy.calendar });
    }
    return (await store.applyOrThrow(checks)).map((check, at) => {
      const bannedMs = rangeBans.msLeft(identity, [check]);
      const usage = usageOf(inOwnPeriod(check, anchors[at]));
      return bannedMs > 0 ? { ...usage, remaining: 0, resetMs: Math.max(usage.resetMs, bannedMs) } : usage;
    });
  }

  async reset(identity: Identity, choice: PolicyChoice): Promise<void> {
    validate(choiceSchema, choice, 'options', 'HEADGATE_INVALID_OPTION');
    const { store } = this.#features;
    // Credit has been paid for, so it is forgotten only where its policy is named.
    const targets = this.#targets(identity, choice, 'change').filter(
      ({ rule }) => choice.policies || !rule.policy.isBalance,
    );
    if (targets.length === 0)
      throw new HeadgateError(
        'HEADGATE_NO_MATCHING_POLICY',
        'Only a balance counts this client. Name it in `policies` to empty it.',
      );
    const resets = targets.flatMap((check) => [
      new PolicyCheck(check, check.rule, Op.Reset, 0),
      ...armingChecks(check),
    ]);
    await store.applyOrThrow(resets);
    for (const check of targets) store.sync.announce('reset', idOf(check));
    await Promise.all(resets.map((check) => store.forget(check, 'refusal')));
    this.#report('reset', targets, {});
  }

  async grant(policy: CompiledPolicy, identity: Identity, options: GrantOptions): Promise<boolean> {
    const { store } = this.#features;
    const checks = grantChecks(policy, identity, options);
    const [balance] = checks;
    await store.applyOrThrow(checks);
    await store.forget(balance, 'refusal');
    if (balance.charged > 0) this.#report('grant', [balance], { id: options.id, units: options.units });
    return balance.charged > 0;
  }

  async ban(identity: Identity, options: BanOptions): Promise<void> {
    validate(banSchema, options, 'options', 'HEADGATE_INVALID_OPTION');
    const { bans, rangeBans, registry, events, clock } = this.#features;
    const forMs = toMs(options.for);
    const details = { reason: options.reason, until: wallTime(clock) + forMs };
    const named = this.#rangeNamedBy(identity, options);
    const keys = named ? this.#keysEqualTo(named, options) : this.#targets(identity, options, 'change');
    const targets = keys.filter((check) => isEnforced(check.rule.policy, check.key));
    if (named !== undefined) {
      if (options.policies !== undefined && registry.select(options.policies).length === 0)
        throw new HeadgateError(
          'HEADGATE_NO_MATCHING_POLICY',
          'The list of policies is empty. Leave it out for all.',
        );
      // Other instances learn of a banned range only at their next poll. If the range is also a policy's key, locking
      // that key bans it everywhere at once.
      if (targets.length > 0) await bans.lock(targets, forMs);
      for (const policy of options.policies ?? [ALL_POLICIES]) {
        const ban = await rangeBans.impose(named.range, named.field, policy, forMs, options.reason);
        events.emit('banned', () => ban);
      }
      return this.#reportRange('ban', named, options, details);
    }
    if (targets.length === 0) {
      const problem = 'Only shadow policies count this client, and those never refuse.';
      throw new HeadgateError('HEADGATE_NO_MATCHING_POLICY', problem);
    }
    await bans.impose(targets, forMs, options.reason);
    this.#report('ban', targets, details);
  }

  async unban(identity: Identity, choice: PolicyChoice): Promise<boolean> {
    validate(choiceSchema, choice, 'options', 'HEADGATE_INVALID_OPTION');
    const { bans, rangeBans } = this.#features;
    const named = this.#rangeNamedBy(identity, choice);
    const targets = named ? this.#keysEqualTo(named, choice) : this.#targets(identity, choice, 'unban');
    const wasLocked = targets.length > 0 && (await bans.lift(targets));
    // One address may have been banned as a range of one.
    const range = named?.range ?? (typeof identity.ip === 'string' ? parseRange(identity.ip) : undefined);
    const wasInRange = range !== undefined && (await rangeBans.lift(range, choice.policies));
    if (named === undefined) this.#report('unban', targets, {});
    else this.#reportRange('unban', named, choice, {});
    return wasLocked || wasInRange;
  }

  async trust(identity: Identity, options: { for: Duration }): Promise<void> {
    validate(trustSchema, options, 'options', 'HEADGATE_INVALID_OPTION');
    const { detection, clock } = this.#features;
    if (detection === undefined)
      throw fieldError('HEADGATE_INVALID_OPTION', 'options.detect', 'is off, so this limiter marks nobody.');
    const forMs = toMs(options.for);
    const trusted = await detection.trust(identity, forMs);
    this.#report('trust', [], { identity: trusted, until: wallTime(clock) + forMs });
  }

  /** Lists the bans in force. It leaves out one whose policy has since moved to other keys, where it stops nobody. */
  async bans(): Promise<Ban[]> {
    const { bans, rangeBans, registry, clock } = this.#features;
    await Promise.all([bans.listed.read('operator'), rangeBans.stored.read('operator')]);
    const onKeys = [...bans.listed.entries].filter(
      ([id, { value }]) => registry.find(value.policy)?.keys.hasSpace(parseId(id).space.id) ?? true,
    );
    const now = clock.now();
    return [...onKeys, ...rangeBans.stored.entries]
      .filter(([, { endsAt }]) => endsAt > now)
      .map(([, { value }]) => ({ ...value, identity: { ...value.identity } }))
      .sort((a, b) => a.until - b.until);
  }

  /** The range that an identity stands for, if it is nothing but a network. */
  #rangeNamedBy(identity: Identity, choice: PolicyChoice): NamedRange | undefined {
    const [field, ...others] = Object.keys(identity).filter((name) => (identity[name] ?? '') !== '');
    if (others.length > 0 || (field !== 'ip' && field !== 'subnet')) return undefined;
    const text = textOf(identity[field], field) as string;
    if (text === NO_ADDRESS || isDigest(text)) return undefined;
    const range = rangeIn(text, field);
    const { registry } = this.#features;
    // Events show an IPv6 client as its subnet, which stands for that client and not for a range.
    const isClient = field === 'ip' && range.version === 6 && range.length === registry.context.ipv6Subnet;
    if (text.includes('/') && !isClient) return { field, range };
    const address = parseAddressOrCidr(text) as Address;
    if (field === 'subnet')
      return { field, range: rangeAround(address, range.version === 4 ? 24 : SUBNET_LENGTH) };
    // If all policies count by subnet, locking a key would ban the address's neighbours too. So the address is banned
    // as a range of its own.
    const counting = registry.all().filter(({ keys }) => !keys.isGlobal && keys.locateExactly(identity));
    if (choice.policies !== undefined || counting.length === 0 || !counting.every(countsBySubnet))
      return undefined;
    return { field, range: rangeAround(address, range.version === 4 ? 32 : registry.context.ipv6Subnet) };
  }

  /** The keys that stand for exactly this range. */
  #keysEqualTo({ field, range }: NamedRange, choice: PolicyChoice): PolicyCheck[] {
    const { registry } = this.#features;
    const isV4 = range.version === 4;
    const isClient = field === 'ip' && range.length === (isV4 ? 32 : registry.context.ipv6Subnet);
    if (!isClient && range.length !== (isV4 ? 24 : SUBNET_LENGTH)) return [];
    const text = textOfRange(range);
    const identity = isClient ? { ip: isV4 ? text.replace(/\/32$/, '') : text } : { subnet: text };
    return (choice.policies ? registry.select(choice.policies) : registry.all()).flatMap((policy) => {
      const isOtherKey = policy.keys.isGlobal || (isClient && countsBySubnet(policy));
      const key = isOtherKey ? undefined : policy.keys.locateExactly(identity, true);
      return key ? [new PolicyCheck(key, policy.withLimit(1, 1), Op.Peek, 0)] : [];
    });
  }

  /** The keys that an operator's call is about. */
  #targets(identity: Identity, choice: PolicyChoice, purpose: 'read' | 'change' | 'unban'): PolicyCheck[] {
    const { registry } = this.#features;
    // A wrong address throws even where no policy reads it, or it would be dropped without a word.
    const ip = textOf(identity.ip, 'ip');
    if (purpose !== 'read' && ip !== undefined && !isDigest(ip))
      addressKey(ip, 'ip', registry.context.ipv6Subnet);
    const named = choice.policies && registry.select(choice.policies);
    const candidates = named ?? registry.all().filter(({ keys }) => purpose === 'read' || !keys.isGlobal);
    const targets = candidates.flatMap((policy) => {
      // A request that lacked a policy's field was counted by its IP, and its ban has to be liftable by that IP.
      const key = policy.keys.locateExactly(identity, purpose === 'unban' || named !== undefined);
      // A change to one address must not fall on its whole subnet, unless the operator names that or its policy.
      const isImplied =
        purpose !== 'read' && named === undefined && countsBySubnet(policy) && !identity.subnet;
      if (key === undefined || isImplied) return [];
      // A limit's function may need fields that an operator does not give, and only `usage` needs its result.
      const rule = purpose === 'read' ? policy.limitFor(identity) : policy.withLimit(1, 1);
      return [new PolicyCheck(key, rule, Op.Peek, 0)];
    });
    // An identity from a request also has `route` and `method`. All clients share those keys, so they are left alone.
    const own = targets.filter(({ space }) => space.kind !== 'global');
    if (purpose !== 'read' && named === undefined && own.length > 0) return own;
    if (targets.length > 0) return targets;
    const wanted = [...new Set(candidates.map(({ keys }) => keys.fields.join(' and ')))];
    const advice = wanted.length > 0 ? `Give ${wanted.join(', or ')}.` : 'Name the policy in `policies`.';
    const problem = `No policy counts by the fields ${quote(Object.keys(identity))}.`;
    throw new HeadgateError('HEADGATE_NO_MATCHING_POLICY', `${problem} ${advice}`);
  }

  #report(
    action: ChangeEvent['action'],
    targets: readonly PolicyCheck[],
    details: Partial<ChangeEvent>,
  ): void {
    this.#features.events.emit('changed', () => ({
      action,
      policies: targets.map(({ rule }) => rule.policy.name),
      identity: Object.assign({}, ...targets.map((check) => clientOf(check).identity)),
      ...details,
    }));
  }

  #reportRange(
    action: 'ban' | 'unban',
    named: NamedRange,
    choice: PolicyChoice,
    details: Partial<ChangeEvent>,
  ): void {
    const identity = { [named.field]: textOfRange(named.range) };
    this.#report(action, [], { policies: [...(choice.policies ?? [ALL_POLICIES])], identity, ...details });
  }
}

/**
 * Replaces the calendar's period in an answer with the client's anchored period, for a client that has no usage yet.
 * The anchor is the `given` date, or else the stored one.
 */
function inOwnPeriod(check: PolicyCheck, given: number | undefined): PolicyCheck {
  const { calendar, policy } = check.rule;
  const anchor = given ?? check.anchor;
  if (calendar === undefined || anchor === undefined || check.used > 0 || !policy.definition.anchor)
    return check;
  const now = check.extra - check.resetMs;
  check.anchor = anchor;
  check.extra = calendar.from(anchor).periodAt(now).end;
  check.resetMs = check.extra - now;
  return check;
}

function countsBySubnet({ keys }: CompiledPolicy): boolean {
  return keys.fields.includes('subnet');
}

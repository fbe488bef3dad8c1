import { Bans } from '../bans/bans.js';
import { RangeBans } from '../bans/range-bans.js';
import { toMs } from '../config/duration.js';
import { fieldError } from '../config/errors.js';
import { Detection } from '../detection/detection.js';
import { clientOf, Events } from '../events/events.js';
import { HotKeys } from '../events/hot-keys.js';
import { Log } from '../events/log.js';
import { Shadows } from '../events/shadows.js';
import { DecisionCounts, type Stats } from '../events/stats.js';
import { Warnings } from '../metering/warnings.js';
import { Overrides } from '../overrides/overrides.js';
import { KeySpaces } from '../policy/key-space.js';
import type { Policy } from '../policy/policy.js';
import { Registry } from '../policy/registry.js';
import { Permits } from '../queues/permits.js';
import { Queues } from '../queues/queues.js';
import { type Clock, networkClock, systemClock } from '../runtime/clock.js';
import { isDeepStrictEqual } from '../runtime/platform.js';
import { Shedder } from '../shedding/shedder.js';
import type { StoreAccess } from '../store/access.js';
import { LocalAccess } from '../store/local-access.js';
import { MemoryStore } from '../store/memory/memory-store.js';
import { SharedAccess } from '../store/shared-access.js';
import type { SharedStore, Store } from '../store/store.js';
import { defaultStore } from '../store/workers/default-store.js';
import { WorkerAccess } from '../store/workers/worker-access.js';
import { WorkersStore } from '../store/workers/workers-store.js';
import { Amendments } from './amendments.js';
import { Engine } from './engine.js';
import { Fleet, type InstanceFigures } from './fleet.js';
import type { KeySpellings } from './key-spellings.js';
import { Operator } from './operator.js';
import type { LimiterOptions, ShedSettings } from './options.js';
import { PolicyFeatures } from './policy-features.js';
import { RunningRequests } from './running-requests.js';
import { Scheduler } from './scheduler.js';

const DEFAULT_IPV6_SUBNET = 56;
const DEFAULT_STORE_TIMEOUT_MS = 250;
const REPORTED_HOT_KEYS = 20;
const QUOTAS_EVICTED =
  'The memory store is full, and has forgotten the quota of a client. Raise its `maxKeys` and `maxBytes`, or use a database.';

function prefixLength(ipv6Subnet: LimiterOptions['ipv6Subnet']): number | undefined {
  return ipv6Subnet === false ? 128 : ipv6Subnet;
}

function shedderFor({ maxEventLoopDelay, ...rest }: ShedSettings): Shedder {
  const maxEventLoopDelayMs = maxEventLoopDelay === undefined ? undefined : toMs(maxEventLoopDelay);
  return new Shedder({ ...rest, maxEventLoopDelayMs });
}

/** Makes one limiter's features, and hands each of them the others that it uses. */
export class Core {
  readonly clock: Clock;
  readonly registry: Registry;
  readonly log: Log;
  readonly events: Events;
  readonly store: StoreAccess;
  readonly overrides: Overrides;
  readonly hotKeys: HotKeys;
  readonly amendments: Amendments;
  readonly engine: Engine;
  readonly scheduler: Scheduler;
  readonly operator: Operator;
  readonly fleet: Fleet;
  readonly shedder: Shedder | undefined;
  readonly detection: Detection | undefined;
  /** The spellings that API keys are counted under. The first gate that verifies keys sets it. */
  keySpellings: KeySpellings | undefined;
  /** The gates' caches, which `clear` empties too. */
  readonly caches: { clear(): void }[] = [];
  readonly #givenStore: Store;
  readonly #bans: Bans;
  readonly #rangeBans: RangeBans;
  readonly #warnings: Warnings;
  readonly #permits: Permits;
  readonly #queues: Queues;
  readonly #running: RunningRequests | undefined;
  readonly #counts = new DecisionCounts();
  readonly #shadows = new Shadows();
  #isIpv6SubnetFixed: boolean;
  #started: Promise<void> | undefined;

  constructor(options: LimiterOptions) {
    const { clock = systemClock, shed } = options;
    this.log = new Log(options.logger, clock);
    const warn = (message: string): void => this.log.problem('HEADGATE_MEMORY_STORE_IN_WORKER', message);
    const given = options.store ?? defaultStore(options.policies, clock, warn);
    const shared = given.kind === 'shared';
    const registry = new Registry({
      spaces: new KeySpaces(),
      shared,
      inWorker: given instanceof WorkersStore,
      share: options.share ?? 1,
      onStoreError: options.onStoreError ?? 'local',
      ipv6Subnet: prefixLength(options.ipv6Subnet) ?? DEFAULT_IPV6_SUBNET,
    });
    registry.install(registry.prepare(options.policies), clock.now());
    this.clock = clock;
    this.registry = registry;
    this.#givenStore = given;
    this.#isIpv6SubnetFixed = options.ipv6Subnet !== undefined;
    this.events = new Events(this.log);
    this.store = shared ? this.#sharedAccess(given, options) : new LocalAccess(given, clock);

    if (given instanceof MemoryStore)
      given.onQuotaEvicted = (): void => this.log.problem('HEADGATE_STORE_EVICTS', QUOTAS_EVICTED);

    const { store, events } = this;
    this.overrides = new Overrides(store.sync, events);
    this.hotKeys = new HotKeys(clock);
    this.shedder = shed ? shedderFor(shed === true ? {} : shed) : undefined;
    this.detection = options.detect ? new Detection(store.sync, events, registry.context) : undefined;
    this.fleet = new Fleet(store.sync, () => this.#figures());
    this.#bans = new Bans(store, events);
    this.#rangeBans = new RangeBans(store.sync);
    this.#warnings = new Warnings(store, clock, events);
    this.#permits = new Permits(store, clock, shared);
    this.#queues = new Queues(clock, events, this.#permits, shared);
    this.#running = shared ? new RunningRequests(networkClock(clock)) : undefined;

    const overrides = this.overrides.index;
    const charging = {
      store,
      overrides,
      queues: this.#queues,
      permits: this.#permits,
      warnings: this.#warnings,
    };
    const banning = { bans: this.#bans, rangeBans: this.#rangeBans };
    const counting = { events, counts: this.#counts, hotKeys: this.hotKeys, shadows: this.#shadows };
    const whenStarted = shared ? (): Promise<void> => this.#whenStarted(store as SharedAccess) : undefined;
    this.amendments = new Amendments({ registry, ...charging });
    const { amendments, shedder, detection } = this;
    const features = { clock, amendments, shedder, detection, ...charging, ...banning, ...counting };
    this.engine = new Engine(
      { ...features, running: this.#running, policyFeatures: new PolicyFeatures(features) },
      whenStarted,
    );
    this.scheduler = new Scheduler(this.engine, clock);
    this.operator = new Operator({
      clock,
      registry,
      store,
      events,
      overrides: this.overrides,
      detection,
      ...banning,
      whenStarted,
    });
    events.on('changed', () => this.#queues.review());
    if (store instanceof SharedAccess) store.start();
  }

  /**
   * Takes an adapter's `ipv6Subnet` option. The first adapter may set it if `createLimiter` has not, and a different
   * value after that throws.
   */
  useIpv6Subnet(option: LimiterOptions['ipv6Subnet']): void {
    const length = prefixLength(option);
    const { context } = this.registry;
    if (length !== undefined && length !== context.ipv6Subnet && this.#isIpv6SubnetFixed) {
      const problem = `is ${length}, but this limiter groups IPv6 clients by /${context.ipv6Subnet} already.`;
      throw fieldError(
        'HEADGATE_INVALID_OPTION',
        'options.ipv6Subnet',
        `${problem} Give it to createLimiter.`,
      );
    }
    context.ipv6Subnet = length ?? context.ipv6Subnet;
    this.#isIpv6SubnetFixed = true;
  }

  reload(policies: Policy | readonly Policy[], declaredOverrides: unknown): void {
    const { registry } = this;
    const set = registry.prepare(policies);
    const declare =
      declaredOverrides === undefined
        ? undefined
        : this.overrides.prepare(declaredOverrides, (name) => set.get(name) ?? registry.findInline(name));
    registry.install(set, this.clock.now());
    declare?.();
    this.#shadows.keepOnly(({ name, definition }) =>
      isDeepStrictEqual(registry.find(name)?.definition, definition),
    );
    this.events.emit('changed', () => ({ action: 'reload', policies: [...set.keys()] }));
  }

  /** Forgets all counts, bans and overrides that were made on a local store, or on the one that workers share. */
  clear(): void {
    if (this.store.clear === undefined) {
      const problem = 'has to be the memory store for `clear`. Give each test a `prefix` of its own instead.';
      throw fieldError('HEADGATE_INVALID_OPTION', 'options.store', problem);
    }
    this.store.clear();
    for (const each of [this.#bans.listed, this.#rangeBans.stored, this.overrides.stored]) each.clear();
    for (const each of [this.#warnings, this.hotKeys, ...this.caches]) each.clear();
    this.detection?.clear();
    this.#queues.restart();
  }

  stats(): Stats {
    const { registry, store, shedder } = this;
    const policies = registry.all().map(({ name, enforced, keys, queue, kind }) => {
      const impact = enforced < 1 ? this.#shadows.of(name) : undefined;
      return {
        name,
        enforced,
        by: keys.fields,
        queued: queue && (this.#queues.capacity.depths.get(name) ?? 0),
        inFlight: kind === 'concurrency' ? (this.#permits.inFlight.get(name) ?? 0) : undefined,
        wouldAdd: impact && { requests: impact.requests, clients: impact.clients.count },
      };
    });
    return {
      decisions: this.#counts.rows(registry.context.spaces),
      policies,
      store: {
        kind: this.#givenStore.kind,
        breaker: store.state,
        ...this.#counts.storeCalls,
        keys: store.keys,
        instances: store instanceof SharedAccess ? store.instances.count() : 1,
      },
      shed: shedder && {
        inFlight: shedder.inFlight,
        limit: shedder.limit,
        eventLoopDelayMs: shedder.eventLoopDelayMs,
      },
    };
  }

  async close(drainMs: number): Promise<void> {
    const until = networkClock(this.clock).now() + drainMs;
    this.shedder?.close();
    this.detection?.stop();
    this.scheduler.close();
    this.#queues.close();
    if (drainMs > 0 && this.store instanceof SharedAccess) {
      // A request counts as running once the store has admitted it.
      await this.store.answered();
      await this.#running?.drained(until);
    }
    await this.store.close(until);
  }

  #figures(): InstanceFigures {
    const inShadow = this.registry.all().filter(({ enforced }) => enforced < 1);
    return {
      stats: this.stats(),
      hotKeys: this.hotKeys.leaders(REPORTED_HOT_KEYS),
      shadowClients: Object.fromEntries(
        inShadow.map(({ name }) => [name, this.#shadows.of(name).clients.hashes]),
      ),
    };
  }

  /**
   * Resolves once the store is connected and its overrides and banned ranges have been read. It never rejects, since
   * a failure opens the circuit breaker and the records are read when the store is back.
   */
  #whenStarted(store: SharedAccess): Promise<void> {
    const read = async (): Promise<void> => {
      const unread = [this.overrides.stored, this.#rangeBans.stored].filter(({ loaded }) => !loaded);
      await Promise.allSettled(unread.map((collection) => collection.read('request')));
    };
    this.#started ??= store.connected().then(read);
    return this.#started;
  }

  #sharedAccess(store: SharedStore, options: LimiterOptions): SharedAccess {
    const { events, log } = this;
    const { storeCalls } = this.#counts;
    return new (store instanceof WorkersStore ? WorkerAccess : SharedAccess)(store as WorkersStore, {
      clock: this.clock,
      timeoutMs: toMs(options.storeTimeout ?? DEFAULT_STORE_TIMEOUT_MS),
      instances: options.instances,
      policies: this.registry,
      onProblem: (code, message) => log.problem(code, message),
      listener: {
        moved: () => this.#permits.renewAll(),
        degraded: (error) =>
          events.emit('degraded', () => ({
            error: error instanceof Error ? error : new Error(String(error)),
          })),
        recovered: (outageMs) => events.emit('recovered', () => ({ outageMs })),
        wantsDurations: () => events.reportsTimings,
        called: (failed, durationMs) => {
          storeCalls.calls++;
          if (failed) storeCalls.errors++;
          if (durationMs !== undefined) events.emit('timing', () => ({ of: 'store', durationMs, failed }));
        },
        outboxFull: () =>
          log.problem(
            'HEADGATE_BACKLOG_FULL',
            'Too much is owed to the store, so some of it will not reach it.',
          ),
        unbilled: (check, units, certain) =>
          events.emit('unbilled', () => ({ ...clientOf(check), units, certain })),
      },
    });
  }
}

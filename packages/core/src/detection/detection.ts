import * as v from 'valibot';
import { vetoes } from '../algorithms/step.js';
import type { Anomaly, Events } from '../events/events.js';
import { type Address, networkOf, parseAddress, parseAddressOrCidr } from '../identity/address.js';
import { SUBNET_LENGTH } from '../identity/address-key.js';
import type { Identity } from '../identity/identity.js';
import type { Addressing } from '../policy/key-builder.js';
import { type Clock, setTimer, wallTime } from '../runtime/clock.js';
import { isClientsOwnRefusal } from '../store/answer.js';
import type { PolicyCheck } from '../store/check.js';
import type { Entry, SyncedCollection } from '../store/sync/collection.js';
import type { Sync } from '../store/sync/sync.js';
import { ACCOUNT_FIELDS, accountOf, anomalyFields, identityOf, subjectOf } from './anomaly.js';
import { Detector, type Finding, type Visitor } from './detector.js';
import { idOf, newVisitor, type Subject } from './keys.js';

/** While there are findings, they are reviewed this often even if no request comes. */
const TICK_MS = 5000;
/** A finding's record lasts this long, so that it ends soon after its instance does. It is renewed halfway. */
const RECORD_LIFE_MS = 180_000;
const SYNC_PAUSES = { pauseMs: 1500, pauseMsPerRecord: 1 };

/** Other instances notice only records whose text has changed, so a record that is renewed names its new end. */
type Renewed = { until: number };

/** A finding as instances share it. `finder` tells an instance whether the record is its own. */
type SharedAnomaly = Anomaly & Renewed & { finder: number };

/** Whom an operator has trusted, in the fields of an anomaly's identity. */
type Trust = Pick<Anomaly, 'identity'> & Renewed;

/** Marks the requests that the detector finds risky, and shares its findings and the operators' trust with the fleet. */
export class Detection {
  readonly #clock: Clock;
  readonly #events: Events;
  readonly #addressing: Addressing;
  readonly #anomalies: SyncedCollection<SharedAnomaly>;
  readonly #trusted: SyncedCollection<Trust>;
  readonly #finder = Math.random();
  #made: { detector: Detector; ipv6Subnet: number } | undefined;
  #cancelTick: (() => void) | undefined;

  constructor(sync: Sync, events: Events, addressing: Addressing) {
    this.#clock = sync.context.clock;
    this.#events = events;
    this.#addressing = addressing;
    this.#anomalies = sync.collection<SharedAnomaly>({
      name: 'anomalies',
      fields: { ...anomalyFields, finder: v.number(), until: v.number() },
      ...SYNC_PAUSES,
      writesPerPoll: 100,
      onChange: (_id, entry, before) =>
        entry === undefined ? before && this.#drop(before) : this.#adopt(entry),
    });
    this.#trusted = sync.announcedCollection<Trust>({
      name: 'trusted',
      fields: { identity: anomalyFields.identity, until: v.number() },
      ...SYNC_PAUSES,
      onChange: (_id, entry) => entry && this.#dismiss(entry),
    });
  }

  visitorOf(identity: Identity, agent: unknown): Visitor {
    const { ip } = identity;
    const address = typeof ip === 'string' ? parseAddress(ip) : undefined;
    return newVisitor(address, typeof agent === 'string' ? agent : undefined, accountOf(identity));
  }

  /** Counts a request, and tells whether it is high risk. */
  observe(visitor: Visitor, identity: Identity): boolean {
    const now = this.#clock.now();
    return this.#detector().observe(visitor, now) && !this.#isTrusted(visitor, identity, now);
  }

  /** Counts the status that the request's handler gave. */
  answered(visitor: Visitor, status: number): void {
    this.#detector().answered(visitor, status, this.#clock.now());
    // A failure may wait in a batch, which has to be counted even if no further request comes.
    if (status >= 400) this.#tickLater();
  }

  /** Counts a refusal against the visitor's reputation, if the visitor's own requests caused it. */
  refused(visitor: Visitor, checks: readonly PolicyCheck[]): void {
    const own = checks.filter((check) => vetoes(check) && harmsReputation(check, visitor));
    if (own.length > 0)
      this.#detector().penalize(
        visitor,
        own.some(({ locked }) => locked) ? 'banned' : 'refused',
        this.#clock.now(),
      );
  }

  /** The findings of all instances, oldest first. */
  anomalies(): Anomaly[] {
    const now = this.#clock.now();
    this.#made?.detector.tick(now);
    return [...this.#anomalies.entries.values()]
      .filter(({ value, endsAt }) => endsAt > now && !this.#isCleared(value, now))
      .map(({ value: { finder: _finder, until: _until, ...anomaly } }) => structuredClone(anomaly))
      .sort((a, b) => a.since - b.since);
  }

  /** Clears a client or a finding on all instances, and gives its identity as an anomaly shows it. */
  async trust(identity: Identity, forMs: number): Promise<Record<string, string>> {
    const subject = subjectOf(identity, this.#addressing.ipv6Subnet);
    await this.#trusted.put(
      idOf(subject),
      { identity: identityOf(subject), until: wallTime(this.#clock) + forMs },
      forMs,
    );
    return identityOf(subject);
  }

  /** Forgets all that has been learned. */
  clear(): void {
    this.stop();
    this.#made = undefined;
    this.#anomalies.clear();
    this.#trusted.clear();
  }

  stop(): void {
    this.#cancelTick?.();
    this.#cancelTick = undefined;
  }

  /** The detector is made on first use, because an adapter may set `ipv6Subnet` after the limiter is made. */
  #detector(): Detector {
    const { ipv6Subnet } = this.#addressing;
    return this.#made?.ipv6Subnet === ipv6Subnet ? this.#made.detector : this.#makeDetector(ipv6Subnet);
  }

  #makeDetector(ipv6Subnet: number): Detector {
    const detector = new Detector({
      ipv6Subnet,
      onChange: (finding, change) => this.#onFinding(finding, change),
    });
    this.#made = { detector, ipv6Subnet };
    for (const entry of this.#anomalies.entries.values()) this.#adopt(entry);
    for (const entry of this.#trusted.entries.values()) this.#dismiss(entry);
    return detector;
  }

  #onFinding(finding: Finding, change: 'started' | 'updated' | 'ended'): void {
    const record = this.#anomalies.entries.get(finding.id);
    const isOthers =
      record !== undefined && record.value.finder !== this.#finder && record.endsAt > this.#clock.now();
    if (change !== 'ended') this.#tickLater();
    // Another instance has found the same first, and has told of it. This one takes over if that record ends.
    if (isOthers) return;
    if (change === 'ended') this.#anomalies.removeLater(finding.id);
    else this.#publish(finding, record?.value.since, change === 'started');
  }

  #publish(finding: Finding, knownSince: number | undefined, isNew: boolean): void {
    const { id, kind, share, baseline, addresses } = finding;
    const since = knownSince ?? Math.round(wallTime(this.#clock) - (this.#clock.now() - finding.since));
    const anomaly = { id, kind, identity: identityOf(finding), share, baseline, addresses, since };
    const until = wallTime(this.#clock) + RECORD_LIFE_MS;
    this.#anomalies.putLater(id, { ...anomaly, finder: this.#finder, until }, RECORD_LIFE_MS);
    if (isNew) this.#events.emit('anomaly', () => anomaly);
  }

  #tickLater(): void {
    this.#cancelTick ??= setTimer(this.#clock, () => this.#tick(), TICK_MS, 'background');
  }

  #tick(): void {
    this.#cancelTick = undefined;
    const detector = this.#detector();
    const now = this.#clock.now();
    detector.tick(now);
    const findings = detector.findings();
    for (const finding of findings) {
      const endsAt = this.#anomalies.entries.get(finding.id)?.endsAt ?? 0;
      if (endsAt - now < RECORD_LIFE_MS / 2) this.#onFinding(finding, 'updated');
    }
    if (findings.length > 0) this.#tickLater();
  }

  #adopt({ value, endsAt }: Entry<SharedAnomaly>): void {
    const detector = this.#made?.detector;
    const subject = this.#subjectOf(value);
    if (subject === undefined) return;
    if (value.finder === this.#finder) detector?.drop(subject);
    else detector?.adopt({ ...value, ...subject }, endsAt);
  }

  #drop({ value }: Entry<SharedAnomaly>): void {
    const subject = this.#subjectOf(value);
    if (subject !== undefined) this.#made?.detector.drop(subject);
  }

  #dismiss({ value, endsAt }: Entry<Trust>): void {
    const subject = this.#subjectOf(value);
    if (subject !== undefined) this.#made?.detector.dismiss(subject, endsAt);
  }

  /** Reads a shared record's subject. An instance that groups IPv6 clients more widely may name one that is none here. */
  #subjectOf({ identity }: Trust): Subject | undefined {
    try {
      return subjectOf(identity, this.#addressing.ipv6Subnet);
    } catch {
      return undefined;
    }
  }

  /** A user agent is never trusted in this way, because anybody can send it. Only its finding ends. */
  #isTrusted({ account, address }: Visitor, identity: Identity, now: number): boolean {
    if (this.#trusted.entries.size === 0) return false;
    if (account !== undefined || address === undefined)
      return ACCOUNT_FIELDS.some((field) =>
        this.#trusts(idOf({ account: accountOf({ [field]: identity[field] }) }), now),
      );
    const ip = address.version === 4 ? address.text : networkOf(address, this.#addressing.ipv6Subnet);
    return this.#trusts(idOf({ ip }), now) || this.#trustsNetworkOf(address, now);
  }

  /** Whether an operator has trusted what a finding is about, or the network of the address that it is about. */
  #isCleared({ id, identity: { ip } }: Anomaly, now: number): boolean {
    if (this.#trusted.entries.size === 0) return false;
    const address = ip === undefined ? undefined : parseAddressOrCidr(ip);
    return this.#trusts(id, now) || (address !== undefined && this.#trustsNetworkOf(address, now));
  }

  #trustsNetworkOf(address: Address, now: number): boolean {
    return this.#trusts(idOf({ network: networkOf(address, SUBNET_LENGTH) }), now);
  }

  #trusts(id: string, now: number): boolean {
    return (this.#trusted.entries.get(id)?.endsAt ?? 0) > now;
  }
}

/**
 * A client's reputation does not suffer from a limit that it shares with others, from running out of what it has paid
 * for, or from a policy that only its being marked brought in, since the mark would then never end.
 */
function harmsReputation(check: PolicyCheck, { account }: Visitor): boolean {
  const { kind, definition, keys } = check.rule.policy;
  const isOwnKey = account === undefined ? keys.holds(check, ['ip']) : keys.holds(check, ACCOUNT_FIELDS);
  if (!isOwnKey || definition.when?.risk !== undefined) return false;
  return check.locked || (kind === 'rate' && isClientsOwnRefusal(check));
}

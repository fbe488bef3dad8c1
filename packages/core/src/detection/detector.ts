import { Adopted } from './adopted.js';
import { AnswerQueue } from './answer-queue.js';
import { type Cause, Conduct, RUN } from './conduct.js';
import { type Evidence, type Finding, Findings, type OnChange } from './findings.js';
import { type Field, idOf, Keys, NOBODY, type Subject, type Visitor } from './keys.js';
import { DISREPUTED, FADE_PER_MINUTE, FAILURES, OFFENDERS, REFUSALS } from './records.js';
import { isCommon, isShared } from './share.js';
import { TimedKeys } from './timed-keys.js';
import { type Group, Traffic } from './traffic.js';

export type { Finding, Visitor };

const MINUTE_MS = 60_000;
const REVIEW_MS = 2_000;

function clientField({ account }: Visitor): Field {
  return account === undefined ? 'ip' : 'account';
}

/**
 * Learns what usual traffic looks like, and marks the requests that stand out. Its memory is bounded, and it sets no
 * timers. Every time is in milliseconds on one monotonic clock.
 */
export class Detector {
  readonly #keys: Keys;
  readonly #findings: Findings;
  readonly #adopted = new Adopted();
  /** The keys that an operator has trusted. */
  readonly #dismissed = new TimedKeys();
  #traffic = new Traffic();
  readonly #conduct = new Conduct();
  readonly #answers = new AnswerQueue(this.#conduct, (client, network, failed) =>
    failed === undefined ? this.#succeeded(client, network) : this.#failed(client, network, failed),
  );
  #now = 0;
  #minuteStart: number | undefined;
  #nextReview = Number.NEGATIVE_INFINITY;

  constructor(options: { ipv6Subnet: number; onChange: OnChange }) {
    this.#keys = new Keys(options.ipv6Subnet);
    this.#findings = new Findings(options.onChange, (key, field) => this.#evidenceOf(key, field));
  }

  /** Counts a request, and says whether it is high risk. A verified account is judged by its own conduct alone. */
  observe(visitor: Visitor, now: number): boolean {
    this.#advance(now);
    const { ip, network, client } = this.#keys.assign(visitor);
    this.#answers.flushFor(client, network);
    const isVerified = visitor.account !== undefined;
    // All verified accounts count as one address, so they cannot make a share jump.
    const sender = isVerified ? NOBODY : ip;
    const isSuspect = this.#conduct.isKeyMarked(client) || this.#isAdopted(client);
    const isInBadNetwork = this.#conduct.isKeyMarked(network);
    if (isSuspect && isVerified) this.#findings.countAddress(client, ip);
    if (isInBadNetwork) this.#findings.countAddress(network, ip);
    let risky = isSuspect || isInBadNetwork;
    const requests = this.#traffic.sampler.next();
    const { agents, networks, past, turnover } = this.#traffic;
    past.clients.count(client);
    if (network !== NOBODY && (requests > 0 || networks.marked.mayHave(network) || this.#isAdopted(network)))
      risky = this.#count('network', network, sender, requests, risky, visitor);
    if (requests > 0 || !agents.marked.isEmpty || !this.#adopted.agents.isEmpty) {
      const agent = this.#keys.agent(visitor.agent);
      if (requests > 0 || agents.marked.mayHave(agent) || this.#isAdopted(agent))
        risky = this.#count('agent', agent, sender, requests, risky, visitor);
      if (requests > 0 && agents.find(agent) !== undefined) turnover.count(risky, requests);
    }
    return isVerified ? isSuspect : risky;
  }

  /** Counts the status that the handler gave. */
  answered(visitor: Visitor, status: number, now: number): void {
    this.#advance(now);
    const { ip, client, network } = this.#keys.ensure(visitor);
    const failed = status === 401 || status === 403 || status === 404;
    // Other errors say nothing for or against a client, and must not let it dilute its failures.
    if (client === NOBODY || (status >= 400 && !failed)) return;
    if (client === ip) this.#answers.add(ip, network, failed ? visitor : undefined);
    else {
      this.#answers.add(client, NOBODY, failed ? visitor : undefined);
      // An address does not answer for an account's failures. It gets the successes, as it got the 401s before them.
      if (!failed && ip !== NOBODY) this.#answers.add(ip, network, undefined);
    }
  }

  /** Counts a refusal or a ban against the account if there is one, and else against the address and its network. */
  penalize(visitor: Visitor, kind: 'refused' | 'banned', now: number): void {
    this.#advance(now);
    const conduct = this.#conduct;
    const { client, network } = this.#keys.ensure(visitor);
    if (client === NOBODY) return;
    this.#answers.flushFor(client, network);
    const field = clientField(visitor);
    if (this.#isDismissed(client, field === 'ip' ? network : NOBODY)) return;
    const row = conduct.open(client);
    const wasReputable = !conduct.has(row, DISREPUTED);
    const markEnd = conduct.time(row, DISREPUTED);
    conduct.add(row, REFUSALS);
    if (kind === 'banned' || conduct.isRefusedOften(row)) this.#accuse(field, client, kind, visitor);
    if (field === 'account') return;
    const isMarkLonger = conduct.time(row, DISREPUTED) > markEnd;
    const networkRow = conduct.open(network);
    conduct.add(networkRow, REFUSALS);
    if (!isMarkLonger) return;
    // An address that keeps offending makes up for a minute's fading, so it goes on counting as one offender.
    conduct.add(networkRow, OFFENDERS, wasReputable ? 1 : FADE_PER_MINUTE);
    if (conduct.hasManyOffenders(networkRow)) this.#accuse('network', network, kind, visitor);
  }

  /** Lets time pass, so that findings end when no traffic comes. */
  tick(now: number): void {
    this.#answers.flush();
    this.#advance(now);
  }

  /** Returns this detector's own findings, oldest first. */
  findings(): Finding[] {
    this.#answers.flush();
    return this.#findings.list();
  }

  /** Makes another instance's finding mark requests here too, until that time or until it is dropped. */
  adopt(finding: Finding, until: number): void {
    const key = this.#keys.of(finding);
    if (key !== NOBODY) this.#adopted.add(key, finding, until);
  }

  /** Forgets an adopted finding. */
  drop(subject: Subject): void {
    this.#adopted.delete(this.#keys.of(subject));
  }

  /** Ends a subject's marks, and makes none before that time. Its traffic is learned meanwhile, but not its failures. */
  dismiss(subject: Subject, until: number): void {
    const key = this.#keys.of(subject);
    this.#dismissed.set(key, until);
    this.#answers.flush();
    const share = this.#traffic.agents.find(key) ?? this.#traffic.networks.find(key);
    if (share !== undefined) share.marked = false;
    this.#conduct.clear(this.#conduct.find(key));
    this.#adopted.delete(key);
    this.#findings.end(key);
  }

  #succeeded(client: number, network: number): void {
    const conduct = this.#conduct;
    const row = conduct.open(client);
    if (network !== NOBODY) {
      if (conduct.failedStart(row) >= RUN.wave) this.#traffic.failedStarts.recent--;
      if (conduct.isNew(row) && conduct.succeed(conduct.find(network), RUN.network))
        this.#findings.lift(network);
    }
    conduct.compare(row, false);
    if (conduct.succeed(row, RUN.client)) this.#findings.lift(client);
    if (this.#adopted.failing.has(client, this.#now)) this.#adopted.delete(client);
  }

  #failed(client: number, network: number, visitor: Visitor): void {
    const conduct = this.#conduct;
    const field = clientField(visitor);
    if (this.#isDismissed(client, network)) return;
    const row = conduct.open(client);
    const failedStart = field === 'ip' ? conduct.failedStart(row) : 0;
    const countsForNetwork = field === 'ip' && conduct.isNew(row);
    conduct.compare(row, true);
    if (conduct.isOutage(row) || !conduct.fail(row, (this.#now / 1_000) | 0)) return;
    if (failedStart === RUN.wave - 1) this.#traffic.failedStarts.recent++;
    if (conduct.hasFailedAgain(row)) {
      const isInWave = field === 'ip' && conduct.mayBeInWave(row) && this.#traffic.isWave;
      if (conduct.isFailing(row, isInWave ? RUN.wave : RUN.client))
        this.#accuse(field, client, 'failed', visitor);
    }
    if (!countsForNetwork) return;
    const networkRow = conduct.open(network);
    conduct.add(networkRow, FAILURES);
    if (conduct.failsFarMore(networkRow, RUN.network)) this.#accuse('network', network, 'failed', visitor);
  }

  /** Counts a request towards its agent or its network, and says whether it is marked, for that or already. */
  #count(
    group: Group,
    key: number,
    ip: number,
    requests: number,
    wasRisky: boolean,
    visitor: Visitor,
  ): boolean {
    const traffic = this.#traffic;
    const table = group === 'agent' ? traffic.agents : traffic.networks;
    const known = table.find(key);
    if (group === 'agent' && known !== undefined && requests > 0)
      traffic.countKnown(known, visitor.agent, requests);
    const isAdopted = this.#isAdopted(key) && !(group === 'agent' ? isCommon : isShared)(known);
    const risky = wasRisky || isAdopted;
    const share = known ?? (requests > 0 ? table.admit(key, requests, traffic.total.recent) : undefined);
    // A request that is marked already must neither be learned nor get a second subject marked.
    if (share === undefined || ((risky || requests === 0) && !share.marked)) return risky;
    table.count(share, ip, requests);
    if (!share.marked) {
      if (!traffic.hasJumped(share, group, visitor.agent) || this.#dismissed.has(key, this.#now))
        return false;
      traffic.mark(share, group);
    }
    if (this.#findings.canStart(key, group)) this.#report(group, key, share.addresses, visitor);
    this.#findings.countAddress(key, ip);
    return true;
  }

  /** Marks a subject for its conduct, unless it is a shared network. */
  #accuse(field: Field, key: number, cause: Cause, visitor: Visitor): void {
    const row = this.#conduct.find(key);
    if (field === 'network' && isShared(this.#traffic.networks.find(key))) return;
    this.#conduct.mark(row, cause);
    // It takes at least four addresses to mark a network. The finding counts them from now on.
    if (this.#findings.canStart(key, field)) this.#report(field, key, field === 'network' ? 4 : 1, visitor);
  }

  #isAdopted(key: number): boolean {
    return this.#adopted.all.has(key, this.#now) && !this.#dismissed.has(key, this.#now);
  }

  /** An address is dismissed along with its `network`, which is `NOBODY` for any other subject. */
  #isDismissed(key: number, network: number): boolean {
    return (
      this.#dismissed.has(key, this.#now) || (network !== NOBODY && this.#dismissed.has(network, this.#now))
    );
  }

  #report(field: Field, key: number, addresses: number, visitor: Visitor): void {
    const subject = this.#keys.subject(field, visitor);
    const evidence = this.#evidenceOf(key, field) as Evidence;
    this.#findings.start(key, field, {
      id: idOf(subject),
      ...subject,
      ...evidence,
      addresses,
      since: this.#now,
    });
  }

  #evidenceOf(key: number, field: Field): Evidence | undefined {
    const traffic = this.#traffic;
    if (field === 'agent') return traffic.evidence(traffic.agents.find(key));
    const share = field === 'network' ? traffic.networks.find(key) : undefined;
    return traffic.evidence(share) ?? this.#conduct.evidence(this.#conduct.find(key));
  }

  #advance(now: number): void {
    if (now >= this.#nextReview) this.#review(now);
    this.#now = now;
  }

  #review(now: number): void {
    this.#nextReview = now + REVIEW_MS;
    this.#answers.flush();
    this.#minuteStart ??= now;
    const minutes = Math.floor((now - this.#minuteStart) / MINUTE_MS);
    if (minutes > 0) {
      this.#minuteStart += minutes * MINUTE_MS;
      this.#answers.nextMinute();
      this.#conduct.fade(minutes);
      // After four minutes without requests the window is empty, and further minutes would change nothing.
      for (let left = Math.min(minutes, 4); left > 0; left--) this.#traffic.nextMinute();
      this.#findings.nextMinute();
      this.#adopted.prune(now);
      this.#dismissed.prune(now);
    }
    this.#findings.review();
    if (this.#traffic.turnover.isComplete) this.#learnAgain();
  }

  /** Forgets the usual shares and their marks, which belong to traffic that the instance no longer has. */
  #learnAgain(): void {
    this.#traffic = new Traffic();
    this.#findings.endUnfounded();
  }
}

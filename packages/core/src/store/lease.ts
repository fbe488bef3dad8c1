import { Op } from '../algorithms/step.js';
import { andThen, type MaybePromise } from '../base/maybe-promise.js';
import type { Allowance } from '../policy/compile.js';
import type { KeySpace } from '../policy/key-space.js';
import type { Place } from '../policy/subject.js';
import type { Clock } from '../time/clock.js';
import { type Backend, Check, giveBack, type Lender } from './check.js';

/** Units live for this share of the window, within these bounds, plus three round trips. */
const LIFE_SHARE = 1 / 100;
const MIN_LIFE_MS = 50;
const MAX_LIFE_MS = 1000;
/** A refill starts one and a half round trips before it is needed, and at least this long. */
const MIN_LEAD_MS = 5;
/** Less is asked for than demand suggests, so that most grants are used up and need no call to go back. */
const CAUTION = 0.8;
/** With fewer requests than this in one life, a key takes only what each request needs. */
const BUSY_FROM = 4;
const MAX_REST_MS = 1000;

/** Units that have been paid for, and may be spent until `until`. */
class Grant implements Lender {
  readonly charge: Check;
  readonly until: number;
  left: number;
  #ended = false;
  readonly #backend: Backend;

  constructor(charge: Check, until: number, backend: Backend) {
    this.charge = charge;
    this.until = until;
    this.left = charge.charged;
    this.#backend = backend;
  }

  takeBack(refund: Check): MaybePromise<unknown> {
    return this.restore(refund.cost);
  }

  restore(units: number): MaybePromise<unknown> {
    if (this.#ended) return giveBack(this.#backend, this.charge, units);
    this.left += units;
    return undefined;
  }

  end(): MaybePromise<unknown> {
    this.#ended = true;
    return this.restore(this.left);
  }
}

/** What the leases of one limiter have in common. */
export interface Supply {
  readonly backend: Backend;
  readonly clock: Clock;
  /** The recent round trip to the store. It rises at once and falls slowly. */
  tripMs: number;
}

/** This instance's units of one key. */
export class Lease implements Place {
  readonly space: KeySpace;
  readonly key: string;
  /** The refill under way. There is one at a time. */
  refilling: Promise<unknown> | undefined;
  /** What the requests that wait for a refill will need. */
  awaited = 0;
  readonly #supply: Supply;
  #rule: Allowance;
  #lifeMs: number;
  #grants: Grant[] = [];
  /** The store's last answer, and when it came. */
  #last: Check | undefined;
  #lastAt = 0;
  /** The store had less than was asked for, and is left alone until `until`. */
  #dry: { until: number; need: number } | undefined;
  // Demand, as counted in the current span of one life and in the one before.
  #spanStart: number;
  #demand = 0;
  #earlierDemand = 0;

  constructor(check: Check, supply: Supply, now: number) {
    this.space = check.space;
    this.key = check.key;
    this.#rule = check.rule;
    this.#supply = supply;
    this.#lifeMs = this.#life();
    this.#spanStart = now;
  }

  /** Counts a request's cost as demand, whether or not it will be admitted. */
  want(check: Check, now: number): void {
    if (check.rule !== this.#rule) {
      if (check.rule.capacity !== this.#rule.capacity) this.#dry = undefined;
      this.#rule = check.rule;
    }
    const spans = (now - this.#spanStart) / this.#lifeMs;
    if (spans >= 1) {
      this.#earlierDemand = spans < 2 ? this.#demand : 0;
      this.#demand = 0;
      this.#spanStart = now;
    }
    this.#demand += check.cost;
  }

  /** Answers the check without charging it, or returns false where the store has to be asked first. */
  weigh(check: Check, now: number): boolean {
    const last = this.#last;
    if (last === undefined) return false;
    const held = this.#held(now);
    const passedMs = Math.floor(now - this.#lastAt);
    const dry = this.#dry;
    if (check.cost > check.rule.capacity || check.rule.capacity === 0)
      check.waitMs = Number.POSITIVE_INFINITY;
    else if (check.cost <= held && (held > 0 || last.waitMs === 0)) check.waitMs = 0;
    else if (dry !== undefined && now < dry.until && Math.max(check.cost - held, 1) >= dry.need) {
      check.waitMs = Math.max((last.waitMs || last.resetMs) - passedMs, Math.ceil(dry.until - now));
    } else return false;
    check.room = Math.max(last.room, 0) + held;
    check.used = check.rule.capacity - check.room;
    check.resetMs = Math.max(0, last.resetMs - passedMs);
    check.locked = last.locked;
    check.source = last.source;
    return true;
  }

  /** Charges a check that `weigh` has just found room for, oldest units first. */
  spend(check: Check, now: number): void {
    check.charged = check.cost;
    check.room -= check.cost;
    check.used += check.cost;
    const [oldest] = this.#grants;
    if (oldest !== undefined && oldest.left >= check.cost) {
      oldest.left -= check.cost;
      check.lender = oldest;
    } else check.lender = this.#spendAcross(check.cost);
    if (this.refilling === undefined && this.#runsLow(check.cost, now)) this.refill(1, now);
  }

  /** Asks the store for at least `need` more units, and for as many as demand will use. */
  refill(need: number, now: number): MaybePromise<unknown> {
    const supply = this.#supply;
    const rule = this.#rule;
    const recent = this.#recentDemand(now);
    const rate = recent / this.#lifeMs;
    const lifeMs = this.#life();
    const ahead = recent < BUSY_FROM * need ? 0 : rate * (lifeMs - this.#leadMs()) * CAUTION;
    // One instance never holds a large part of the limit, whatever it is offered.
    const most = rule.capacity * Math.min(Math.max((2 * lifeMs) / rule.windowMs, 1 / 50), 1 / 4);
    const asked = Math.max(need, this.awaited - this.#held(now), Math.floor(Math.min(ahead, most)));
    const request = new Check(
      this,
      rule.policy.allowance(rule.limit, rule.capacity, { aheadMs: lifeMs }),
      Op.Lease,
      asked,
    );
    request.need = need;
    this.#lifeMs = lifeMs;
    const done = andThen(supply.backend.run([request]), ([answer]) => this.#receive(answer as Check, now));
    if (done instanceof Promise) this.refilling = done;
    return done;
  }

  /** How many more units than it holds this cost takes. */
  shortfall(cost: number, now: number): number {
    return Math.max(cost - this.#held(now), 1);
  }

  /** Gives back what has expired, and tells whether the lease is of no more use. */
  isIdle(now: number): boolean {
    this.#held(now);
    const quiet = now - this.#spanStart > 2 * this.#lifeMs && now >= (this.#dry?.until ?? 0);
    return quiet && this.#grants.length === 0 && this.refilling === undefined;
  }

  /** Gives back every unit, and forgets what the store said. */
  async end(): Promise<void> {
    if (this.refilling !== undefined) await this.refilling;
    this.#last = undefined;
    this.#dry = undefined;
    await Promise.all(this.#grants.splice(0).map((grant) => grant.end()));
  }

  #receive(answer: Check, sentAt: number): void {
    const supply = this.#supply;
    const now = supply.clock.now();
    const { algorithm, aheadMs } = answer.rule;
    if (answer.source === 'store')
      supply.tripMs = Math.max(now - sentAt, 0.9 * supply.tripMs + 0.1 * (now - sentAt));
    this.refilling = undefined;
    this.#last = answer;
    this.#lastAt = now;
    // Counted from before the store's charge, and never into a fixed window that did not pay for them.
    const lifeMs =
      algorithm.id === 'fixed-window' && answer.resetMs > 0 ? Math.min(aheadMs, answer.resetMs) : aheadMs;
    if (answer.charged > 0) this.#grants.push(new Grant(answer, sentAt + lifeMs - 1, supply.backend));
    // A busy key rests a while, or it would fetch the units one by one as they come free.
    const restMs = Math.max(answer.waitMs || answer.resetMs, answer.cost > answer.need ? aheadMs / 2 : 0);
    const need = answer.charged > 0 ? 1 : answer.need;
    this.#dry =
      answer.charged < answer.cost ? { until: now + Math.min(restMs, MAX_REST_MS), need } : undefined;
  }

  #held(now: number): number {
    const grants = this.#grants;
    // A used-up grant stays while it is the only one, so that a unit that is handed back can be spent again.
    for (let first = grants[0]; first !== undefined; first = grants[0]) {
      if (now < first.until && (first.left > 0 || grants.length === 1)) break;
      grants.shift()?.end();
    }
    let held = 0;
    for (const grant of grants) if (now < grant.until) held += grant.left;
    return held;
  }

  #spendAcross(cost: number): Lender {
    let owed = cost;
    const parts = this.#grants.map((grant) => {
      const units = Math.min(owed, grant.left);
      owed -= units;
      grant.left -= units;
      return { grant, units };
    });
    return {
      takeBack: (refund: Check): Promise<unknown> => {
        let left = refund.cost;
        return Promise.all(
          parts.map((part) => {
            const units = Math.min(left, part.units);
            left -= units;
            part.units -= units;
            return part.grant.restore(units);
          }),
        );
      },
    };
  }

  #runsLow(cost: number, now: number): boolean {
    const recent = this.#recentDemand(now);
    if (recent < BUSY_FROM * Math.max(cost, 1) || now < (this.#dry?.until ?? 0)) return false;
    const leadMs = this.#leadMs();
    let lasting = 0;
    for (const grant of this.#grants) if (now + leadMs < grant.until) lasting += grant.left;
    return lasting <= (recent / this.#lifeMs) * leadMs;
  }

  /** Units asked for in about the last life. */
  #recentDemand(now: number): number {
    return this.#demand + this.#earlierDemand * Math.max(0, 1 - (now - this.#spanStart) / this.#lifeMs);
  }

  #life(): number {
    const baseMs = Math.min(Math.max(this.#rule.windowMs * LIFE_SHARE, MIN_LIFE_MS), MAX_LIFE_MS);
    return Math.ceil(baseMs + 3 * this.#supply.tripMs);
  }

  #leadMs(): number {
    return Math.max(1.5 * this.#supply.tripMs, MIN_LEAD_MS);
  }
}

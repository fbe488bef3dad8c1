import { FailureRate } from './failure-rate.js';
import type { Evidence } from './findings.js';
import { ACCOUNT_BIT } from './keys.js';
import {
  DISREPUTED,
  FAILED_AT,
  FAILING,
  FAILURES,
  OFFENDERS,
  REFUSALS,
  RETRIES,
  Records,
  SUCCESSES,
} from './records.js';

/** The share of a subject's answers that are failures must be this much above the others' share. */
const LEAST_EXCESS = 0.4;
/** Other clients are taken to fail at least this often, because lawful failures come in runs. */
const LEAST_OTHERS = 0.05;
/** Failures stand out when they are as unlikely as this many in a row would be at that rate. */
export const RUN = { client: 5, wave: 2, network: 16 };
/** This many failures are not counted, if each follows another within these seconds, as a mistyped password does. */
const FREE_RETRIES = { count: 3, seconds: 20 };
/** An address is established when it has this many successes, and under half as many failures. */
const ESTABLISHED = 5;
const FEW_FAILURES = 10;
/** A client earns a bad reputation with this many refusals, if they are this share of its requests. */
const REFUSED = { count: 20, share: 0.2 };
/** A network earns one when this many of its addresses have. */
const LEAST_OFFENDERS = 5;
/** A mark lasts this many minutes after the last thing that earned it. */
const MINUTES = { failed: 10, refused: 10, banned: 30 };
/** For this long after a mark for failures has run out, one more failure brings it back. */
const PROBATION_MINUTES = 30;

export type Cause = keyof typeof MINUTES;

/** Judges addresses, networks and accounts by their failures, refusals and bans. */
export class Conduct extends Records {
  /** Accounts are compared with accounts. Addresses and networks are compared with established addresses. */
  readonly #accounts = new FailureRate();
  readonly #addresses = new FailureRate();

  #othersOf(row: number): FailureRate {
    return this.keyAt(row) & ACCOUNT_BIT ? this.#accounts : this.#addresses;
  }

  /** Counts a client's answer towards the rate at which others fail. Marked clients cannot raise that rate. */
  compare(row: number, failed: boolean): void {
    const others = this.#othersOf(row);
    others.countAny(failed);
    if (others === this.#accounts) {
      if (!this.isMarked(row)) others.count(row, failed);
    } else if (this.#speaksForOthers(row, failed)) {
      others.count(row, failed);
      // The address starts afresh, so that what it failed in an outage is not held against it.
      if (failed && this.isOutage(row)) this.clear(row);
    }
  }

  /** Addresses are cheap, so an answer counts only if its address is established and has not had too much weight. */
  #speaksForOthers(row: number, failed: boolean): boolean {
    const successes = this.count(row, SUCCESSES);
    if (successes < ESTABLISHED) return false;
    const failures = this.count(row, FAILURES);
    if (successes <= 2 * failures || this.isMarked(row)) return false;
    // Established addresses fail under a third of the time. A higher rate has to come from many that have begun to fail.
    if (failed) return this.#addresses.value < 1 / 3 || failures < FEW_FAILURES;
    // Health checks may pass throughout an outage, so only newly established addresses show that it is over.
    return !this.isOutage(row) || successes < ESTABLISHED + 1;
  }

  /** When a client's peers fail so often that nobody can stand out, the fault is taken to be the service's. */
  isOutage(row: number): boolean {
    return this.#othersOf(row).value + LEAST_EXCESS >= 1;
  }

  /** Returns the failures of a client that has had no success. */
  failedStart(row: number): number {
    return this.whole(row, SUCCESSES) === 0 ? this.whole(row, FAILURES) : 0;
  }

  /** One lucky guess does not take a client out of a wave. */
  mayBeInWave(row: number): boolean {
    return this.whole(row, FAILURES) >= RUN.wave && this.whole(row, SUCCESSES) <= 1;
  }

  /** The test is the likelihood ratio of the record's own rate of failures against the others' rate. */
  failsFarMore(row: number, run: number): boolean {
    const failures = this.whole(row, FAILURES);
    if (failures < run) return false;
    const successes = this.whole(row, SUCCESSES);
    const rate = failures / (failures + successes);
    const { value } = this.#othersOf(row);
    if (rate < value + LEAST_EXCESS) return false;
    const others = Math.max(LEAST_OTHERS, value);
    const against = successes === 0 ? 0 : successes * Math.log((1 - rate) / (1 - others));
    return failures * Math.log(rate / others) + against >= (run - 0.5) * -Math.log(LEAST_OTHERS);
  }

  /** Counts a client's failure, unless it is a free retry. Says whether it was counted. */
  fail(row: number, second: number): boolean {
    const isFree =
      this.count(row, FAILURES) > 0 &&
      second - this.time(row, FAILED_AT) < FREE_RETRIES.seconds &&
      this.whole(row, RETRIES) < FREE_RETRIES.count;
    this.setTime(row, FAILED_AT, second);
    this.add(row, isFree ? RETRIES : FAILURES);
    return !isFree;
  }

  /** Says whether a client that has just failed has an earlier failure that has not faded away. */
  hasFailedAgain(row: number): boolean {
    return this.count(row, FAILURES) > 1.1;
  }

  /** Says whether to mark a client that has failed again. One whose mark has lately run out needs no new evidence. */
  isFailing(row: number, run: number): boolean {
    return this.had(row, FAILING, PROBATION_MINUTES) || this.failsFarMore(row, run);
  }

  /** Counts a success, which lifts a mark for failures unless those still stand out. Says whether it did. */
  succeed(row: number, run: number): boolean {
    this.add(row, SUCCESSES);
    const lifts = this.time(row, FAILING) > 0 && !this.failsFarMore(row, run);
    if (lifts) this.setTime(row, FAILING, 0);
    return lifts;
  }

  isRefusedOften(row: number): boolean {
    return this.whole(row, REFUSALS) >= REFUSED.count && this.#refusedShare(row) >= REFUSED.share;
  }

  hasManyOffenders(row: number): boolean {
    return this.whole(row, OFFENDERS) >= LEAST_OFFENDERS;
  }

  mark(row: number, cause: Cause): void {
    this.hold(row, cause === 'failed' ? FAILING : DISREPUTED, MINUTES[cause]);
  }

  evidence(row: number): Evidence | undefined {
    if (this.has(row, FAILING))
      return {
        kind: 'failures',
        share: this.count(row, FAILURES) / this.#answers(row),
        baseline: this.#othersOf(row).value,
      };
    return this.isMarked(row)
      ? { kind: 'reputation', share: this.#refusedShare(row), baseline: 0 }
      : undefined;
  }

  /** Only an address's first four answers count for its network, so that it takes several addresses to mark one. */
  isNew(row: number): boolean {
    return this.#answers(row) < 3.5;
  }

  #answers(row: number): number {
    return this.count(row, SUCCESSES) + this.count(row, FAILURES);
  }

  #refusedShare(row: number): number {
    return this.count(row, REFUSALS) / (this.count(row, REFUSALS) + this.#answers(row));
  }
}

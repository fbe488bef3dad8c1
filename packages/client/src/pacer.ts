import { backoffMs } from './backoff.js';
import { ClientError } from './client-error.js';
import type { Settings } from './options.js';
import type { Outcome } from './outcome.js';
import { startWait } from './wait.js';

/** Leave to send one request. It must be handed back to `finish`. */
export interface Turn {
  /** How many turns had been given, this one included. */
  readonly serial: number;
  /** How many other requests were in flight when it was given. */
  readonly alongside: number;
}

type Waiter = (turn: Turn) => void;

// A probe may be a long poll or an upload. After this long, more requests follow without its answer.
const PROBE_PATIENCE_MS = 1000;

/**
 * Decides when requests to one origin may leave.
 *
 * It spends the allowance that the last answers reported. With none left it sends one request, a probe, to
 * learn the new one. A reset is never taken to mean a full limit: windows slide, and others may share it.
 */
export class Pacer {
  private allowance = 0;
  private hasShownLimit = false;
  private heldUntilMs = Number.NEGATIVE_INFINITY;
  private given = 0;
  private inFlight = 0;
  private lastGivenMs = 0;
  /** Unanswered probes, which is how many more follow when patience runs out. */
  private probes = 0;
  /** Rises with each round of refusals and falls with each admission: a measure of the competition. */
  private contention = 0;
  /** Turns up to this one left before the last refusal was known, so their refusals are the same round. */
  private roundEnd = 0;
  private readonly retries = new Set<Waiter>();
  private readonly firsts = new Set<Waiter>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly origin: string,
    private readonly settings: Settings,
  ) {}

  /** Waits for a turn, in order of arrival. Retries have waited once already, and go first. */
  take(isRetry: boolean, signal: AbortSignal | undefined): Promise<Turn> {
    const queue = isRetry ? this.retries : this.firsts;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const waiter: Waiter = (turn) => {
        cancel();
        resolve(turn);
      };
      const cancel = startWait(this.settings.maxWait, signal, () => {
        queue.delete(waiter);
        reject(signal?.aborted ? signal.reason : this.waitExceeded());
        this.release();
      });
      queue.add(waiter);
      this.release();
    });
  }

  /** Learns from what became of a turn. `outcome` is absent if it tells nothing of the origin. */
  finish(turn: Turn, outcome: Outcome | undefined): void {
    this.inFlight--;
    this.probes = 0;
    if (outcome?.response) this.learn(turn, outcome);
    this.release();
  }

  private learn(turn: Turn, { kind, remaining, waitMs }: Outcome): void {
    if (kind === 'answered') this.contention = Math.max(0, this.contention - 1);
    if (kind === 'limited' && turn.serial > this.roundEnd) {
      this.contention++;
      this.roundEnd = this.given;
    }
    if (kind === 'limited' || waitMs) this.hold(waitMs ?? 0);
    // Answers that straggle in during a hold are older than its cause.
    else if (performance.now() >= this.heldUntilMs) {
      if (remaining !== undefined) this.correct(turn, remaining);
      else if (kind === 'answered') this.widen();
    }
  }

  private hold(waitMs: number): void {
    this.hasShownLimit = true;
    this.allowance = 0;
    // Past the cap requests go one by one, and their callers see the server's own refusal.
    if (waitMs > this.settings.maxRetryAfter) return;
    // Clients that share a limit are all told the same moment. The jitter keeps their probes apart.
    const jitterMs = this.contention > 0 ? backoffMs(this.settings.backoff, this.contention) : 0;
    this.heldUntilMs = Math.max(this.heldUntilMs, performance.now() + waitMs + jitterMs);
  }

  /**
   * Answers come in any order, so `remaining` only brackets the truth: requests sent after this one are
   * not in it, and those that were in flight beside it may or may not be.
   */
  private correct(turn: Turn, remaining: number): void {
    this.hasShownLimit = true;
    const most = remaining - (this.given - turn.serial);
    const least = most - turn.alongside;
    const estimate = Number.isFinite(this.allowance) ? Math.min(this.allowance, most) : least;
    this.allowance = Math.max(0, least, estimate);
  }

  /**
   * An answer that reports no limit frees an origin that never has. Otherwise it may be from an exempt route,
   * so it only gives its turn back, and one more while there is a queue to use it.
   */
  private widen(): void {
    if (this.hasShownLimit) this.allowance += this.waiting() > 0 ? 2 : 1;
    else this.allowance = Number.POSITIVE_INFINITY;
  }

  /** Gives out the turns that are due. A timer runs only while somebody waits, so an idle process exits. */
  private release(): void {
    clearTimeout(this.timer);
    const nowMs = performance.now();
    while (this.allowance > 0 && this.give(nowMs)) this.allowance--;
    if (this.waiting() > 0 && nowMs >= this.nextProbeMs()) {
      let batch = this.probes + 1;
      while (batch-- > 0 && this.give(nowMs)) this.probes++;
    }
    if (this.waiting() > 0)
      this.timer = setTimeout(() => this.release(), Math.ceil(this.nextProbeMs() - nowMs));
  }

  private nextProbeMs(): number {
    if (this.inFlight === 0) return this.heldUntilMs;
    return Math.max(this.heldUntilMs, this.lastGivenMs + PROBE_PATIENCE_MS);
  }

  private give(nowMs: number): boolean {
    const queue = this.retries.size > 0 ? this.retries : this.firsts;
    const [waiter] = queue;
    if (!waiter) return false;
    queue.delete(waiter);
    this.lastGivenMs = nowMs;
    waiter({ serial: ++this.given, alongside: this.inFlight++ });
    return true;
  }

  private waiting(): number {
    return this.retries.size + this.firsts.size;
  }

  private waitExceeded(): ClientError {
    return new ClientError(
      'HEADGATE_WAIT_EXCEEDED',
      `The rate limit of ${this.origin} left no turn for this request within ${this.settings.maxWait} ms. ` +
        'Start fewer calls at once, or raise maxWait.',
    );
  }
}

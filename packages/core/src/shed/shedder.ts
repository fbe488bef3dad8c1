import { monitorEventLoopDelay } from 'node:perf_hooks';

/** Who is served first under overload, from first to last. */
export type Priority = 'critical' | 'high' | 'normal' | 'low';

/** Settings of a {@link Shedder}, already validated. */
export interface ShedOptions {
  maxEventLoopDelayMs?: number;
  maxInFlight?: number;
  reserve?: number;
}

/** The place of one admitted request. */
export interface Ticket {
  done(served: boolean): void;
}

/** Decides which requests an overloaded process refuses. */
export class Shedder {
  readonly limit: number;
  private readonly shared: number;
  private readonly maxDelayMs: number;
  private readonly delays = monitorEventLoopDelay();
  private readonly timer: NodeJS.Timeout;
  private held = 0;
  private delayMs = 0;

  constructor({ maxEventLoopDelayMs = 100, maxInFlight = Infinity, reserve = 0 }: ShedOptions) {
    this.limit = maxInFlight;
    this.shared = reserve >= 1 ? maxInFlight - reserve : Math.ceil(maxInFlight * (1 - reserve));
    this.maxDelayMs = maxEventLoopDelayMs;
    this.delays.enable();
    this.timer = setInterval(() => {
      this.delayMs = this.delays.percentile(50) / 1e6;
      this.delays.reset();
    }, 500).unref();
  }

  get inFlight(): number {
    return this.held;
  }

  get eventLoopDelayMs(): number {
    return this.delayMs;
  }

  admit(priority: Priority): Ticket | undefined {
    if (this.held >= (priority === 'critical' ? this.limit : this.shared)) return undefined;
    if (priority !== 'critical' && this.delayMs > this.maxDelayMs) return undefined;
    this.held++;
    let open = true;
    return {
      done: (): void => {
        if (open) this.held--;
        open = false;
      },
    };
  }

  close(): void {
    clearInterval(this.timer);
    this.delays.disable();
  }
}

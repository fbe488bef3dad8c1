type State = { is: 'closed'; failures: number } | { is: 'open'; untilMs: number };

/** Stops traffic to an origin that keeps failing, but for one trial request per cooldown. */
export class Breaker {
  private state: State = { is: 'closed', failures: 0 };

  constructor(private readonly settings: { failures: number; cooldown: number }) {}

  /** Time until a request may be sent: 0 if one may be now. */
  blockedForMs(nowMs: number): number {
    return this.state.is === 'open' ? Math.max(0, this.state.untilMs - nowMs) : 0;
  }

  /** A trial starts the next cooldown as it leaves, so one that hangs or is aborted cannot wedge the breaker. */
  sent(nowMs: number): void {
    if (this.state.is === 'open') this.open(nowMs);
  }

  /** The origin answered, and not with a failure. */
  succeeded(): void {
    this.state = { is: 'closed', failures: 0 };
  }

  /** An attempt failed. */
  failed(nowMs: number): void {
    if (this.state.is === 'closed' && ++this.state.failures >= this.settings.failures) this.open(nowMs);
  }

  private open(nowMs: number): void {
    this.state = { is: 'open', untilMs: nowMs + this.settings.cooldown };
  }
}

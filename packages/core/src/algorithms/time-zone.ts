import { FifoMap } from 'toad-cache';
import { DAY_MS } from '../config/duration.js';

const KEPT_DAYS = 10_000;

function offsetFormat(timeZone: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
}

/** Whether the runtime knows this IANA time zone. */
export function isTimeZone(name: string): boolean {
  try {
    return Boolean(offsetFormat(name));
  } catch {
    return false;
  }
}

/**
 * Converts between epoch milliseconds and a zone's local time. A local time is what the zone's clocks show, written
 * as the epoch milliseconds at which clocks in UTC show the same.
 */
export class TimeZone {
  readonly name: string;
  /** It is absent for UTC, which saves the milliseconds that loading time zone data takes. */
  readonly #format: Intl.DateTimeFormat | undefined;
  /** Caches the offset at the start of each day, because asking `Intl` takes microseconds. */
  readonly #offsets = new FifoMap<number>(KEPT_DAYS);

  constructor(name: string) {
    this.name = name;
    this.#format = name === 'UTC' ? undefined : offsetFormat(name);
  }

  localTimeAt(time: number): number {
    return time + this.#offsetAt(time);
  }

  /** When the clocks first show a local time. One that daylight saving skips is read by the offset before the change. */
  firstMomentAt(localTime: number): number {
    const byEarlierOffset = localTime - this.#offsetAt(localTime - DAY_MS);
    if (this.localTimeAt(byEarlierOffset) === localTime) return byEarlierOffset;
    const byLaterOffset = localTime - this.#offsetAt(localTime + DAY_MS);
    return this.localTimeAt(byLaterOffset) === localTime ? byLaterOffset : byEarlierOffset;
  }

  #offsetAt(time: number): number {
    if (this.#format === undefined) return 0;
    const day = Math.floor(time / DAY_MS);
    const offset = this.#offsetOn(day);
    // No zone changes its offset and changes it back within one day.
    return offset === this.#offsetOn(day + 1) ? offset : this.#lookUp(time);
  }

  #offsetOn(day: number): number {
    let offset = this.#offsets.get(day);
    if (offset === undefined) {
      offset = this.#lookUp(day * DAY_MS);
      this.#offsets.set(day, offset);
    }
    return offset;
  }

  #lookUp(time: number): number {
    const text = this.#format?.format(time) ?? '';
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(text) ?? [];
    return (sign === '-' ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  }
}

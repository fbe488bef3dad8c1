import { LruMap } from 'toad-cache';
import { DAY_MS } from '../config/duration.js';
import { TimeZone } from './time-zone.js';

/** The length of a quota's period. Weeks start on Monday. */
export type CalendarUnit = 'day' | 'week' | 'month' | 'year';

/** The time from `start` up to, but not including, `end`, in epoch milliseconds. */
export interface Period {
  readonly start: number;
  readonly end: number;
}

const KEPT_PERIODS = 4;
const KEPT_ANCHORS = 20_000;
/** Plain periods run from this midnight, which is a Monday and the first of January. */
const PLAIN_ANCHOR = Date.UTC(2001, 0, 1);

/** How far apart periods start, in days or else in months. */
const STEPS: Record<CalendarUnit, { days: number; months: number }> = {
  day: { days: 1, months: 0 },
  week: { days: 7, months: 0 },
  month: { days: 0, months: 1 },
  year: { days: 0, months: 12 },
};

/** The same day and time of day, `months` later. A month that lacks the day has its last day instead. */
function addMonths(localTime: number, months: number): number {
  const date = new Date(localTime);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + months];
  const lastDay = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
  return date.setUTCFullYear(year, month, Math.min(date.getUTCDate(), lastDay));
}

/** The days, weeks, months or years of one time zone, as they run for everybody or from one client's own date. */
export class Calendar {
  readonly unit: CalendarUnit;
  readonly zone: TimeZone;
  /** A local time at which a period starts. It is absent in the plain calendar. */
  readonly anchor: number | undefined;
  /** Caches the latest periods, because working one out is slow. */
  #recent: Period[] = [];
  #anchored: LruMap<Calendar> | undefined;

  constructor(unit: CalendarUnit, zone: TimeZone | string, anchor?: number) {
    this.unit = unit;
    this.zone = typeof zone === 'string' ? new TimeZone(zone) : zone;
    this.anchor = anchor;
  }

  /** The calendar whose periods run from this local time. */
  from(anchor: number): Calendar {
    this.#anchored ??= new LruMap(KEPT_ANCHORS);
    let calendar = this.#anchored.get(anchor);
    if (calendar === undefined) {
      calendar = new Calendar(this.unit, this.zone, anchor);
      this.#anchored.set(anchor, calendar);
    }
    return calendar;
  }

  /** The period that `time` falls in. */
  periodAt(time: number): Period {
    for (const period of this.#recent) if (time >= period.start && time < period.end) return period;
    const { days, months } = STEPS[this.unit];
    const anchor = this.anchor ?? PLAIN_ANCHOR;
    const startOf = (nth: number): number =>
      this.zone.firstMomentAt(months > 0 ? addMonths(anchor, nth * months) : anchor + nth * days * DAY_MS);
    // The estimate from a period's average length is off by one at most.
    let nth = Math.floor((time - anchor) / ((days + (months * 365.2425) / 12) * DAY_MS));
    let [start, end] = [startOf(nth), startOf(nth + 1)];
    while (time < start) [start, end] = [startOf(--nth), start];
    while (time >= end) [start, end] = [end, startOf(++nth + 1)];
    const period = { start, end };
    this.#recent = [period, ...this.#recent].slice(0, KEPT_PERIODS);
    return period;
  }
}

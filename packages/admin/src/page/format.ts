import type { Override } from 'headgate';

const whole = new Intl.NumberFormat('en');
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const UNITS = Object.entries({ d: 86_400_000, h: 3_600_000, min: 60_000 });

export const count = (value: number): string => whole.format(value);
export const compact = (value: number): string => short.format(value);
export const dateTime = (epochMs: number): string => moment.format(epochMs);

export function span(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= 2 * size) ?? ['s', 1000];
  return `${Math.ceil(ms / size)} ${unit}`;
}

export function change({ limit, factor }: Override): string {
  return limit === undefined ? `× ${factor}` : `limit ${count(limit)}`;
}

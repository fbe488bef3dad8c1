import { parseDictionary, parseList } from 'structured-headers';

/** One limit as a response reports it. */
interface Quota {
  remaining: number;
  /** Time until there is more, if the server says. */
  resetMs: number | undefined;
}

/** What a response's headers say about sending more. */
interface Advice {
  /** What is left of the tightest limit, if any is reported. */
  remaining: number | undefined;
  /** Time until the last of the used-up limits has more. */
  resetMs: number | undefined;
  /** The wait that `Retry-After` asks for. */
  retryAfterMs: number | undefined;
}

type Field = (name: string) => string;

// Room for dozens of policies. Anything longer is not worth parsing.
const LONGEST_FIELD = 4096;
// As delays these would be over 31 years, and as times they fall in 2001.
const EPOCH_SECONDS_FROM = 1e9;
const EPOCH_MS_FROM = 1e12;

// Date.parse alone would find a date in '-5' or 'soon 1'. These are the three forms of RFC 9110.
const GMT_DATE = /^[A-Z][a-z]{2,8}, \d\d[ -][A-Z][a-z]{2}[ -](\d\d){1,2} \d\d:\d\d:\d\d GMT$/;
const ASCTIME_DATE = /^[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \d{4}$/;

function readDate(text: string): number | undefined {
  const zoned = ASCTIME_DATE.test(text) ? `${text} GMT` : GMT_DATE.exec(text)?.[0];
  return Date.parse(zoned ?? '') || undefined;
}

function readNumber(text: string): number | undefined {
  return /^\d{1,15}(\.\d+)?$/.test(text) ? Number(text) : undefined;
}

function isAmount(value: unknown): value is number {
  return typeof value === 'number' && value >= 0;
}

function toMs(seconds: unknown): number | undefined {
  return isAmount(seconds) ? Math.ceil(seconds * 1000) : undefined;
}

function until(timeMs: number | undefined, serverNowMs: number): number | undefined {
  return timeMs === undefined ? undefined : Math.max(0, timeMs - serverNowMs);
}

function quota(remaining: unknown, resetMs: number | undefined): Quota[] {
  return isAmount(remaining) ? [{ remaining: Math.floor(remaining), resetMs }] : [];
}

/** RFC 9651 has a field that does not parse ignored as a whole. */
function parsed<Value>(parse: (text: string) => Value, text: string): Value | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

/** `RateLimit: "name";r=5;t=60`, from draft 8 on. `a` and `w` are the proposed new names of `r` and `t`. */
function readList(field: Field): Quota[] {
  // A limit on concurrency has room again as soon as an answer is out, whatever reset it names.
  const concurrent = (parsed(parseList, field('ratelimit-policy')) ?? [])
    .filter(([, has]) => has.get('qu') === 'concurrent-requests')
    .map(([name]) => name);
  return (parsed(parseList, field('ratelimit')) ?? []).flatMap(([name, has]) => {
    const resetMs = concurrent.includes(name) ? 0 : toMs(has.get('t') ?? has.get('w'));
    return quota(has.get('r') ?? has.get('a'), resetMs);
  });
}

/** `RateLimit: limit=10, remaining=5, reset=60`, of draft 7. */
function readDictionary(field: Field): Quota[] {
  const members = parsed(parseDictionary, field('ratelimit'));
  return quota(members?.get('remaining')?.[0], toMs(members?.get('reset')?.[0]));
}

/** The `-Remaining` and `-Reset` fields of draft 6 and of X-RateLimit. */
function readPair(field: Field, prefix: string, serverNowMs: number): Quota[] {
  const text = field(`${prefix}-reset`);
  const reset = readNumber(text);
  let resetMs: number | undefined;
  if (reset === undefined) resetMs = until(readDate(text), serverNowMs);
  else if (reset < EPOCH_SECONDS_FROM) resetMs = toMs(reset);
  else resetMs = until(reset < EPOCH_MS_FROM ? toMs(reset) : reset, serverNowMs);
  return quota(readNumber(field(`${prefix}-remaining`)), resetMs);
}

function readQuotas(field: Field, serverNowMs: number): Quota[] {
  // A response out of a cache tells of the past.
  if ((readNumber(field('age')) ?? 0) > 0) return [];
  const standard = [
    ...readList(field),
    ...readDictionary(field),
    ...readPair(field, 'ratelimit', serverNowMs),
  ];
  // Servers often report one limit in both ways, and a time rounded to seconds is coarser than a delay.
  const others = ['x-ratelimit', 'x-rate-limit']
    .flatMap((prefix) => readPair(field, prefix, serverNowMs))
    .filter(
      ({ remaining }) => !standard.some((it) => it.remaining === remaining && it.resetMs !== undefined),
    );
  return [...standard, ...others];
}

/** Reads `Retry-After` and every dialect of rate-limit header. Whatever is malformed counts as absent. */
export function readAdvice(headers: Pick<Headers, 'get'>, nowMs: number): Advice {
  const field: Field = (name) => {
    const text = headers.get(name) ?? '';
    return text.length > LONGEST_FIELD ? '' : text.trim();
  };
  // Times are measured against the server's own clock, since ours may be far from it.
  const serverNowMs = readDate(field('date')) ?? nowMs;
  const quotas = readQuotas(field, serverNowMs);
  const resets = quotas.flatMap(({ remaining, resetMs }) => (remaining === 0 ? (resetMs ?? []) : []));
  const retryAfter = field('retry-after');
  return {
    remaining: quotas.length > 0 ? Math.min(...quotas.map((it) => it.remaining)) : undefined,
    retryAfterMs: toMs(readNumber(retryAfter)) ?? until(readDate(retryAfter), serverNowMs),
    resetMs: resets.length > 0 ? Math.max(...resets) : undefined,
  };
}

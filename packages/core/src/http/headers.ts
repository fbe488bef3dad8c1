import { isTighter, remainingOf, resetOf } from '../limiter/decision.js';
import { shows } from '../limiter/verdict.js';
import type { Allowance } from '../policy/compile.js';
import type { Check } from '../store/check.js';
import { type Clock, wallTime } from '../time/clock.js';
import type { Framework } from './framework.js';
import type { HeaderDialect } from './options.js';

const NAMES: Record<HeaderDialect, string> = {
  'draft-6': 'RateLimit-Limit, RateLimit-Remaining, RateLimit-Reset, RateLimit-Policy',
  'draft-7': 'RateLimit, RateLimit-Policy',
  'draft-10': 'RateLimit, RateLimit-Policy',
  // This reset is a time on the server's clock, which `Date` tells.
  'x-ratelimit': 'X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset, Date',
};

/** Whether a client may be told of this check, and there is something true to tell. */
export function isVisible(check: Check): boolean {
  return shows(check) && !check.rule.policy.hidden && check.source !== 'waived' && check.source !== 'denied';
}

/** An RFC 9651 string. Names are printable ASCII already. */
function quoted(name: string): string {
  return `"${name.replace(/["\\]/g, '\\$&')}"`;
}

/** The part of the headers that depends only on the rule. */
interface Labels {
  readonly name: string;
  readonly limit: string;
  /** Its item in `RateLimit-Policy`. */
  readonly item: string;
  /** Until when that holds: a month is not always as long. */
  readonly until: number;
}

/** Writes the rate-limit headers. Names are in lower case, which saves Node converting them on every call. */
export class HeaderWriter<Res> {
  /** What scripts on another origin need to be allowed to read. */
  readonly exposed: string;
  readonly #framework: Framework<never, Res>;
  readonly #clock: Clock;
  readonly #draft6: boolean;
  readonly #draft7: boolean;
  readonly #draft10: boolean;
  readonly #legacy: boolean;
  readonly #labels = new WeakMap<Allowance, Labels>();

  constructor(framework: Framework<never, Res>, dialects: readonly HeaderDialect[], clock: Clock) {
    this.#framework = framework;
    this.#clock = clock;
    this.#draft6 = dialects.includes('draft-6');
    this.#draft7 = dialects.includes('draft-7');
    this.#draft10 = dialects.includes('draft-10');
    this.#legacy = dialects.includes('x-ratelimit');
    this.exposed = [
      ...new Set(['Retry-After', ...dialects.flatMap((dialect) => NAMES[dialect].split(', '))]),
    ].join(', ');
  }

  write(res: Res, checks: readonly Check[]): void {
    const framework = this.#framework;
    let tightest: Check | undefined;
    let limit = '';
    let policies = '';
    let states = '';
    for (const check of checks) {
      if (!isVisible(check)) continue;
      const labels = this.#labelsOf(check.rule);
      policies = policies === '' ? labels.item : `${policies}, ${labels.item}`;
      if (this.#draft10) {
        const reset =
          check.rule.policy.kind === 'concurrency' ? '' : `;t=${Math.ceil(resetOf(check) / 1000)}`;
        states += `${states === '' ? '' : ', '}${labels.name};r=${remainingOf(check)}${reset}`;
      }
      if (isTighter(check, tightest)) {
        tightest = check;
        limit = labels.limit;
      }
    }
    if (tightest === undefined) return;
    const remaining = `${remainingOf(tightest)}`;
    const reset = Math.ceil(resetOf(tightest) / 1000);
    if (this.#draft6) {
      framework.setHeader(res, 'ratelimit-limit', limit);
      framework.setHeader(res, 'ratelimit-remaining', remaining);
      framework.setHeader(res, 'ratelimit-reset', `${reset}`);
    }
    if (this.#draft7)
      framework.setHeader(res, 'ratelimit', `limit=${limit}, remaining=${remaining}, reset=${reset}`);
    if (this.#draft10) framework.setHeader(res, 'ratelimit', states);
    if (this.#draft6 || this.#draft7 || this.#draft10) framework.setHeader(res, 'ratelimit-policy', policies);
    if (this.#legacy) {
      framework.setHeader(res, 'x-ratelimit-limit', limit);
      framework.setHeader(res, 'x-ratelimit-remaining', remaining);
      framework.setHeader(
        res,
        'x-ratelimit-reset',
        `${Math.ceil((wallTime(this.#clock) + resetOf(tightest)) / 1000)}`,
      );
    }
  }

  /** Where CORS middleware has let the origin in, lets its scripts read the headers too. */
  expose(res: Res): void {
    const framework = this.#framework;
    if (framework.getHeader(res, 'access-control-allow-origin') === undefined) return;
    const present = String(framework.getHeader(res, 'access-control-expose-headers') ?? '');
    if (present.includes(this.exposed)) return;
    framework.setHeader(
      res,
      'access-control-expose-headers',
      present === '' ? this.exposed : `${present}, ${this.exposed}`,
    );
  }

  #labelsOf(rule: Allowance): Labels {
    let labels = this.#labels.get(rule);
    if (labels === undefined || (rule.calendar !== undefined && wallTime(this.#clock) >= labels.until)) {
      labels = this.#label(rule);
      this.#labels.set(rule, labels);
    }
    return labels;
  }

  #label(rule: Allowance): Labels {
    const period = rule.calendar?.periodAt(wallTime(this.#clock));
    const name = quoted(rule.policy.name);
    // Neither the brake nor an outage changes the policy that clients plan by.
    const { limit } = rule.unbraked ?? rule.whole ?? rule;
    const seconds = Math.ceil((period ? period.end - period.start : rule.windowMs) / 1000);
    const span = rule.policy.kind === 'concurrency' ? ';qu="concurrent-requests"' : `;w=${seconds}`;
    // The drafts give one header two forms. The latest wins.
    const item = this.#draft10 ? `${name};q=${limit}${span}` : `${limit}${span}`;
    return { name, limit: String(rule.limit), item, until: period?.end ?? Number.POSITIVE_INFINITY };
  }
}

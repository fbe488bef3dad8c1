import type { Identity } from 'headgate';
import type { TrustProxy } from 'headgate/adapter';
import { compileTrust, isPrivate, parseAddress, walkForwarded } from 'headgate/internal';
import type { Ending, Entry } from '../log/entry.js';
import { type LoggedRoute, matchRoutes } from './routes.js';

/** A logged request, as the limiter is asked about it. */
export interface Question {
  /** When it arrived, in epoch milliseconds. */
  readonly time: number;
  readonly identity: Identity;
  /** Absent where only the app's policies apply. */
  readonly options: { policies: string[] } | undefined;
  readonly ending: Ending;
}

/** What the app knows and a log does not. */
export interface AppSetup {
  readonly routes: readonly LoggedRoute[];
  readonly trustProxy: TrustProxy | undefined;
  readonly ipHeader: string;
}

/** V8 copies a shorter substring. */
const SLICED_FROM = 13;

/** A slice keeps alive all the text that it was cut from, which would be a whole chunk for each stored key. */
function detached(text: string): string {
  return text.length < SLICED_FROM ? text : [text.slice(0, 1), text.slice(1)].join('');
}

/** Finds the identity and the policies that an adapter would have found for a logged request. */
export class Identifier {
  /** The identity fields that at least one request had. */
  readonly seen = new Set<string>(['client', 'ip', 'subnet', 'global']);
  /** Requests whose client is a private address, and those with a forwarded header. */
  private = 0;
  forwarded = 0;
  options = 0;
  readonly #routes: readonly LoggedRoute[];
  readonly #appPolicies: readonly string[];
  readonly #trust: ReturnType<typeof compileTrust> | undefined;
  readonly #isRfc7239: boolean;

  constructor({ routes, trustProxy, ipHeader }: AppSetup, appPolicies: readonly string[]) {
    this.#routes = routes;
    this.#appPolicies = appPolicies;
    this.#trust = trustProxy === undefined ? undefined : compileTrust(trustProxy);
    this.#isRfc7239 = ipHeader === 'forwarded';
  }

  identify(entry: Entry): Question {
    const { time, url, fields, ending } = entry;
    const method = entry.method === 'HEAD' ? 'GET' : entry.method;
    const routes = this.#routes.length > 0 && url ? matchRoutes(this.#routes, entry.method, url) : undefined;
    const route = routes?.[0]?.pattern;
    const identity: Identity = { ip: detached(this.#addressOf(entry)), method, route };
    for (const field in fields) {
      identity[field] = detached(fields[field] as string);
      this.seen.add(field);
    }
    if (method !== undefined) this.seen.add('method');
    if (method === 'OPTIONS') this.options++;
    if (route === undefined) return { time, identity, options: undefined, ending };
    this.seen.add('route');
    const policies = this.#appPolicies.concat(...(routes ?? []).map(({ policies }) => policies));
    return { time, identity, options: { policies }, ending };
  }

  #addressOf({ peer, forwarded }: Entry): string {
    let address = parseAddress(peer);
    if (forwarded !== undefined) {
      this.forwarded++;
      // nginx logs the peer of a Unix socket so.
      if ((address !== undefined || peer === 'unix:') && this.#trust?.([address])) {
        address = walkForwarded(forwarded, this.#isRfc7239, address, this.#trust);
      }
    }
    if (address === undefined ? peer === 'unix:' : isPrivate(address)) this.private++;
    return address?.text ?? peer;
  }
}

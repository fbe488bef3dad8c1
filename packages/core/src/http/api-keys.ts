import { LruMap } from 'toad-cache';
import { vetoes } from '../algorithms/step.js';
import { toMs } from '../config/duration.js';
import { withGetters } from '../identity/fields.js';
import { digest, type Identity, identityError } from '../identity/identity.js';
import type { Core } from '../limiter/core.js';
import { KeySpellings, thirdSpelling } from '../limiter/key-spellings.js';
import { ConsumeCall, SYNCHRONOUS } from '../limiter/request.js';
import type { CompiledPolicy } from '../policy/compile.js';
import { andThen, type MaybePromise } from '../runtime/maybe-promise.js';
import { detach } from '../runtime/text.js';
import { answersTo, type PolicyCheck } from '../store/check.js';
import { guarded } from './guarded.js';
import type { ApiKeyOptions } from './options.js';
import type { HttpRequest } from './visit.js';

/** A longer value is not treated as an API key. The request counts as anonymous, and `verify` is not called. */
const MAX_KEY_LENGTH = 16_384;
const MAX_KNOWN_KEYS = 100_000;
/** A key that `verify` has accepted within this time is not counted against the limit on guessing. */
const KNOWN_MS = 3_600_000;

const GUESSING = {
  name: 'api-key-guessing',
  by: 'ip',
  limit: 60,
  window: '1m',
  count: 'failures',
  onStoreError: 'local',
} as const;

/** What is remembered of a key that `verify` has accepted. It never holds the key. */
interface KnownKey {
  /** What `verify` gave, if that is cached. */
  readonly fields: Identity;
  readonly spellingId: string;
  readonly verifiedAt: number;
  /** Whether it is the same key as the first spelling with its id. It is absent until that has been asked. */
  isRespelled: boolean | undefined;
}

/** Copies fields for the cache, so that a getter or a substring does not keep the request in memory. */
function detachFields(fields: Identity): Identity {
  const copy = Object.entries(fields).map(([name, value]) => [
    name,
    typeof value === 'string' ? detach(value) : value,
  ]);
  return Object.fromEntries(copy);
}

function ownerOf({ user, tenant, client }: Identity): string {
  return [user, tenant, client].join();
}

/** Verifies API keys, and limits the guessing of them. */
export class ApiKeys<Req> {
  readonly #core: Core;
  readonly #verify: (key: string, req: Req) => MaybePromise<Identity | boolean | null | undefined>;
  readonly #header: string;
  readonly #cacheMs: number;
  readonly #guessing: readonly CompiledPolicy[];
  readonly #spellings: KeySpellings;
  /** The keys that `verify` has accepted, by their hashes. */
  readonly #known = new LruMap<KnownKey>(MAX_KNOWN_KEYS);
  /** The pending `verify` calls for unknown keys, by client IP. Each counts as a guess until it succeeds. */
  readonly #underWay = new Map<string, Set<Promise<unknown>>>();

  constructor(core: Core, options: ApiKeyOptions<Req>) {
    this.#core = core;
    this.#verify = guarded((key: string, req: Req) => options.verify(key, req));
    this.#header = options.header?.toLowerCase() ?? 'x-api-key';
    this.#cacheMs = toMs(options.cache ?? 0);
    this.#guessing = [core.registry.builtIn(GUESSING)];
    core.caches.push(this.#known);
    core.keySpellings ??= new KeySpellings(core.store.sync.context.access);
    this.#spellings = core.keySpellings;
  }

  /**
   * Gives the identity fields of the request's API key, or `undefined` if the key is missing or invalid. If the
   * client has guessed too many keys, it marks the request's decision as refused.
   */
  fieldsOf({ req, headers, ip, decision }: HttpRequest<Req, unknown>): MaybePromise<Identity | undefined> {
    const value = headers[this.#header];
    const key = this.#header === 'authorization' ? /^bearer +(\S+)$/i.exec(String(value))?.[1] : value;
    if (typeof key !== 'string' || key === '' || key.length > MAX_KEY_LENGTH) return undefined;
    const hash = digest(key);
    const known = this.#known.get(hash);
    const ageMs = this.#core.clock.now() - (known?.verifiedAt ?? Number.NEGATIVE_INFINITY);
    if (known !== undefined && ageMs < this.#cacheMs)
      return this.#withKey(known.fields, known, key, hash, req);
    if (ageMs < KNOWN_MS) return this.#check(key, hash, req);
    return this.#guess(key, hash, req, new ConsumeCall(SYNCHRONOUS, decision, { ip }, this.#guessing));
  }

  #check(key: string, hash: string, req: Req): MaybePromise<Identity | undefined> {
    return andThen(this.#verify(key, req), (result) => {
      if (!result) {
        this.#known.delete(hash);
        return undefined;
      }
      if (result !== true && (typeof result !== 'object' || Array.isArray(result)))
        throw identityError('the result of apiKey.verify', result, 'identity fields, true, or nothing');
      const fields = result === true ? {} : withGetters(result, this.#core.registry.fieldNames);
      const earlier = this.#known.get(hash);
      const known = {
        fields: this.#cacheMs > 0 ? detachFields(fields) : {},
        spellingId: earlier?.spellingId ?? KeySpellings.idOf(key),
        isRespelled: earlier?.isRespelled,
        verifiedAt: this.#core.clock.now(),
      };
      this.#known.set(hash, known);
      return this.#withKey(fields, known, key, hash, req);
    });
  }

  /** Adds the key to the fields in its canonical spelling, unless `verify` has returned an `apiKey` itself. */
  #withKey(fields: Identity, known: KnownKey, key: string, hash: string, req: Req): MaybePromise<Identity> {
    if (fields.apiKey !== undefined) return { ...fields };
    return andThen(this.#spellings.of(known.spellingId, key, hash, this.#core.clock.now()), (first) => {
      if (first === key) return { ...fields, apiKey: key };
      return andThen(known.isRespelled ?? this.#ignoresCase(key, first, fields, req), (isRespelled) => {
        known.isRespelled = isRespelled;
        const isSame = isRespelled ?? !this.#spellings.isCaseSensitive;
        return { ...fields, apiKey: isSame ? first : key };
      });
    });
  }

  /**
   * Tells two spellings of one key from two keys that look alike. Only a `verify` that ignores case accepts a third
   * spelling, which nobody was given, for the same owner.
   */
  async #ignoresCase(key: string, first: string, fields: Identity, req: Req): Promise<boolean | undefined> {
    const third = thirdSpelling(key, first);
    if (third === undefined) return false;
    try {
      const result = await this.#verify(third, req);
      const isSame =
        Boolean(result) && ownerOf(typeof result === 'object' ? (result ?? {}) : {}) === ownerOf(fields);
      this.#spellings.isCaseSensitive = !isSame;
      return isSame;
    } catch {
      // A `verify` may throw for a key that it does not know, or because its database is down. So earlier answers
      // decide for now, and the question stays open for the next request.
      this.#spellings.isCaseSensitive ??= true;
      return undefined;
    }
  }

  /** Charges an unknown key to the limit on guessing, and verifies it if that limit admits it. */
  #guess(key: string, hash: string, req: Req, call: ConsumeCall): MaybePromise<Identity | undefined> {
    const { engine, store } = this.#core;
    return andThen(answersTo(store, engine.checksFor(call)), (checks): MaybePromise<Identity | undefined> => {
      const charge = checks[0] as PolicyCheck;
      if (!vetoes(charge)) return this.#checkCharged(key, hash, req, charge);
      // Pending `verify` calls may be using up the limit. Those that succeed are refunded, so wait for them.
      const underWay = this.#underWay.get(charge.key);
      if (underWay === undefined) return andThen(engine.conclude(call, checks), () => undefined);
      return Promise.all(underWay).then(() =>
        this.#known.get(hash) ? this.#check(key, hash, req) : this.#guess(key, hash, req, call),
      );
    });
  }

  /** Verifies a key that has been charged as a guess, and refunds the charge unless the key is invalid. */
  #checkCharged(
    key: string,
    hash: string,
    req: Req,
    charge: PolicyCheck,
  ): MaybePromise<Identity | undefined> {
    const refund = (): MaybePromise<unknown> => this.#core.amendments.giveBack(charge, 1);
    let result: MaybePromise<Identity | undefined>;
    try {
      result = this.#check(key, hash, req);
    } catch (error) {
      refund();
      throw error;
    }
    const settled =
      result instanceof Promise ? result.then((fields) => fields && refund(), refund) : result && refund();
    if (settled instanceof Promise) {
      const underWay = this.#underWay.get(charge.key) ?? new Set();
      const ended: Promise<unknown> = settled.then(
        () => underWay.delete(ended) && underWay.size === 0 && this.#underWay.delete(charge.key),
      );
      this.#underWay.set(detach(charge.key), underWay.add(ended));
    }
    return result;
  }
}

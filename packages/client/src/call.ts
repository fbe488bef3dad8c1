import { discard, isStream, snapshot } from './body.js';
import { ClientError } from './client-error.js';
import type { Settings } from './options.js';

/** The first argument of `fetch`. */
export type Input = string | URL | Request;

const IDEMPOTENT_METHODS = new Set(['GET', 'HEAD', 'OPTIONS', 'TRACE', 'PUT', 'DELETE', 'QUERY']);

// Not `instanceof`: a wrapped fetch may bring a Request class of its own.
function isRequest(input: Input): input is Request {
  return typeof input === 'object' && input !== null && 'url' in input;
}

/** The HTTP URL that `input` names, if it does. A wrapped `fetch` may resolve paths against a base of its own. */
export function httpUrlOf(input: Input, isWrapped: boolean): URL | undefined {
  const text = isRequest(input) ? input.url : String(input);
  const ownBase = isWrapped ? 'http://relative.invalid' : undefined;
  const base = globalThis.document?.baseURI ?? globalThis.location?.href ?? ownBase;
  try {
    const url = new URL(text, base);
    return url.protocol === 'http:' || url.protocol === 'https:' ? url : undefined;
  } catch {
    return undefined;
  }
}

/** `fetch` reads inherited fields too, and a Request that is given as `init` has no others. */
function fieldsOf(init: RequestInit): RequestInit {
  const fields: Record<string, unknown> = {};
  for (const name in init) fields[name] = init[name as keyof RequestInit];
  return fields;
}

/** As a header, a promise or `undefined` would be the same text each time, and all calls would pass for one. */
function newKey(makeKey: () => unknown): string {
  const key = makeKey();
  if (typeof key === 'string' && key.trim() !== '') return key;
  // The error below speaks for it, so its own failure must not go unhandled.
  if (key instanceof Promise) key.catch(() => {});
  const given = key instanceof Promise ? 'a promise' : typeof key === 'string' ? 'blank text' : typeof key;
  throw new ClientError(
    'HEADGATE_INVALID_OPTION',
    `createFetch: idempotencyKey must return the key as text, not ${given}.`,
  );
}

/** The arguments of one call to `fetch`, kept so that they can be sent more than once. */
export class Call {
  /** The caller's signal, from `init` or the Request. */
  readonly signal: AbortSignal | undefined;
  /** Whether the body can be sent again. */
  readonly isReplayable: boolean;
  /** Whether the server may get the request twice without harm. */
  readonly isIdempotent: boolean;
  private readonly input: string | Request;
  private readonly init: RequestInit;
  private readonly method: string;
  private readonly headers: Headers;
  /** The Request, if the body is its own: each attempt then sends a clone. */
  private readonly bodySource: Request | undefined;
  private readonly marksRetries: boolean;

  constructor(
    readonly url: URL,
    input: Input,
    init: RequestInit,
    private readonly settings: Settings,
  ) {
    const request = isRequest(input) ? input : undefined;
    this.input = request ?? String(input);
    this.method = String(init.method ?? request?.method ?? 'GET').toUpperCase();
    this.headers = new Headers(init.headers ?? request?.headers);
    this.signal = (init.signal === undefined ? request?.signal : init.signal) ?? undefined;
    // Passing any init beside a Request would reset its referrer.
    const referrer = request && { referrer: request.referrer, referrerPolicy: request.referrerPolicy };
    this.init = { ...referrer, ...fieldsOf(init), signal: this.signal };
    if (init.body) this.init.body = snapshot(init.body);
    // Firefox has no Request.body, so only null proves that there is none.
    this.bodySource = request?.body !== null && (init.body ?? null) === null ? request : undefined;
    this.isReplayable = !isStream(init.body);

    const isIdempotentMethod = IDEMPOTENT_METHODS.has(this.method);
    if (!isIdempotentMethod && settings.idempotencyKey && !this.headers.get('idempotency-key')) {
      this.headers.set('idempotency-key', newKey(settings.idempotencyKey));
    }
    // In no-cors mode a browser drops the key without a word.
    const isKeyed =
      Boolean(this.headers.get('idempotency-key')) && (init.mode ?? request?.mode) !== 'no-cors';
    this.isIdempotent = isIdempotentMethod || isKeyed;

    const isCrossOrigin = globalThis.location !== undefined && globalThis.location.origin !== url.origin;
    this.marksRetries = settings.markRetries === 'auto' ? !isCrossOrigin : settings.markRetries;
  }

  /** Readies one attempt, and returns the function that sends it. Throws if the Request's body was read. */
  prepare(attempt: number): () => Promise<Response> {
    // A plain object, because wrappers of fetch often spread the headers.
    const headers = Object.fromEntries(this.headers);
    if (attempt > 0 && this.marksRetries) headers['retry-attempt'] = String(attempt);
    const input = this.bodySource?.clone() ?? this.input;
    // Called on nothing: a browser's fetch throws if it is called as a method of another object.
    return () => (this.settings.fetch ?? fetch)(input, { ...this.init, headers });
  }

  /** `fetch` rejects with a TypeError for bad arguments and for network errors alike. This tells them apart. */
  isWellFormed(): boolean {
    try {
      const body = (this.init.body ?? null) === null ? null : '';
      return Boolean(new Request(this.url, { ...this.init, method: this.method, body, signal: null }));
    } catch {
      return false;
    }
  }

  /** Drops the copy of the body that was kept for retries. */
  close(): void {
    discard(this.bodySource?.body);
  }
}

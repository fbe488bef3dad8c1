import { growingLru } from 'headgate/internal';
import type { LRUCache } from 'lru-cache';
import { type Ending, Fault, type Reading, toStatus } from './entry.js';
import type { TimeReader } from './time.js';

/** Where to find things in a JSON line. */
export interface JsonLayout {
  /** The header that names the client behind a proxy, in lower case. */
  readonly ipHeader: string;
  /** The path of each identity field, and of any of the request's own facts that is not in its usual place. */
  readonly paths: ReadonlyMap<string, readonly string[]>;
}

type Json = Record<string, unknown>;

const FACTS = ['time', 'ip', 'method', 'url', 'status', 'duration'];
const NOTHING: Json = {};
/** Fastify requests whose end has not been read yet. */
const MAX_OPEN = 100_000;
const MAX_ADDRESS_LENGTH = 255;

function objectOf(value: unknown): Json {
  return typeof value === 'object' && value !== null ? (value as Json) : NOTHING;
}

function textOf(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  // nginx writes '-' or nothing for a variable that is not set.
  return typeof value === 'string' && value !== '' && value !== '-' ? value : undefined;
}

function durationOf(value: unknown): number | undefined {
  const duration = typeof value === 'number' ? value : Number(textOf(value));
  return duration >= 0 && Number.isFinite(duration) ? duration : undefined;
}

function follow(line: Json, path: readonly string[]): unknown {
  let value: unknown = line;
  for (const step of path) value = objectOf(value)[step];
  return value;
}

/** Request ids start again in every process. */
function idOf(line: Json): string {
  return `${textOf(line.hostname)} ${textOf(line.pid)} ${textOf(line.reqId)}`;
}

/** Reads the JSON lines of one log: pino-http's, Fastify's, and flat ones such as nginx writes. */
export class JsonLineReader {
  readonly #layout: JsonLayout;
  readonly #times: TimeReader;
  readonly #identityPaths: readonly (readonly [string, readonly string[]])[];
  readonly #hasOwnFacts: boolean;
  #open: LRUCache<string, Ending> | undefined;

  constructor(layout: JsonLayout, times: TimeReader) {
    this.#layout = layout;
    this.#times = times;
    this.#identityPaths = [...layout.paths].filter(([name]) => !FACTS.includes(name));
    this.#hasOwnFacts = this.#identityPaths.length < layout.paths.size;
  }

  /** `text` starts with `{`. */
  read(text: string): Reading {
    let line: Json;
    try {
      line = JSON.parse(text);
    } catch {
      return Fault.json;
    }
    if (line.req === undefined) {
      if (line.reqId !== undefined && line.res !== undefined) return this.#close(line);
      // A line with a level is a logger's message, unless it also tells of an answer.
      const isMessage = line.level !== undefined && this.#statusOf(line) === undefined;
      return isMessage ? undefined : this.#entry(line);
    }
    if (line.responseTime !== undefined) return this.#entry(line);
    if (line.msg === 'incoming request') return this.#begin(line);
    // What a handler or an error handler logs carries the request too, and is not another one.
    return line.reqId !== undefined || objectOf(line.req).id !== undefined ? undefined : this.#entry(line);
  }

  #begin(line: Json): Reading {
    const entry = this.#entry(line);
    // Bounded by size, since `max` would allocate all its room for each file.
    this.#open ??= growingLru(MAX_OPEN);
    if (typeof entry === 'object') this.#open.set(idOf(line), entry.ending);
    return entry;
  }

  #close(line: Json): undefined {
    const id = idOf(line);
    const ending = line.responseTime === undefined ? undefined : this.#open?.peek(id);
    if (ending === undefined) return;
    this.#open?.delete(id);
    ending.status = this.#statusOf(line);
    ending.durationMs = durationOf(line.responseTime);
  }

  /** The value at the path that the user gave, or else the usual one. */
  #fact(line: Json, name: string, usual: unknown): unknown {
    const path = this.#hasOwnFacts ? this.#layout.paths.get(name) : undefined;
    return path === undefined ? usual : follow(line, path);
  }

  #statusOf(line: Json): number | undefined {
    if (line.msg === 'request aborted') return undefined;
    return toStatus(
      this.#fact(line, 'status', objectOf(line.res).statusCode ?? line.status ?? line.statusCode),
    );
  }

  #entry(line: Json): Reading {
    const req = objectOf(line.req);
    const logged = this.#times.read(
      this.#fact(
        line,
        'time',
        line.time ?? line.timestamp ?? line['@timestamp'] ?? line.time_iso8601 ?? line.time_local,
      ),
    );
    if (Number.isNaN(logged)) return Fault.time;
    const peer = textOf(
      this.#fact(
        line,
        'ip',
        req.remoteAddress ?? req.ip ?? line.ip ?? line.remoteAddress ?? line.remote_addr,
      ),
    );
    if (peer === undefined || peer.length > MAX_ADDRESS_LENGTH) return Fault.address;
    const durationMs = durationOf(this.#fact(line, 'duration', line.responseTime));
    // A line that knows the duration was written at the end, and the limiter decides at the start.
    const time = Math.round(logged - (durationMs ?? 0));
    if (time <= 0) return Fault.time;
    return {
      time,
      peer,
      forwarded: textOf(objectOf(req.headers)[this.#layout.ipHeader] ?? line.http_x_forwarded_for),
      method: textOf(this.#fact(line, 'method', req.method ?? line.method ?? line.request_method)),
      url: textOf(this.#fact(line, 'url', req.url ?? line.url ?? line.path ?? line.request_uri)),
      fields: this.#fieldsOf(line),
      ending: { status: this.#statusOf(line), durationMs },
    };
  }

  #fieldsOf(line: Json): Record<string, string> | undefined {
    let fields: Record<string, string> | undefined;
    for (const [name, path] of this.#identityPaths) {
      const value = textOf(follow(line, path));
      if (value === undefined) continue;
      fields ??= {};
      fields[name] = value;
    }
    return fields;
  }
}

import { fieldError, quote } from '../config/errors.js';
import type { CompiledPolicy } from '../policy/compile.js';
import type { Reason, StoreKey } from '../policy/key-space.js';
import { detach } from '../runtime/text.js';
import type { PolicyCheck } from '../store/check.js';
import type { Log } from './log.js';

/** One client of one policy. API keys, sessions and long values appear only as hashes. */
export interface Client {
  /** The policy's name. */
  policy: string;
  /** What the policy counts this client under. */
  key: string;
  /** The fields behind the key. `usage`, `reset`, `ban`, `unban` and `override` accept them as they are. */
  identity: Record<string, string>;
}

/** The client behind one of a policy's keys, in a form that is safe to show and to keep. */
export function clientAt(policy: CompiledPolicy, { space, key }: StoreKey): Client {
  const kept = { space, key: detach(key) };
  return { policy: policy.name, key: kept.key, identity: policy.keys.identityAt(kept) };
}

/** The client that a check is about. */
export function clientOf(check: PolicyCheck): Client {
  return clientAt(check.rule.policy, check);
}

/** A request was refused or, for `shadowed`, would have been. Overload, `block` and a banned range have no client. */
export interface RefusalEvent extends Partial<Client> {
  /** Why it was, or would have been, refused. */
  reason: Reason;
  /** How long the client has to wait. It is absent if waiting would not help. */
  retryAfterMs: number | undefined;
  /** Whether the store was down. */
  degraded: boolean;
}

/** A client has reached one of its policy's `warnAt`. */
export interface WarningEvent extends Client {
  /** The share of the limit that was reached, as `warnAt` gives it. */
  threshold: number;
  /** Units spent in this period or window. */
  used: number;
  /** The limit that applies to this client. */
  limit: number;
  /** The units that are left. */
  remaining: number;
  /** The time until more are available. */
  resetMs: number;
}

/** A client that is locked out of one policy. A range that is locked out of all of them has the policy `'*'`. */
export interface Ban extends Client {
  /** What the operator gave, or what the client did. */
  reason: string;
  /** How long the ban is, in all. */
  forMs: number;
  /** When it ends, in epoch milliseconds. */
  until: number;
}

/** Traffic that stands out. Its requests get `risk: 'high'`. */
export interface Anomaly {
  /** It is the same on all instances, such as `network:192.0.2.0/24`. */
  id: string;
  /**
   * - `'share'`: it has `share` of all recent requests, and usually has `baseline`.
   * - `'failures'`: `share` of its answers are 401, 403 or 404, against `baseline` of other clients' answers.
   * - `'reputation'`: it was banned or often refused. `share` is the part of its recent record that is against it.
   */
  kind: 'share' | 'failures' | 'reputation';
  /** What stood out: one of `userAgent`, `subnet`, `ip`, `user`, `client` or a hashed `apiKey`. `trust` takes it. */
  identity: Record<string, string>;
  /** The measure now, from 0 to 1. */
  share: number;
  /** The measure that is usual. */
  baseline: number;
  /** About how many different addresses it has come from. */
  addresses: number;
  /** When it was first noticed, in epoch milliseconds. */
  since: number;
}

/** Units of a quota or a balance that were served during an outage, and that the store has not counted. */
export interface UnbilledEvent extends Client {
  /** How many units to bill by hand. They are negative for a refund. */
  units: number;
  /** It is false where the call was on its way when the store failed, and so may have been counted. */
  certain: boolean;
}

/** An operator has changed something: here or, for `'sync'`, on another instance. */
export interface ChangeEvent {
  /** What was done. */
  action: 'reload' | 'override' | 'revoke' | 'sync' | 'reset' | 'ban' | 'unban' | 'grant' | 'trust';
  /** The policies that it touched. */
  policies: string[];
  /** The client, where it concerns one. */
  identity?: Record<string, string>;
  /** The id of the override or the grant. */
  id?: string;
  /** The credit that a grant has added. */
  units?: number;
  /** An override's limit. */
  limit?: number;
  /** An override's factor. */
  factor?: number;
  /** When the override, ban or trust ends, in epoch milliseconds. */
  until?: number;
  /** Who is responsible for an override. */
  owner?: string;
  /** Why an override or a ban was made. */
  reason?: string;
}

/** One call to a shared store, or one request's wait in a queue, has ended. */
export type TimingEvent =
  | { of: 'store'; durationMs: number; failed: boolean }
  | { of: 'queue'; durationMs: number; policy: string; admitted: boolean };

/** What `limiter.on` can listen to. */
export interface LimiterEvents {
  /** A request was refused. */
  refused: RefusalEvent;
  /** A shadow policy would have refused a request. */
  shadowed: RefusalEvent & Client;
  /** A client reached `warnAt`. One instance emits it, once, until the threshold is armed again. */
  warning: WarningEvent;
  /** A ban began, on this instance. */
  banned: Ban;
  /** Detection has found traffic that stands out. */
  anomaly: Anomaly;
  /** The store failed, and `onStoreError` decides from now on. */
  degraded: { error: Error };
  /** The store is back. */
  recovered: { outageMs: number };
  /** Units of a quota can no longer reach the store. */
  unbilled: UnbilledEvent;
  /** Policies, overrides, bans or usage were changed by an operator. */
  changed: ChangeEvent;
  /** For metrics: how long the store or a queue took. */
  timing: TimingEvent;
}

export type EventName = keyof LimiterEvents;
export type Listener<Name extends EventName> = (event: LimiterEvents[Name]) => unknown;

/** Passes events to the listeners and the log. An error in either never fails a request. */
export class Events {
  readonly #log: Log;
  /** Each array is replaced and never changed in place, so that a listener may remove itself while it runs. */
  readonly #listeners: { [Name in EventName]: readonly Listener<Name>[] } = {
    refused: [],
    shadowed: [],
    warning: [],
    banned: [],
    anomaly: [],
    degraded: [],
    recovered: [],
    unbilled: [],
    changed: [],
    timing: [],
  };

  constructor(log: Log) {
    this.#log = log;
  }

  on<Name extends EventName>(name: Name, listener: Listener<Name>): void {
    const listeners = this.#listenersOf(name);
    if (typeof listener !== 'function') {
      throw fieldError('HEADGATE_INVALID_OPTION', 'listener', `is ${quote(listener)}. Give a function.`);
    }
    this.#replace(name, [...listeners, listener]);
  }

  off<Name extends EventName>(name: Name, listener: Listener<Name>): void {
    this.#replace(
      name,
      this.#listenersOf(name).filter((other) => other !== listener),
    );
  }

  /** Whether there is a logger or a `refused` listener. If not, callers skip `emit`, which matters in a flood. */
  get reportsRefusals(): boolean {
    return this.#listeners.refused.length > 0 || this.#log.hasLogger;
  }

  /** Whether there is a `timing` listener. The log never takes these events. */
  get reportsTimings(): boolean {
    return this.#listeners.timing.length > 0;
  }

  /** Emits an event. `describe` builds it, and is called only if it will be logged or has a listener. */
  emit<Name extends EventName>(name: Name, describe: () => LimiterEvents[Name]): void {
    const listeners = this.#listeners[name];
    const logged = this.#log.admits(name);
    if (listeners.length === 0 && !logged) return;
    const event = describe();
    if (logged) this.#log.event(name, event);
    const failed = (error: unknown): void =>
      this.#log.problem('HEADGATE_LISTENER_FAILED', `A '${name}' listener threw.`, error);
    for (const listener of listeners) {
      try {
        const result = listener(event);
        if (result instanceof Promise) result.catch(failed);
      } catch (error) {
        failed(error);
      }
    }
  }

  #listenersOf<Name extends EventName>(name: Name): readonly Listener<Name>[] {
    if (Object.hasOwn(this.#listeners, name)) return this.#listeners[name];
    const known = Object.keys(this.#listeners).join(', ');
    throw fieldError('HEADGATE_INVALID_OPTION', 'event', `is ${quote(name)}. The events are: ${known}.`);
  }

  #replace<Name extends EventName>(name: Name, listeners: readonly Listener<Name>[]): void {
    (this.#listeners as Record<Name, readonly Listener<Name>[]>)[name] = listeners;
  }
}

import type { Rule } from '../algorithms/algorithm.js';

/** What sort of thing a key stands for. Metrics go by this, never by the key. */
export type KeyKind = 'ip' | 'account' | 'global';

/** Why a request was refused. */
export type Reason =
  'rate' | 'quota' | 'concurrency' | 'queue' | 'cost' | 'banned' | 'blocked' | 'overload' | 'store';

/**
 * The keys of one policy that come from one field. User `1.2.3.4` and that IP are in different spaces, so
 * a key needs no prefix: looking up a string that was just concatenated is slow.
 */
export class KeySpace {
  /** Unique in a store, and part of the stored format. It has exactly one colon. */
  readonly id: string;
  readonly policy: string;
  /** Stands for the field or fields. */
  readonly tag: string;
  readonly kind: KeyKind;
  /** For a store to keep what it has worked out about this space. */
  memo: unknown = undefined;
  /** The policy that was last loaded to count here. */
  owner: Pick<Rule, 'windowMs' | 'calendar'> | undefined = undefined;

  admitted = 0;
  readonly refused = new Map<Reason, number>();
  readonly shadowed = new Map<Reason, number>();

  constructor(id: string, policy: string, tag: string, kind: KeyKind) {
    this.id = id;
    this.policy = policy;
    this.tag = tag;
    this.kind = kind;
  }
}

/** A limiter's key spaces. They outlive a reload, and so does all that is kept by space. */
export class KeySpaces implements Iterable<KeySpace> {
  readonly #byId = new Map<string, KeySpace>();

  /** `counters` names the policy in the store. `family` is a letter for the layout of its state. */
  get(policy: string, counters: string, family: string, tag: string, kind: KeyKind): KeySpace {
    const id = `${counters}:${family}${tag}`;
    let space = this.#byId.get(id);
    if (space === undefined) {
      space = new KeySpace(id, policy, tag, kind);
      this.#byId.set(id, space);
    }
    return space;
  }

  [Symbol.iterator](): Iterator<KeySpace> {
    return this.#byId.values();
  }
}

/** A key and its space as one text. Too slow for the request's path. */
export function idOf({ space, key }: { space: KeySpace; key: string }): string {
  return `${space.id}:${key}`;
}

/** Values by space and key. */
export class KeyedMap<Value> {
  readonly #spaces = new Map<KeySpace, Map<string, Value>>();
  size = 0;

  get(at: { space: KeySpace; key: string }): Value | undefined {
    return this.#spaces.get(at.space)?.get(at.key);
  }

  /** For a key that has no value yet. */
  add(at: { space: KeySpace; key: string }, value: Value): void {
    const values = this.#spaces.get(at.space) ?? new Map<string, Value>();
    this.#spaces.set(at.space, values.set(at.key, value));
    this.size++;
  }

  delete(at: { space: KeySpace; key: string }): void {
    if (this.#spaces.get(at.space)?.delete(at.key)) this.size--;
  }

  values(): Value[] {
    return [...this.#spaces.values()].flatMap((values) => [...values.values()]);
  }
}

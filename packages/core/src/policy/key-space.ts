import type { Rule } from '../algorithms/algorithm.js';

/** What sort of thing a key stands for. Metrics are labelled with this, and never with the key. */
export type KeyKind = 'ip' | 'account' | 'global';

/** Why a request was refused. */
export type Reason =
  'rate' | 'quota' | 'concurrency' | 'queue' | 'cost' | 'banned' | 'blocked' | 'overload' | 'store';

/** A key in its space. */
export interface StoreKey {
  space: KeySpace;
  key: string;
}

/**
 * The keys of one policy that come from one identity field. The user `1.2.3.4` and that IP are in different
 * spaces, so a key needs no prefix. That matters because looking up a string that was just concatenated is slow.
 */
export class KeySpace {
  /** Identifies the space in a store. It has exactly one colon, and is part of the stored format. */
  readonly id: string;
  readonly policy: string;
  /** A short code for the identity field or fields that the keys come from. */
  readonly tag: string;
  readonly kind: KeyKind;
  /** The window of the policy that currently uses this space. A reload may change it. */
  window: Pick<Rule, 'windowMs' | 'calendar'> | undefined = undefined;
  /** When a reload last made that window longer, on the limiter's clock. */
  lengthenedAt = Number.NEGATIVE_INFINITY;

  admitted = 0;
  readonly refused = new Map<Reason, number>();
  readonly shadowed = new Map<Reason, number>();

  constructor(id: string, policy: string, tag: string, kind: KeyKind) {
    this.id = id;
    this.policy = policy;
    this.tag = tag;
    this.kind = kind;
  }

  setWindow(window: Pick<Rule, 'windowMs' | 'calendar'>, now: number): void {
    if (window.windowMs > (this.window?.windowMs ?? Number.POSITIVE_INFINITY)) this.lengthenedAt = now;
    this.window = window;
  }
}

/** A limiter's key spaces. A space and its counts outlive a reload that keeps its policy. */
export class KeySpaces implements Iterable<KeySpace> {
  readonly #spaces = new Map<string, KeySpace>();

  /** `storedName` names the policy in the store. `family` is the letter for the layout of its state. */
  get(policy: string, storedName: string, family: string, tag: string, kind: KeyKind): KeySpace {
    const id = `${storedName}:${family}${tag}`;
    // In a worker, an unnamed policy keeps its id when a reload changes the name that it is shown under.
    const place = `${id} ${policy}`;
    let space = this.#spaces.get(place);
    if (space === undefined) {
      space = new KeySpace(id, policy, tag, kind);
      this.#spaces.set(place, space);
    }
    return space;
  }

  /** Forgets the spaces of policies that no longer exist. */
  keepOnly(exists: (policy: string) => boolean): void {
    for (const [place, { policy }] of this.#spaces) if (!exists(policy)) this.#spaces.delete(place);
  }

  [Symbol.iterator](): Iterator<KeySpace> {
    return this.#spaces.values();
  }
}

import type { Ban, HotKey, Override, PolicyDescription, Stats, Usage } from 'headgate';

/** A client's identity fields. */
export type Fields = Record<string, string>;

/** How many requests a policy has decided each way. */
export interface Totals {
  admitted: number;
  refused: number;
  shadowed: number;
}

export type PolicyRow = Stats['policies'][number] & Totals;

/** One instance's figures. Making it asks nothing of the store. */
export interface Overview {
  /** `id` tells apart processes that have the same name, as after a container's restart. */
  instance: { id: string; name: string };
  /** Epoch milliseconds on the instance's monotonic clock. */
  time: number;
  policies: PolicyRow[];
  /** Refusals that no policy decides: overload and blocked addresses. */
  turnedAway: number;
  store: Stats['store'];
  shed: Stats['shed'];
  hotKeys: HotKey[];
}

/** The newest entries of a list that may be long, and its whole length. */
export interface Excerpt<Item> {
  items: Item[];
  total: number;
}

export interface Standing {
  usage: Usage[];
  bans: Ban[];
  overrides: Override[];
}

/** What each call of the JSON API answers. */
export interface Answers {
  overview: Overview;
  policies: PolicyDescription[];
  overrides: Excerpt<Override>;
  bans: Excerpt<Ban>;
  lookup: Standing;
  reset: { reset: true };
  unban: { unbanned: boolean };
  override: { id: string };
  revoke: { revoked: boolean };
}

/** The body of every answer that is not a success. */
export interface Failure {
  code: string;
  message: string;
}

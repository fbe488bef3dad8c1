/** A `Map` rehashes all at once, which takes over 100 ms at a million keys. So a large table is many. */
const SHARDS = 64;
const SPLIT_AT = 32_768;

function shardOf(key: string): number {
  let hash = 0;
  for (let at = 0; at < key.length; at++) hash = (Math.imul(hash, 31) + key.charCodeAt(at)) | 0;
  return Math.imul(hash, 0x9e3779b1) >>> 26;
}

/** Finds the slots of one key space. */
export class Table {
  readonly owner: object;
  readonly number: number;
  /** Whether its times are the calendar's, not the monotonic clock's. */
  readonly onWallTime: boolean;
  #whole: Map<string, number> | undefined = new Map();
  #shards: Map<string, number>[] = [];

  constructor(owner: object, number: number, onWallTime: boolean) {
    this.owner = owner;
    this.number = number;
    this.onWallTime = onWallTime;
  }

  /** The map that has, or would have, this key. */
  mapOf(key: string): Map<string, number> {
    return this.#whole ?? (this.#shards[shardOf(key)] as Map<string, number>);
  }

  add(key: string, slot: number): void {
    this.mapOf(key).set(key, slot);
    const whole = this.#whole;
    if (whole === undefined || whole.size < SPLIT_AT) return;
    this.#whole = undefined;
    this.#shards = Array.from({ length: SHARDS }, () => new Map());
    for (const [key, slot] of whole) this.mapOf(key).set(key, slot);
  }
}

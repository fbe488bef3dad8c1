import { hash } from 'node:crypto';

/*
 * A row's id is its space, a blank, and its key. Both are escaped to printable ASCII, so that any database keeps them
 * whole in any encoding, even with a NUL or a lone surrogate in them.
 */

/** An escaped space or key that is longer than this is replaced by its hash, so that every id fits an index. */
const MAX_PART_LENGTH = 250;
/** Begins a hash. Escaping never gives these two characters in a row. */
const HASH_MARK = '%#';
const UNSAFE_IN_NAME = /[^!-$&-~]/g;
const SAFE_NAME = /^[!-$&-~]*$/;
const UNSAFE_IN_TEXT = /[^ -$&-~]/g;

const escapeUnit = (unit: string): string => `%${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Writes `%` and every code unit that is not printable ASCII as `%` and four hexadecimal digits. */
export function escapeText(text: string): string {
  return text.replace(UNSAFE_IN_TEXT, escapeUnit);
}

export function unescapeText(text: string): string {
  return text.replace(/%([0-9a-f]{4})/g, (_, digits) => String.fromCharCode(Number.parseInt(digits, 16)));
}

function shorten(part: string): string {
  return part.length > MAX_PART_LENGTH ? HASH_MARK + hash('sha256', part, 'base64url') : part;
}

/** Whether this is the row of a `by: 'global'` policy, whose one key is `*`. */
export function isGlobalId(id: string): boolean {
  return id.endsWith(' *');
}

/** Where a key is stored. */
export interface RowAddress {
  readonly id: string;
  /** What the row's value begins with. It is the whole key and a blank if the id has only its hash, and else empty. */
  readonly valuePrefix: string;
}

/** The ids of the rows of one space. */
export class RowSpace {
  /** Every id of the space begins with this. */
  readonly start: string;
  /** Every id of the space sorts below this. */
  readonly end: string;

  constructor(name: string) {
    const part = shorten(name.replace(UNSAFE_IN_NAME, escapeUnit));
    this.start = `${part} `;
    this.end = `${part}!`;
  }

  /** A text that sorts below every id of the space, even that of the empty key, and above those of other spaces. */
  get beforeStart(): string {
    return this.start.slice(0, -1);
  }

  addressOf(key: string): RowAddress {
    // Most keys need no escaping, and a test for that takes a third of the time of a replacement.
    if (key.length <= MAX_PART_LENGTH && SAFE_NAME.test(key))
      return { id: this.start + key, valuePrefix: '' };
    const escaped = key.replace(UNSAFE_IN_NAME, escapeUnit);
    const part = shorten(escaped);
    return { id: this.start + part, valuePrefix: part === escaped ? '' : `${escaped} ` };
  }

  /** Gives the key of one of the space's rows, and its value without the prefix. */
  read(id: string, value: string): [key: string, text: string] {
    const part = id.slice(this.start.length);
    if (!part.startsWith(HASH_MARK)) return [unescapeText(part), value];
    const blank = value.indexOf(' ');
    return [unescapeText(value.slice(0, blank)), value.slice(blank + 1)];
  }
}

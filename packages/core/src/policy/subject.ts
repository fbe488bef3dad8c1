import { HeadgateError } from '../base/errors.js';
import { networkOf, parseAddress } from '../identity/address.js';
import { digest, type Identity, isDigest, plainKey, textOf } from '../identity/identity.js';
import type { KeyKind, KeySpace } from './key-space.js';

/** A key in its space. */
export interface Place {
  space: KeySpace;
  key: string;
}

/** An adapter may set this after the policies have been compiled. */
export interface Addressing {
  ipv6Subnet: number;
}

/** One field that a key can come from. */
interface Source {
  readonly field: string;
  readonly tag: string;
  readonly kind: KeyKind;
  readonly read: (identity: Identity) => unknown;
  readonly toKey: (text: string) => string;
}

const SUBNET_LENGTH = 48;

function ipKey(text: string, length: number): string {
  const address = text.includes(':') ? parseAddress(text) : undefined;
  if (address === undefined) return plainKey(text);
  return address.version === 4 ? address.text : networkOf(address, length);
}

function subnetKey(text: string): string {
  const address = parseAddress(text);
  return address === undefined ? plainKey(text) : networkOf(address, SUBNET_LENGTH);
}

/** Where a `by` field is looked for, in order. Tags are part of the stored format. */
function sourcesOf(field: string, addressing: Addressing): Source[] {
  const account = (name: string, tag: string, read: Source['read']): Source => {
    const secret = name === 'apiKey' || name === 'session';
    return { field: name, tag, kind: 'account', read, toKey: secret ? digest : plainKey };
  };
  // Each built-in field has a reader of its own, since `identity[field]` is several times slower.
  const apiKey = account('apiKey', 'k', (identity) => identity.apiKey);
  const user = account('user', 'u', (identity) => identity.user);
  const toKey = (text: string): string => ipKey(text, addressing.ipv6Subnet);
  const ip: Source = { field: 'ip', tag: 'i', kind: 'ip', read: (identity) => identity.ip, toKey };
  switch (field) {
    case 'client':
      return [account(field, 'c', (identity) => identity.client), apiKey, user, ip];
    case 'apiKey':
      return [apiKey];
    case 'user':
      return [user];
    case 'ip':
      return [ip];
    case 'subnet':
      return [
        { field, tag: 's', kind: 'ip', read: (identity) => identity.subnet ?? identity.ip, toKey: subnetKey },
      ];
    case 'global':
      return [{ field, tag: 'g', kind: 'global', read: () => '*', toKey: plainKey }];
    default: {
      const custom = account(field, `.${field}`, (identity) => identity[field]);
      return [field === 'route' || field === 'method' ? { ...custom, kind: 'global' } : custom];
    }
  }
}

/** One of a policy's `by` fields. */
interface Part {
  /** The field itself, then the IP that stands in for it. */
  readonly sources: readonly Source[];
  /** How many of those are the field itself. */
  readonly own: number;
}

type Found = readonly [source: Source, key: string];

/** Who a policy counts: turns an identity into a key. */
export class Subject {
  readonly fields: readonly string[];
  /** Whether all clients share one key. */
  readonly isGlobal: boolean;
  readonly #policy: string;
  readonly #parts: readonly Part[];
  /** One for each source of a single field, or one for all keys of several fields. */
  readonly #spaces: readonly KeySpace[];

  constructor(
    policy: string,
    fields: readonly string[],
    addressing: Addressing,
    spaceFor: (tag: string, kind: KeyKind) => KeySpace,
  ) {
    this.fields = fields;
    this.isGlobal = fields[0] === 'global';
    this.#policy = policy;
    this.#parts = fields.map((field) => {
      const own = sourcesOf(field, addressing);
      const complete = own.some(({ kind, tag }) => kind === 'ip' || tag === 'g');
      return { sources: complete ? own : [...own, ...sourcesOf('ip', addressing)], own: own.length };
    });
    const leading = this.#parts.map(({ sources }) => sources[0] as Source);
    const kind = (['account', 'ip'] as const).find((kind) => leading.some((source) => source.kind === kind));
    this.#spaces =
      fields.length === 1
        ? (this.#parts[0] as Part).sources.map((source) => spaceFor(source.tag, source.kind))
        : [spaceFor(`.${fields.join('+')}`, kind ?? 'global')];
  }

  /** Writes the identity's space and key into `place`, so that a request allocates nothing here. */
  locate(identity: Identity, place: Place): void {
    if (this.#parts.length === 1) {
      const { sources } = this.#parts[0] as Part;
      for (let at = 0; at < sources.length; at++) {
        const source = sources[at] as Source;
        const text = textOf(source.read(identity), source.field);
        if (text === undefined) continue;
        place.space = this.#spaces[at] as KeySpace;
        place.key = source.toKey(text);
        return;
      }
    }
    const found = this.#find(identity, 'request');
    if (found === undefined) {
      const problem = `Policy '${this.#policy}' counts by ${this.fields.join(' and ')}, which the identity lacks`;
      throw new HeadgateError('HEADGATE_NO_IDENTITY', `${problem}, and it has no \`ip\` to fall back on.`);
    }
    place.space = this.#spaces[0] as KeySpace;
    place.key = joinKeys(found);
  }

  has(space: KeySpace): boolean {
    return this.#spaces.includes(space);
  }

  /** For operators: the place where every field is given. A hashed value may be given as it is shown. */
  locateExactly(identity: Identity): Place | undefined {
    const found = this.#find(identity, 'operator');
    if (found === undefined) return undefined;
    if (found.length > 1) return { space: this.#spaces[0] as KeySpace, key: joinKeys(found) };
    const [source, key] = found[0] as Found;
    return { space: this.#spaces[(this.#parts[0] as Part).sources.indexOf(source)] as KeySpace, key };
  }

  /** The fields that make up the identity's key, as they are stored: secrets and long values hashed. */
  show(identity: Identity, asker: 'request' | 'operator'): Record<string, string> {
    const found = (this.#find(identity, asker) ?? []).filter(([source]) => source.tag !== 'g');
    return Object.fromEntries(found.map(([source, key]) => [source.field, key]));
  }

  #find(identity: Identity, asker: 'request' | 'operator'): Found[] | undefined {
    const found: Found[] = [];
    nextPart: for (const { sources, own } of this.#parts) {
      for (let at = 0; at < (asker === 'request' ? sources.length : own); at++) {
        const source = sources[at] as Source;
        const text = textOf(source.read(identity), source.field);
        if (text === undefined) continue;
        found.push([source, asker === 'operator' && isDigest(text) ? text : source.toKey(text)]);
        continue nextPart;
      }
      return undefined;
    }
    return found;
  }
}

/** Each value comes with its source and length, so that `a:b` + `c` is not `a` + `b:c`. */
function joinKeys(found: readonly Found[]): string {
  return found.map(([source, key]) => `${source.tag[0]}${key.length}:${key}`).join('');
}

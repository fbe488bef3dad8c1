import { type Address, networkOf, parseAddressOrCidr } from '../identity/address.js';
import { SUBNET_LENGTH } from '../identity/address-key.js';
import { detach } from '../runtime/text.js';

/** What a finding is about. Exactly one field is set. */
export interface Subject {
  /** An IPv4 /24 or an IPv6 /48, as CIDR text. */
  network?: string;
  /** An IPv4 address, or the CIDR text of an IPv6 client's subnet. */
  ip?: string;
  /** The first 256 characters of a user agent. It is empty for requests that have none. */
  agent?: string;
  /** A verified account, as `accountOf` names it. */
  account?: string;
}

export type Field = keyof Subject;

/** Who sent a request. The agent is untrusted, and may have any length. */
export interface Visitor {
  address: Address | undefined;
  agent: string | undefined;
  /** A verified user or key, as `accountOf` names it, in at most 65 characters. */
  account: string | undefined;
  /** Its keys are kept here from when the request is judged, so that counting its answer hashes nothing. */
  ip: number;
  network: number;
  /** The key of the account if there is one, and else that of the address. */
  client: number;
  /** The seed that made those keys. A limiter that is cleared takes a new one. */
  seed: number | undefined;
}

const AGENT_LENGTH = 256;
/** The key of an address, a network or a client that a request does not have, and of an empty slot in the tables. */
export const NOBODY = 0;
/** This bit is set in the keys of networks, and in no others. */
export const NETWORK_BIT = 1 << 31;
/** This bit is set in the keys of accounts, and in no others. */
export const ACCOUNT_BIT = 1 << 30;

export function newVisitor(address: Address | undefined, agent?: string, account?: string): Visitor {
  return { address, agent, account, ip: NOBODY, network: NOBODY, client: NOBODY, seed: undefined };
}

/** Folds 32 bits into a hash. */
function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Spreads a hash over the bits of a key. It is never `NOBODY`, and leaves `NETWORK_BIT` and `ACCOUNT_BIT` unset. */
function finish(hash: number): number {
  return mix(mix(hash, 0), 0) & (ACCOUNT_BIT - 1) || 1;
}

function hashOf(text: string, seed: number): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

/** Hashes the first bits of an IPv6 address. */
function hashOfPrefix(address: Address & { version: 6 }, length: number, seed: number): number {
  if (length > 64) return hashOf(networkOf(address, length), seed);
  const hash = mix(seed, address.high >>> Math.max(0, 32 - length));
  return length > 32 ? mix(hash, address.low >>> (64 - length)) : hash;
}

/** Returns 16 hexadecimal digits that are the same in every process. */
function digestOf(text: string): string {
  return [0x243f6a88, 0x13198a2e]
    .map((seed) => (mix(mix(hashOf(text, seed), 0), 0) >>> 0).toString(16).padStart(8, '0'))
    .join('');
}

export function cutAgent(agent = ''): string {
  return detach(agent.slice(0, AGENT_LENGTH));
}

export function idOf({ network, ip, agent, account = '' }: Subject): string {
  if (network !== undefined) return `network:${network}`;
  if (ip !== undefined) return `ip:${ip}`;
  return agent === undefined ? `account:${digestOf(account)}` : `agent:${digestOf(agent)}`;
}

/**
 * Turns agents, addresses, networks and accounts into 32-bit keys, so that counting a request keeps no text. The seed
 * is random, so that a client cannot choose values that fall into the same place as somebody else's.
 */
export class Keys {
  readonly #ipv6Subnet: number;
  readonly #seed = (Math.random() * 2 ** 32) | 0;
  readonly #bytes = Buffer.alloc(AGENT_LENGTH);
  readonly #words = new Int32Array(this.#bytes.buffer);

  constructor(ipv6Subnet: number) {
    this.#ipv6Subnet = ipv6Subnet;
  }

  /** Gives a visitor its keys. */
  assign(visitor: Visitor): Visitor {
    const { address, account } = visitor;
    const seed = this.#seed;
    visitor.seed = seed;
    if (address?.version === 4) {
      visitor.ip = finish(mix(mix(seed, 1), address.value));
      visitor.network = finish(mix(mix(seed, 2), address.value >>> 8)) | NETWORK_BIT;
    } else if (address !== undefined) {
      visitor.ip = finish(hashOfPrefix(address, this.#ipv6Subnet, mix(seed, 3)));
      visitor.network = finish(hashOfPrefix(address, SUBNET_LENGTH, mix(seed, 4))) | NETWORK_BIT;
    }
    visitor.client = account === undefined ? visitor.ip : finish(hashOf(account, seed)) | ACCOUNT_BIT;
    return visitor;
  }

  /** Gives a visitor its keys, unless it has them already. */
  ensure(visitor: Visitor): Visitor {
    return visitor.seed === this.#seed ? visitor : this.assign(visitor);
  }

  /** Copying the text into bytes and hashing four at a time is faster than reading its characters one by one. */
  agent(agent = ''): number {
    const length = this.#bytes.write(agent, 'latin1');
    let hash = mix(~this.#seed, length);
    for (let at = 0; at < length >> 2; at++) hash = mix(hash, this.#words[at] as number);
    for (let at = length & ~3; at < length; at++) hash = mix(hash, this.#bytes[at] as number);
    return finish(hash);
  }

  /** Returns the key of a finding's subject, or `NOBODY` if it names nothing that can be read. */
  of({ network, ip, agent, account }: Subject): number {
    if (agent !== undefined) return this.agent(agent);
    const address = parseAddressOrCidr(network ?? ip ?? '');
    const keys = this.assign(newVisitor(address, agent, account));
    return network === undefined ? keys.client : keys.network;
  }

  /** Names one field of a visitor, who must have that field. */
  subject(field: Field, visitor: Visitor): Subject {
    if (field === 'agent') return { agent: cutAgent(visitor.agent) };
    if (field === 'account') return { account: detach(visitor.account as string) };
    const address = visitor.address as Address;
    if (field === 'network') return { network: detach(networkOf(address, SUBNET_LENGTH)) };
    return { ip: detach(address.version === 4 ? address.text : networkOf(address, this.#ipv6Subnet)) };
  }
}

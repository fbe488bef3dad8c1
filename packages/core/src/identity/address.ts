import { FifoMap } from 'toad-cache';
import { isIPv6 } from '../runtime/platform.js';
import { detach } from '../runtime/text.js';
import { canonicalIPv6, textOfIPv6, valueOfIPv6 } from './ipv6.js';
import { isPrivateIPv4 } from './private-ranges.js';

/** An IP address, however it was spelled. */
export type Address =
  | { readonly version: 4; readonly text: string; readonly value: number }
  | ({ readonly version: 6; readonly text: string; readonly value: bigint } & Prefix & Subnets);

/** The first 64 bits of an IPv6 address as two 32-bit integers, for hashing. Taking them from a `bigint` is slow. */
interface Prefix {
  readonly high: number;
  readonly low: number;
}

/**
 * Caches the last two subnets that were worked out for an address, with their prefix lengths. They are plain fields
 * because reading them from an array would cost three more cache misses.
 */
interface Subnets {
  length: number;
  subnet: string;
  otherLength: number;
  otherSubnet: string;
}

/** The longest spelling of an address, with brackets, zone and port, is shorter than this. */
const MAX_LENGTH = 80;
const DOT = 46;
const ZERO = 48;
const COLON = 58;
/** The first 96 bits of `::ffff:0:0` and of `64:ff9b::`. */
const MAPPED = 0xffffn;
const NAT64 = 0x64ff9bn << 64n;
/** The prefix of every IPv4 peer's address on a server that listens on `::`, as Node's servers do by default. */
const MAPPED_TEXT = '::ffff:';

/**
 * The value of a dotted quad in its one canonical spelling, else -1. It runs on every request, where a
 * library such as ipaddr.js takes 700 ns and also accepts octal, hexadecimal and short forms.
 */
function readIPv4(text: string): number {
  let value = 0;
  let octet = -1;
  let dots = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === DOT && octet >= 0) {
      value = value * 256 + octet;
      octet = -1;
      dots++;
    } else if (code < ZERO || code > ZERO + 9 || octet === 0) return -1;
    else octet = Math.max(octet, 0) * 10 + code - ZERO;
    if (octet > 255) return -1;
  }
  return dots === 3 && octet >= 0 ? value * 256 + octet : -1;
}

function ipv4(text: string): Address | undefined {
  const value = readIPv4(text);
  return value < 0 ? undefined : { version: 4, text, value };
}

/** The IPv4 address that an IPv6 one stands for, if it is mapped or comes through NAT64. */
function embeddedIn(value: bigint): Address | undefined {
  const prefix = value >> 32n;
  if (prefix !== MAPPED && prefix !== NAT64) return undefined;
  const bits = Number(value & 0xffffffffn);
  const text = [bits >>> 24, (bits >>> 16) & 255, (bits >>> 8) & 255, bits & 255].join('.');
  // NAT64 carries only public addresses. One that claims otherwise must not pass for a private proxy.
  return prefix === NAT64 && isPrivateIPv4(text) ? undefined : { version: 4, text, value: bits };
}

function ipv6(spelling: string): Address | undefined {
  if (!isIPv6(spelling) || spelling.includes('%')) return undefined;
  const text = canonicalIPv6(spelling);
  const value = valueOfIPv6(text);
  const embedded = embeddedIn(value);
  if (embedded !== undefined) return embedded;
  const high = Number(value >> 96n) | 0;
  const low = Number(BigInt.asIntN(32, value >> 64n));
  return { version: 6, text, value, high, low, length: -1, subnet: '', otherLength: -1, otherSubnet: '' };
}

/** Matches a port, or an obfuscated port as in RFC 7239. */
const PORT = /:(?:\d{1,5}|_[\w.-]+)$/;
const ZONE = /%[\w.-]+$/;

function readWithColon(text: string): Address | undefined {
  const portless = text.replace(PORT, '');
  if (portless.startsWith('[') && portless.endsWith(']'))
    return ipv6(portless.slice(1, -1).replace(ZONE, ''));
  // CloudFront appends the port to an IPv6 address without brackets.
  return ipv6(text.replace(ZONE, '')) ?? ipv4(portless) ?? ipv6(portless);
}

/**
 * Caches parsed IPv6 addresses, because parsing takes microseconds and clients come back. The oldest entry is evicted
 * first, because tracking each use would cost more than parsing an address again now and then.
 */
const recent = new FifoMap<Address>(50_000);

/** Caches the last address, because each policy parses again the one that the adapter has just read. */
let last: Address = { version: 4, text: '0.0.0.0', value: 0 };

/** Reads an address as sockets and proxies write it. A port, brackets and a zone are dropped. */
export function parseAddress(text: string): Address | undefined {
  if (text === last.text) return last;
  const address = text.length > MAX_LENGTH ? undefined : (ipv4(text) ?? parseWithColon(text));
  last = address ?? last;
  return address;
}

/** Reads an address, or the one that a CIDR is written with. */
export function parseAddressOrCidr(text: string): Address | undefined {
  return parseAddress(text.replace(/\/\d+$/, ''));
}

function parseWithColon(text: string): Address | undefined {
  if (text.charCodeAt(0) === COLON && text.startsWith(MAPPED_TEXT)) {
    const mapped = ipv4(text.slice(MAPPED_TEXT.length));
    if (mapped !== undefined) return mapped;
  }
  let address = recent.get(text);
  if (address === undefined && text.includes(':') && !text.includes(',')) {
    const kept = detach(text);
    address = readWithColon(kept);
    if (address !== undefined) recent.set(kept, address);
  }
  return address;
}

/** The network of that length that holds an IPv6 address, or the /24 of an IPv4 one, as CIDR text. */
export function networkOf(address: Address, ipv6Length: number): string {
  if (address.version === 4) return `${address.text.slice(0, address.text.lastIndexOf('.'))}.0/24`;
  if (address.length === ipv6Length) return address.subnet;
  if (address.otherLength === ipv6Length) return address.otherSubnet;
  const hostBits = BigInt(128 - ipv6Length);
  address.otherLength = address.length;
  address.otherSubnet = address.subnet;
  address.length = ipv6Length;
  address.subnet = [textOfIPv6((address.value >> hostBits) << hostBits), ipv6Length].join('/');
  return address.subnet;
}

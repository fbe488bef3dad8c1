import { isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';

/** An IP address, however it was spelled. */
export type Address =
  | { readonly version: 4; readonly text: string; readonly value: number }
  | ({ readonly version: 6; readonly text: string; readonly value: bigint } & Subnets);

/** The last two subnets that an address has been asked for, by length. In a list they would be three cache misses away. */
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

/**
 * The value of a dotted quad in its one canonical spelling, else -1. It runs on every request, where the
 * library takes 700 ns and also accepts octal, hexadecimal and short forms.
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

function ipv6(text: string): Address | undefined {
  // The library alone would take octal and hexadecimal in an IPv4 tail, and keep a zone.
  if (!isIPv6(text) || text.includes('%') || !ipaddr.IPv6.isValid(text)) return undefined;
  // It would also take `::1.2.3.4` for a mapped address, which the same bits in hexadecimal are not.
  const parsed = ipaddr.IPv6.parse(/^::\d+\./.test(text) ? `0${text}` : text);
  const range = parsed.range();
  if (range === 'ipv4Mapped' || (range === 'rfc6052' && parsed.parts[2] === 0)) {
    const embedded = new ipaddr.IPv4(parsed.toByteArray().slice(12));
    // NAT64 carries only public addresses. One that claims otherwise must not pass for a private proxy.
    const posing = range === 'rfc6052' && ['private', 'loopback', 'linkLocal'].includes(embedded.range());
    if (!posing) return ipv4(embedded.toString());
  }
  const value = parsed.parts.reduce((high, part) => (high << 16n) | BigInt(part), 0n);
  return {
    version: 6,
    text: parsed.toRFC5952String(),
    value,
    length: -1,
    subnet: '',
    otherLength: -1,
    otherSubnet: '',
  };
}

/** A port, or RFC 7239's stand-in for one. */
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
 * Parsing IPv6 takes 3 µs, and clients come back. Made on first use, since it allocates its full size. The
 * oldest go first: noting each use would cost more than parsing an address again now and then.
 */
let recent: LRUCache<string, Address> | undefined;

/** A request's address is asked for again by each policy. */
let last: Address | undefined;

/** Reads an address as sockets and proxies write it. Port, brackets and zone are dropped. */
export function parseAddress(text: string): Address | undefined {
  return text.length > MAX_LENGTH ? undefined : (ipv4(text) ?? parseWithColon(text));
}

/** `parseAddress` for any spelling but a plain dotted quad, which gives nothing. */
export function parseWithColon(text: string): Address | undefined {
  if (!text.includes(':') || text.length > MAX_LENGTH) return undefined;
  if (text === last?.text) return last;
  recent ??= new LRUCache({ max: 50_000 });
  let address = recent.peek(text);
  if (address === undefined) {
    address = readWithColon(text);
    if (address !== undefined) recent.set(text, address);
  }
  last = address;
  return address;
}

/** The network of that length that holds an IPv6 address, or the /24 of an IPv4 one, as CIDR text. */
export function networkOf(address: Address, ipv6Length: number): string {
  if (address.version === 4) return `${address.text.slice(0, address.text.lastIndexOf('.'))}.0/24`;
  if (address.length === ipv6Length) return address.subnet;
  if (address.otherLength === ipv6Length) return address.otherSubnet;
  const base = ipaddr.IPv6.networkAddressFromCIDR(`${address.text}/${ipv6Length}`);
  address.otherLength = address.length;
  address.otherSubnet = address.subnet;
  address.length = ipv6Length;
  address.subnet = [base.toRFC5952String(), ipv6Length].join('/');
  return address.subnet;
}

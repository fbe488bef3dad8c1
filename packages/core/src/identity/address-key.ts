import { quote } from '../config/errors.js';
import { type Address, networkOf, parseAddress, parseAddressOrCidr } from './address.js';
import { invalidIdentity } from './identity.js';
import { parseRange, type Range } from './range.js';

/** The `ip` of a request whose socket has no address. Such requests share one bucket, so none is unlimited. */
export const NO_ADDRESS = 'unknown';

/** The IPv6 prefix length of `by: 'subnet'`. */
export const SUBNET_LENGTH = 48;
export const IPV4_SUBNET_LENGTH = 24;

/** How a field groups addresses. */
export type AddressField = 'ip' | 'subnet';

function notAnAddress(text: string, field: string, problem: string): TypeError {
  return invalidIdentity(`identity.${field}`, `is ${quote(text)}, ${problem}`);
}

/** Reads a field that has to hold an address or a CIDR. */
export function rangeIn(text: string, field: string): Range {
  const range = parseRange(parseAddress(text)?.text ?? text);
  if (range !== undefined && range.length >= 0) return range;
  throw notAnAddress(text, field, "which is no IP address. Give one address, such as '203.0.113.7'.");
}

function keyOfAddress(address: Address, field: AddressField, ipv6Subnet: number): string {
  if (field === 'subnet') return networkOf(address, SUBNET_LENGTH);
  return address.version === 4 ? address.text : networkOf(address, ipv6Subnet);
}

/**
 * Gives the key that an address is counted under. A CIDR that lies within one key is accepted for that key, because
 * events show IPv6 clients and subnets in that form. Any other text throws, since it would let a caller choose its
 * key.
 */
export function addressKey(text: string, field: AddressField, ipv6Subnet: number): string {
  const address = parseAddress(text);
  return address === undefined
    ? keyOfNetwork(text, field, ipv6Subnet)
    : keyOfAddress(address, field, ipv6Subnet);
}

function keyOfNetwork(text: string, field: AddressField, ipv6Subnet: number): string {
  if (text === NO_ADDRESS) return text;
  const { version, length } = rangeIn(text, field);
  const keyLengths = field === 'ip' ? { 4: 32, 6: ipv6Subnet } : { 4: IPV4_SUBNET_LENGTH, 6: SUBNET_LENGTH };
  if (length < keyLengths[version])
    throw notAnAddress(text, field, 'which is a range of many clients. Give one address.');
  return keyOfAddress(parseAddressOrCidr(text) as Address, field, ipv6Subnet);
}

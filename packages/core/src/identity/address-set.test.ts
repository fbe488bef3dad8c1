import { BlockList } from 'node:net';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAddress } from './address.js';
import { AddressSet } from './address-set.js';

const holds = (entries, text) => new AddressSet(entries, 'list').has(parseAddress(text));

test.each([
  ['ipv4', fc.nat(255).map((last) => `10.0.0.${last}`), 32],
  ['ipv6', fc.nat(255).map((last) => `2001:db8::${last.toString(16)}`), 128],
])('agrees with net.BlockList on overlapping %s ranges', (family, address, bits) => {
  const ranges = fc.array(fc.tuple(address, fc.integer({ min: bits - 7, max: bits })), { maxLength: 8 });
  const agrees = (given, text) => {
    const reference = new BlockList();
    for (const [base, length] of given) reference.addSubnet(base, length, family);
    expect(
      holds(
        given.map((range) => range.join('/')),
        text,
      ),
    ).toBe(reference.check(text, family));
  };
  fc.assert(fc.property(ranges, address, agrees), { seed: 4632, numRuns: 1000 });
});

test.each([
  ['loopback', '::1', true],
  ['loopback', '10.0.0.1', false],
  ['private', '172.31.255.255', true],
  ['private', '172.32.0.0', false],
  ['private', '64:ff9b::10.0.0.1', false],
  [' ::ffff:10.0.0.0/104 ', '10.1.2.3', true],
  ['::/0', '10.1.2.3', false],
])('%s holds %s: %s', (entry, text, expected) => {
  expect(holds([entry], text)).toBe(expected);
});

test.each([
  '',
  'localhost',
  '10.0.0',
  '010.0.0.1',
  '10.0.0.1:80',
  '10.0.0.0/',
  '10.0.0.0/33',
  '::/129',
  '::ffff:10.0.0.0/8',
])('%j is an error that names its place', (entry) => {
  expect(() => new AddressSet(['private', entry], 'list')).toThrow(/^list\[1\] is /);
});

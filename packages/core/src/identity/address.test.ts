import { BlockList, isIP, isIPv4, isIPv6, SocketAddress } from 'node:net';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { networkOf, parseAddress } from './address.js';

const seeded = { seed: 7239, numRuns: 5000 };
const textFrom = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength });

describe('parseAddress', () => {
  test.each([
    ['203.0.113.7:5001', '203.0.113.7'],
    ['203.0.113.7:_hidden', '203.0.113.7'],
    ['[2001:DB8:0::1]:443', '2001:db8::1'],
    ['[fe80::1%25eth0]:443', 'fe80::1'],
    ['fe80::1%eth0.100', 'fe80::1'],
    ['2001:db8:1:2:3:4:5:6:46532', '2001:db8:1:2:3:4:5:6'],
    ['::ffff:cb00:7107', '203.0.113.7'],
    ['[::ffff:203.0.113.7]:80', '203.0.113.7'],
    ['::ffff:203.0.113.7', '203.0.113.7'],
    ['::ffff:203.0.113.7:80', '203.0.113.7'],
    ['1:0:0:2:0:0:0:3', '1:0:0:2::3'],
    ['1:0:0:2:3:0:0:4', '1::2:3:0:0:4'],
    ['1::2:3:4:5:6:7', '1:0:2:3:4:5:6:7'],
    ['64:ff9b::172.31.0.1', '64:ff9b::ac1f:1'],
    ['64:ff9b::172.32.0.1', '172.32.0.1'],
    ['64:ff9b::c000:201', '192.0.2.1'],
    ['::10.0.0.1', '::a00:1'],
    ['64:ff9b::10.0.0.1', '64:ff9b::a00:1'],
  ])('%s is %s', (text, expected) => {
    expect(parseAddress(text)?.text).toBe(expected);
  });

  test.each([
    ...['', 'unknown', '_hidden', '1.2.3', '1.2.3.4.5', '01.2.3.4', '0x7f.0.0.1', '2130706433', '256.1.1.1'],
    ...['1.2.3.4:', '1.2.3.4:http', '1.2.3.4:80%x', '1.2.3.4/8', '[1.2.3.4]:80', '١.2.3.4', ' 1.2.3.4'],
    ...['::ffff:0x7f.0.0.1', '::ffff:010.0.0.1', '::1%a%b', '[::1', '[::1]x', '[::1]:http', '1::2::3'],
  ])('%j is no address', (text) => {
    expect(parseAddress(text)).toBeUndefined();
  });

  test('reads as IPv4 exactly what net.isIPv4 does', () => {
    const octet = fc.oneof(
      { weight: 8, arbitrary: fc.nat(270).map(String) },
      textFrom([...'0012569/ x-+e\n'], 4),
    );
    const dotted = fc.array(octet, { minLength: 3, maxLength: 5 }).map((octets) => octets.join('.'));
    let valid = 0;
    const agrees = (text) => {
      const value = isIPv4(text) ? Buffer.from(text.split('.')).readUInt32BE() : undefined;
      expect(parseAddress(text)?.value).toBe(value);
      if (value !== undefined) valid++;
    };
    fc.assert(fc.property(fc.oneof(dotted, textFrom([...'0125..'], 16)), agrees), seeded);
    expect(valid).toBeGreaterThan(100);
  });

  test('gives all spellings of an IPv6 address one text', () => {
    const agrees = (text, port) => {
      const address = parseAddress(text);
      const short = new SocketAddress({ address: text, family: 'ipv6' }).address;
      expect(address).toBeDefined();
      for (const spelling of [short, text.toUpperCase(), `[${text}]:${port}`, `${text}%eth0`]) {
        expect(parseAddress(spelling)?.text).toBe(address.text);
      }
    };
    fc.assert(fc.property(fc.ipV6(), fc.nat(65_535), agrees), { ...seeded, numRuns: 1000 });
  });

  test('reads every shape that net.isIPv6 accepts', () => {
    const groups = (count, first) => Array.from({ length: count }, (_, at) => first + at);
    let valid = 0;
    for (let before = 0; before <= 8; before++) {
      for (let after = 0; after <= 8; after++) {
        for (const tail of [[], ['0.9.0.9']]) {
          const text = `${groups(before, 1).join(':')}::${[...groups(after, 10), ...tail].join(':')}`;
          if (!isIPv6(text)) continue;
          valid++;
          const ending = [...groups(after, 10), ...tail.flatMap(() => [9, 9])];
          const all = [...groups(before, 1), ...Array(8 - before - ending.length).fill(0), ...ending];
          expect(parseAddress(text)?.value).toBe(
            all.reduce((high, it) => (high << 16n) | BigInt(`0x${it}`), 0n),
          );
        }
      }
    }
    expect(valid).toBe(57);
  });

  test('never throws, and finds only an address that stands in the text', () => {
    const pieces = [
      ':',
      '::',
      ':',
      '.',
      '[',
      ']',
      '%',
      'ffff',
      '64:ff9b',
      '0',
      '1',
      '0x1',
      '80',
      '1.2.3.4',
      'g',
      '_',
      '\0',
      '\ud800',
    ];
    let found = 0;
    const sound = (text) => {
      const address = parseAddress(text);
      if (address === undefined) return;
      found++;
      const host = text.replace(/^\[|[\]%].*$/g, '');
      expect(isIP(host) || isIP(host.slice(0, host.lastIndexOf(':')))).not.toBe(0);
      expect(parseAddress(address.text)?.value).toBe(address.value);
      expect(isIP(networkOf(address, 56).split('/')[0])).toBe(address.version);
    };
    fc.assert(fc.property(textFrom(pieces, 7), sound), { ...seeded, numRuns: 20_000 });
    expect(found).toBeGreaterThan(100);
  });
});

describe('networkOf', () => {
  test.each([
    ['2001:db8:12:34ff:1:2:3:4', 56, '2001:db8:12:3400::/56'],
    ['2001:db8:0:ff::1', 56, '2001:db8::/56'],
    ['0:0:12:3400::1', 48, '0:0:12::/48'],
    ['::1', 64, '::/64'],
    ['1:2:3:4:5:6:7:8', 112, '1:2:3:4:5:6:7:0/112'],
    ['1:2:3:4:5:6:7:8', 128, '1:2:3:4:5:6:7:8/128'],
  ])('%s at /%i has the stored key %s', (text, length, expected) => {
    expect(networkOf(parseAddress(text), length)).toBe(expected);
  });

  test('gives a network that holds the address, and has no host bits', () => {
    const holds = (text, length) => {
      const address = parseAddress(text);
      fc.pre(address.version === 6 && address.value >> 48n > 0n);
      const [base] = networkOf(address, length).split('/');
      const network = new BlockList();
      network.addSubnet(base, length, 'ipv6');
      expect(network.check(text, 'ipv6')).toBe(true);
      expect(parseAddress(base).value % 2n ** BigInt(128 - length)).toBe(0n);
    };
    fc.assert(fc.property(fc.ipV6(), fc.integer({ min: 32, max: 128 }), holds), { ...seeded, numRuns: 1000 });
  });
});

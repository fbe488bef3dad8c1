import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAddress } from '../identity/address.js';
import { MAX_HOPS, walkForwarded } from './forwarded.js';
import { compileTrust } from './trust.js';

const PEER = '10.0.0.1';
const trust = compileTrust('private');
const clientOf = (header, isRfc7239) => walkForwarded(header, isRfc7239, parseAddress(PEER), trust)?.text;

const seeded = { seed: 7239, numRuns: 3000 };
const syntax = [...',,;="\\ \t:[]%_', 'for=', 'for="', 'by=', 'unknown', '\0', 'é'];
const textFrom = (pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: 'max' });
const forged = fc.oneof(textFrom([...syntax, '1.1.1.1', '10.0.0.2', '::1']), fc.string({ unit: 'binary' }));
const garbage = textFrom([...syntax.filter((piece) => piece !== ':'), 'x', '7']);

describe.each([
  ['X-Forwarded-For', false, ['203.0.113.7', '203.0.113.7:80', '[::ffff:cb00:7107]:80'], '10.0.0.3'],
  [
    'Forwarded',
    true,
    ['for=203.0.113.7', 'FOR="203.0.113.7:80";host="a,\\"b"', 'by=[::1]:1;for=[::ffff:cb00:7107]:80'],
    'for=10.0.0.3;proto=https',
  ],
])('%s', (_name, isRfc7239, entries, proxy) => {
  test('nothing that the client writes changes who it is', () => {
    const holds = (left, entry, hops) => {
      expect(clientOf([left, entry, ...Array(hops).fill(proxy)].join(', '), isRfc7239)).toBe('203.0.113.7');
    };
    fc.assert(fc.property(forged, fc.constantFrom(...entries), fc.nat(3), holds), seeded);
  });

  test('garbage at the end gives the nearest trusted hop, and no entry to its left', () => {
    const holds = (last) => {
      expect(clientOf(`${entries[0]},${last}`, isRfc7239)).toBe(PEER);
      expect(clientOf(`${entries[0]},${last}, ${proxy}`, isRfc7239)).toBe('10.0.0.3');
    };
    fc.assert(fc.property(garbage, holds), seeded);
  });

  test('any text gives the peer, or an address that stands in it', () => {
    const holds = (header) => {
      const client = clientOf(header, isRfc7239);
      expect([PEER, '1.1.1.1', '10.0.0.2'].includes(client) || header.includes('::1')).toBe(true);
    };
    fc.assert(fc.property(forged, holds), seeded);
  });

  // At this size, anything worse than linear time would outlast the test.
  test.each(['=', '"', '\\"', ',', ' ', ';', ':', 'a=b;', '=['])(
    'half a million of %j are no trouble',
    (piece) => {
      expect(clientOf(`for=${piece.repeat(500_000)}`, isRfc7239)).toBe(PEER);
      expect(clientOf(`"${piece.repeat(500_000)}`, isRfc7239)).toBe(PEER);
    },
  );

  test('a chain of proxies is followed only so far', () => {
    const behind = (hops) => clientOf([entries[0], ...Array(hops).fill(proxy)].join(), isRfc7239);
    expect([behind(MAX_HOPS - 1), behind(MAX_HOPS)]).toEqual(['203.0.113.7', '10.0.0.3']);
  });
});

test('a count of proxies that is given as text gets an error that says so', () => {
  expect(() => compileTrust('1')).toThrow(/trustProxy is the text .1.\. Give a count of proxies as a number/);
});

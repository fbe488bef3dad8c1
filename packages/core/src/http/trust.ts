import { FifoMap } from 'toad-cache';
import { fieldError, quote } from '../config/errors.js';
import type { Address } from '../identity/address.js';
import { AddressSet } from '../identity/address-set.js';
import { realClock, setTimer } from '../runtime/clock.js';
import { detach } from '../runtime/text.js';
import type { Trust } from './forwarded.js';

/** Addresses, CIDRs, `'loopback'`, `'private'` or `'unix'`; a number of hops; or `false` for nobody. */
export type TrustProxy = string | readonly string[] | number | false;

/** A framework's own answer to whether the last of `chain`, which starts at the peer, is a proxy. */
export type ProxyTest = (chain: readonly string[]) => boolean;

let privateRanges: AddressSet | undefined;

export function isPrivate(address: Address | undefined): boolean {
  privateRanges ??= new AddressSet(['private'], 'private');
  return address === undefined || privateRanges.has(address);
}

/** Compiles the `trustProxy` option into a test of whether a hop is a proxy. */
export function compileTrust(setting: TrustProxy): Trust {
  if (setting === false) return () => false;
  if (typeof setting === 'number') return (hops) => hops.length <= setting;
  if (typeof setting === 'string' && /^\s*\d+\s*$/.test(setting)) {
    const problem = `is the text ${quote(setting)}. Give a count of proxies as a number, such as Number(process.env.HOPS).`;
    throw fieldError('HEADGATE_INVALID_OPTION', 'options.trustProxy', problem);
  }
  const entries = typeof setting === 'string' ? setting.split(',') : setting;
  const unix = entries.some((entry) => entry.trim() === 'unix');
  const set = new AddressSet(entries, 'options.trustProxy', ['unix']);
  if (set.everybodyAt >= 0) {
    const problem = `is ${quote(entries[set.everybodyAt])}, which would let every client name its own address.`;
    const fix = "Give your proxies' ranges, or how many proxies there are.";
    throw fieldError(
      'HEADGATE_INVALID_OPTION',
      `options.trustProxy[${set.everybodyAt}]`,
      `${problem} ${fix}`,
    );
  }
  return (hops) => {
    const address = hops[hops.length - 1];
    return address === undefined ? unix : set.has(address);
  };
}

/** A chain of public addresses that is longer than any real one. Only a setting that trusts everything accepts it. */
const PUBLIC_HOPS = Array.from({ length: 32 }, (_, at) => `${at + 20}.0.113.1`);
/**
 * How long the results of a framework's test are cached. The test is slow, but it may be the user's own function,
 * whose results can change.
 */
const REMEMBERED_MS = 1000;

/**
 * Builds the test from a framework's own setting. A setting that trusts everything would let clients choose their
 * address, so it is narrowed to the peer and any private hops behind it.
 */
export function followFramework(test: ProxyTest): Trust {
  if (PUBLIC_HOPS.every((_, at) => test(PUBLIC_HOPS.slice(0, at + 1)))) {
    return (hops) => hops.length === 1 || isPrivate(hops[hops.length - 1]);
  }
  const answers = new FifoMap<boolean>(10_000);
  return (hops) => {
    const key = hops.length === 1 ? (hops[0]?.text ?? '') : hops.map((hop) => hop?.text).join();
    let trusted = answers.get(key);
    if (trusted === undefined) {
      trusted = test(hops.map((hop) => hop?.text ?? ''));
      if (answers.size === 0) setTimer(realClock, () => answers.clear(), REMEMBERED_MS, 'background');
      answers.set(detach(key), trusted);
    }
    return trusted;
  };
}

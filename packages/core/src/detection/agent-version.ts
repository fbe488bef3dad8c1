import { cutAgent } from './keys.js';

/** A word with a digit in it, such as a version or the hash of a build. */
const CHANGING = /[a-z]*\d[\w.]*/gi;
const VERSION = /^v?\d[\d._]*$/i;
const MOST_VERSIONS = 8;
/** A service may go back by this much in a version's number, as it does when a release is withdrawn. */
const ROLLBACK = 2;

/** A user agent's text with the changing words taken out, and the numbers of each version in it. */
export interface Version {
  name: string;
  numbers: number[][];
}

interface KnownAgent {
  version: Version | undefined;
  usual: number;
}

export function versionOf(agent: string | undefined): Version {
  const text = cutAgent(agent);
  const versions = (text.match(CHANGING) ?? []).filter((word) => VERSION.test(word)).slice(0, MOST_VERSIONS);
  return {
    name: text.split(CHANGING).join('0'),
    numbers: versions.map((word) => (word.match(/\d+/g) as string[]).map(Number)),
  };
}

/** By how much the first number that differs is higher than the other agent's. */
function leadOver(numbers: number[][], others: number[][]): number {
  for (const [at, version] of numbers.entries()) {
    const other = others[at] ?? [];
    for (let part = 0; part < Math.max(version.length, other.length); part++) {
      const lead = (version[part] ?? 0) - (other[part] ?? 0);
      if (lead !== 0) return lead;
    }
  }
  return 0;
}

/** Adds up the usual shares of the agents whose users may be moving to this one. A far older version has none. */
export function inheritedShare(version: Version, known: readonly (KnownAgent | undefined)[]): number {
  let share = 0;
  for (const other of known) {
    if (other?.version?.name !== version.name || other.version === version) continue;
    if (leadOver(version.numbers, other.version.numbers) >= -ROLLBACK) share += other.usual;
  }
  return share;
}

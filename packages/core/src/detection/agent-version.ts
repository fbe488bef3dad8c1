import { cutAgent } from './keys.js';

/** A user agent's text with the numbers taken out, and those numbers. */
export interface Version {
  name: string;
  numbers: number[];
}

interface KnownAgent {
  version: Version | undefined;
  usual: number;
}

export function versionOf(agent: string | undefined): Version {
  const text = cutAgent(agent);
  return {
    name: text.split(/\d[\d._]*/).join('0'),
    numbers: (text.match(/\d+/g) ?? []).slice(0, 16).map(Number),
  };
}

function isLater(numbers: number[], others: number[]): boolean {
  const at = numbers.findIndex((number, index) => number !== others[index]);
  return at >= 0 && (numbers[at] as number) > (others[at] ?? -1);
}

/** Adds up the usual shares of an agent's earlier versions, whose users may be moving to it. */
export function inheritedShare(
  { name, numbers }: Version,
  known: readonly (KnownAgent | undefined)[],
): number {
  let share = 0;
  for (const other of known)
    if (other?.version?.name === name && isLater(numbers, other.version.numbers)) share += other.usual;
  return share;
}

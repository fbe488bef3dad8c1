/** The one proxy that every request comes through. On real sockets it is this machine. */
export const PROXY = '127.0.0.1';

/** A different public address for each index below 16 million, scattered as real ones are. */
export function ipv4(index: number): string {
  const bits = Math.imul(index + 1, 0x9e3779b1);
  // `join` gives a flat string, as a parser does. A template would give a rope.
  return [20 + (index % 80), (bits >>> 16) & 255, (bits >>> 8) & 255, bits & 255].join('.');
}

/** An address in a different /56 for each index below 16 million. */
export function ipv6(index: number): string {
  const groups = [0x2a02, 0x8109 + (index >> 16), index, 0x4c00, 0x91d3, 0x7be2, index * 7919, 0xe5a1];
  return groups.map((group) => (group & 0xffff).toString(16)).join(':');
}

/** What `make` gives for each index below `length`. */
export function listOf<Item>(length: number, make: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => make(index));
}

/** Numbers from 0 up to 1, the same ones on every run. */
export function seededRandom(): () => number {
  let state = 20_260_101;
  return (): number => {
    state = (state * 48_271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}

/** The same items in a scattered order, so that walking the list does not walk memory in order. */
export function shuffled<Item>(items: readonly Item[]): Item[] {
  const random = seededRandom();
  const result = [...items];
  for (let at = result.length - 1; at > 0; at--) {
    const other = Math.floor(random() * (at + 1));
    [result[at], result[other]] = [result[other] as Item, result[at] as Item];
  }
  return result;
}

/** How many of `sent` requests, which went round a list of `length`, were the first in the list. */
export function visitsToFirst(sent: number, length: number): number {
  return Math.ceil(sent / length);
}

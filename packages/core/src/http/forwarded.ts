import parseForwarded from 'forwarded-parse';
import { type Address, parseAddress } from '../identity/address.js';

/** Whether a hop is a proxy. `hops` runs from the peer to the one in question; a Unix socket has no address. */
export type Trust = (hops: readonly (Address | undefined)[]) => boolean;

/** No real chain of proxies is this long. */
export const MAX_HOPS = 128;

/** A slice of a string keeps the whole alive. From this length on, the header is too much to keep per key. */
const DETACH_FROM = 96;

/** Where the element that ends at `end` starts. RFC 7239 lets a quoted value hold commas. */
function startOfElement(header: string, end: number): number {
  let quoted = false;
  for (let at = end - 1; at >= 0; at--) {
    if (header[at] === ',' && !quoted) return at + 1;
    if (header[at] !== '"') continue;
    // Read from the right, a quote inside a value has a backslash before it; the one that opens it has `=`.
    if (!quoted || header[at - 1] !== '\\') quoted = !quoted;
  }
  return 0;
}

function nodeOf(element: string): string {
  // Proxies often leave out the quotes that a port or an IPv6 address needs. No branch can fail after its
  // first two characters, so the time stays linear.
  const quoted = element.replace(/"(?:[^"\\]|\\.)*"?|=([^";\s]+)/g, (all, bare) =>
    bare ? `="${bare}"` : all,
  );
  try {
    return parseForwarded(quoted)[0]?.for ?? '';
  } catch {
    return '';
  }
}

/**
 * The client behind a trusted `peer`: the first address from the right that is not a proxy's. Only proxies
 * wrote what stands to its right, so nothing that the client wrote is ever read. At an entry that is no
 * address, it is the nearest trusted hop.
 */
export function walkForwarded(
  header: string,
  isRfc7239: boolean,
  peer: Address | undefined,
  trust: Trust,
): Address | undefined {
  // Most headers are one address, and need no cutting up.
  const only = isRfc7239 || header.includes(',') ? undefined : parseAddress(header);
  if (only !== undefined) return only;
  let hops: (Address | undefined)[] | undefined;
  let nearest = peer;
  for (let end = header.length; end > 0; ) {
    const start = isRfc7239 ? startOfElement(header, end) : header.lastIndexOf(',', end - 1) + 1;
    const entry = header.slice(start, end).trim();
    const text = isRfc7239 ? nodeOf(entry) : entry;
    const address = parseAddress(header.length < DETACH_FROM ? text : detached(text));
    if (address === undefined) break;
    nearest = address;
    if (start === 0) break;
    hops ??= [peer];
    if (hops.push(address) > MAX_HOPS || !trust(hops)) break;
    end = start - 1;
  }
  return nearest;
}

/** Joining makes a new flat string. */
function detached(text: string): string {
  return [text.slice(0, 1), text.slice(1)].join('');
}

import type { RawResponse } from '../node/framework.js';
import { groupHeaders } from '../node/header-list.js';
import type { PendingHeaders } from './pending-headers.js';

type WriteHead = (this: RawResponse, status: number, ...rest: unknown[]) => unknown;

/**
 * Adds the headers when Node's response writes its head. That is much faster than adding them to a
 * `Response`, and also covers a handler that writes to Node's response itself.
 */
export function addOnWriteHead(response: RawResponse, pending: PendingHeaders): void {
  const writeHead = response.writeHead as WriteHead;
  // Middleware that has replaced the method may not take a list of headers.
  const takesList = !Object.hasOwn(response, 'writeHead');
  response.writeHead = ((status: number, given?: unknown, last?: unknown): unknown => {
    // The other forms of the call have a status message, or a list of headers.
    const isRecord = last === undefined && typeof given !== 'string' && !Array.isArray(given);
    const own = (isRecord ? given : undefined) as Record<string, string> | undefined;
    const list =
      takesList && isRecord && response.getHeaderNames().length === 0 ? pending.listWith(own) : undefined;
    if (list !== undefined) return writeHead.call(response, status, list);

    for (const name in own) response.setHeader(name, own[name] as string);
    pending.writeTo({
      has: (name) => response.hasHeader(name),
      set: (name, value) => void response.setHeader(name, value),
      append: (name, value) =>
        void response.setHeader(name, [response.getHeader(name) ?? [], value].flat().join(', ')),
    });
    return isRecord
      ? writeHead.call(response, status)
      : writeHead.call(response, status, groupHeaders(given), groupHeaders(last));
  }) as never;
}

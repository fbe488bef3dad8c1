/** Whether sending the body uses it up: web streams, Node streams and async iterables. */
export function isStream(body: unknown): boolean {
  return typeof body === 'object' && body !== null && ('getReader' in body || Symbol.asyncIterator in body);
}

/** Copies a body that can change. `fetch` reads it at once, so callers reuse theirs while a call waits. */
export function snapshot(body: RequestInit['body']): RequestInit['body'] {
  if (body instanceof URLSearchParams) return new URLSearchParams(body);
  if (body instanceof ArrayBuffer) return body.slice(0);
  if (ArrayBuffer.isView(body)) return new Uint8Array(body.buffer, body.byteOffset, body.byteLength).slice();
  if (!(body instanceof FormData)) return body;
  const copy = new FormData();
  for (const [name, value] of body) copy.append(name, value);
  return copy;
}

/** Frees the connection or the memory behind a body that nobody will read. */
export function discard(body: { cancel?(): Promise<void>; destroy?(): void } | null | undefined): void {
  // Not awaited: cancelling one branch of a cloned body settles only when the other branch ends.
  body?.cancel?.().catch(() => {});
  // node-fetch gives a Node stream.
  body?.destroy?.();
}
